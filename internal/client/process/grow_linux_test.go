package process

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// slowWriter takes its time over each write, and says when the first has begun.
type slowWriter struct {
	written bytes.Buffer
	delay   time.Duration
	begun   chan struct{}
}

func (w *slowWriter) Write(text []byte) (int, error) {
	if w.written.Len() == 0 {
		close(w.begun)
	}
	time.Sleep(w.delay)
	return w.written.Write(text)
}

func TestFullPipeReachesAWriterThatIsSlowerThanTheGrace(t *testing.T) {
	const grace = 500 * time.Millisecond
	slow := &slowWriter{delay: 2 * grace, begun: make(chan struct{})}
	o, err := openOutlet(slow)
	require.NoError(t, err)
	_, err = o.inlet.WriteString("x")
	require.NoError(t, err)
	<-slow.begun
	_, err = o.inlet.Write(make([]byte, pipeSize/2))
	require.NoError(t, err)

	outlets{o}.close(grace)
	assert.Equal(t, 1+pipeSize/2, slow.written.Len())
}

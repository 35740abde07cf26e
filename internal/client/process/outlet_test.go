//go:build unix

package process

import (
	"bytes"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runPaced(t *testing.T, stdout, stderr io.Writer, args ...string) (Exit, error) {
	t.Helper()
	supervisor := Supervise(false)
	defer supervisor.Close()
	return supervisor.Run(Command{Args: args, Stdout: Paced(stdout), Stderr: stderr})
}

func TestPacedOutputArrivesWhole(t *testing.T) {
	var stdout, stderr bytes.Buffer
	exit, err := runPaced(t, &stdout, &stderr, "sh", "-c", `for i in $(seq 5000); do echo line; done; (echo late >&2) & exit 3`)
	require.NoError(t, err)
	assert.Equal(t, Exit{Code: 3}, exit)
	assert.Equal(t, strings.Repeat("line\n", 5000), stdout.String())
	assert.Equal(t, "late\n", stderr.String())

	_, err = runPaced(t, &stdout, &stderr, "/no/such/program")
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestCommandLearnsThatItsReaderHasGone(t *testing.T) {
	reader, stdout := io.Pipe()
	require.NoError(t, reader.Close())
	exit, err := runPaced(t, stdout, nil, "yes")
	require.NoError(t, err)
	assert.Equal(t, signalBase+int(syscall.SIGPIPE), exit.Code)
}

func TestOutletDoesNotWaitForADaemon(t *testing.T) {
	var out bytes.Buffer
	o, err := openOutlet(&out)
	require.NoError(t, err)
	daemon, err := syscall.Dup(int(o.inlet.Fd()))
	require.NoError(t, err)
	defer syscall.Close(daemon)

	o.close(time.Now())
	_, err = syscall.Write(daemon, []byte("too late"))
	require.NoError(t, err)
	<-o.ended
	assert.Empty(t, out.String())
}

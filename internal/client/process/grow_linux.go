package process

import (
	"os"

	"golang.org/x/sys/unix"
)

// growPipe ignores a refusal, which costs only time.
func growPipe(end *os.File) { _, _ = unix.FcntlInt(end.Fd(), unix.F_SETPIPE_SZ, pipeSize) }

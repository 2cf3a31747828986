package pulse

import (
	"io"
	"syscall"
	"unsafe"
)

// A quietSocket reads and writes without telling Go's scheduler, which is safe since the socket never blocks.
// An ordinary call wakes the monitor thread, and for a stream of sound that costs more than the call does.
type quietSocket struct{ raw syscall.RawConn }

func (s quietSocket) Read(data []byte) (int, error) {
	n, err := transfer(s.raw.Read, syscall.SYS_READ, data)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, err
}

func (s quietSocket) Write(data []byte) (written int, err error) {
	for n := 0; written < len(data) && err == nil; written += n {
		n, err = transfer(s.raw.Write, syscall.SYS_WRITE, data[written:])
	}
	return written, err
}

func transfer(whenReady func(func(fd uintptr) bool) error, call uintptr, data []byte) (int, error) {
	var n uintptr
	var errno syscall.Errno
	err := whenReady(func(fd uintptr) bool {
		n, _, errno = syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
		return errno != syscall.EAGAIN
	})
	if err != nil {
		return 0, err
	}
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

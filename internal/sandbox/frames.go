package sandbox

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os/exec"
	"sync"

	"jarvis/internal/problem"
	"jarvis/internal/process"
)

const (
	greeting        = "sandbox:"
	mostConnections = 256
)

// A header starts each frame of the supervisor's protocol.
type header struct {
	Channel uint32
	Size    uint16
}

// converse serves the supervisor until it ends. The script could forge its frames, so they are given no trust.
func (c Command) converse(ctx context.Context, p *process.Process, output io.Writer) error {
	in := bufio.NewReader(p)
	if first, _ := in.Peek(len(greeting)); string(first) != greeting {
		said, _ := io.ReadAll(io.LimitReader(in, keptStart))
		return c.unstarted(p, said)
	}
	_, _ = in.Discard(len(greeting))

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var sending sync.Mutex
	if !c.Brisk {
		passOnPauses(ctx, channel{0, p, &sending})
	}
	connections := map[uint32]net.Conn{}
	for {
		var h header
		if binary.Read(in, binary.BigEndian, &h) != nil {
			break
		}
		conn, known := connections[h.Channel]
		to := io.Discard
		switch {
		case h.Channel == 0:
			to = output
		case known && h.Size == 0:
			conn.Close()
			delete(connections, h.Channel)
		case known:
			to = lossy{conn}
		case h.Size > 0 && c.Network && len(connections) < mostConnections:
			near, far := net.Pipe()
			connections[h.Channel], to = near, lossy{near}
			go c.proxy(ctx, far)
			go func() {
				frames := channel{h.Channel, p, &sending}
				_, _ = io.Copy(frames, near)
				_, _ = frames.Write(nil)
			}()
		}
		if _, err := io.CopyN(to, in, int64(h.Size)); errors.Is(err, ErrLimit) {
			return err
		}
	}
	return nil
}

func (c Command) unstarted(p *process.Process, said []byte) error {
	const noSandbox = 69
	if exit, ok := errors.AsType[*exec.ExitError](p.Wait()); ok && exit.ExitCode() == noSandbox {
		return ErrMissing
	}
	if fault := c.linux.Fault(said, p.Stderr()); fault != nil {
		return fault
	}
	return problem.New("The sandbox didn't start: %s", p.Stderr())
}

// A channel frames each write, which io.Copy keeps within a header's Size.
type channel struct {
	number  uint32
	to      io.Writer
	sending *sync.Mutex
}

func (c channel) Write(data []byte) (int, error) {
	frame, _ := binary.Append(nil, binary.BigEndian, header{c.number, uint16(len(data))})
	c.sending.Lock()
	defer c.sending.Unlock()
	_, err := c.to.Write(append(frame, data...))
	return len(data), err
}

// lossy drops what a closed connection can't take, so that the next frame is still found.
type lossy struct{ to io.Writer }

func (l lossy) Write(data []byte) (int, error) {
	_, _ = l.to.Write(data)
	return len(data), nil
}

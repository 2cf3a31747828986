// Package pulse connects to Linux's sound server, by PulseAudio's protocol, which PipeWire serves too.
package pulse

import (
	"cmp"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jfreymuth/pulse/proto"
)

// A Connection must be closed.
type Connection struct {
	*proto.Client
	socket net.Conn
}

// Connect is for requests alone.
func Connect() (*Connection, error) { return Listen(func(any) {}) }

// Listen connects, and hands receive what the server sends unasked. receive may Send, but not Request.
// It avoids proto.Connect, whose client panics if the server hangs up before it has a Callback.
func Listen(receive func(message any)) (*Connection, error) {
	path := cmp.Or(os.Getenv("PULSE_SERVER"), filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "pulse", "native"))
	if _, after, found := strings.Cut(path, "unix:"); found {
		path, _, _ = strings.Cut(after, " ")
	}
	socket, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path})
	if err != nil {
		return nil, err
	}
	raw, _ := socket.SyscallConn() // It fails only for a nil socket.
	c := &Connection{&proto.Client{Callback: receive}, socket}
	c.SetTimeout(2 * time.Second)
	c.Open(quietSocket{raw})
	var server proto.AuthReply
	if err = c.Request(&proto.Auth{Version: c.Version(), Cookie: cookie()}, &server); err == nil {
		c.SetVersion(server.Version)
		err = c.Request(&proto.SetClientName{Props: proto.PropList{"application.name": proto.PropListString("JARVIS")}}, nil)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// cookie is blank if there is none, which servers that trust the socket's user accept.
func cookie() []byte {
	saved, _ := os.ReadFile(cmp.Or(os.Getenv("PULSE_COOKIE"), filepath.Join(os.Getenv("HOME"), ".config", "pulse", "cookie")))
	return append(saved, make([]byte, 256)...)[:256]
}

// Close hangs up.
func (c *Connection) Close() { _ = c.socket.Close() }

// Package pulse connects to Linux's sound server, by PulseAudio's protocol, which PipeWire serves too.
package pulse

import (
	"cmp"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/jfreymuth/pulse/proto"
)

const patience = 2 * time.Second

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
	network, address := locate(cmp.Or(os.Getenv("PULSE_SERVER"), filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "pulse", "native")))
	socket, err := (&net.Dialer{Timeout: patience}).Dial(network, address)
	if err != nil {
		return nil, err
	}
	raw, _ := socket.(syscall.Conn).SyscallConn() // It fails only for a nil socket.
	c := &Connection{&proto.Client{Callback: receive}, socket}
	c.SetTimeout(patience)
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

// locate reads the first of a list of servers, each a socket's path or a host, perhaps after a {machine} and a kind.
func locate(servers string) (network, address string) {
	address, _, _ = strings.Cut(servers[strings.IndexByte(servers, '}')+1:], " ")
	for _, kind := range []string{"unix:", "tcp:", "tcp4:", "tcp6:"} {
		address = strings.TrimPrefix(address, kind)
	}
	if strings.Contains(address, "/") {
		return "unix", address
	}
	if _, _, err := net.SplitHostPort(address); err != nil {
		address += ":4713"
	}
	return "tcp", address
}

// cookie is blank if there is none, which servers that trust the socket's user accept.
func cookie() []byte {
	saved, _ := os.ReadFile(cmp.Or(os.Getenv("PULSE_COOKIE"), filepath.Join(os.Getenv("HOME"), ".config", "pulse", "cookie")))
	return append(saved, make([]byte, 256)...)[:256]
}

// Close hangs up.
func (c *Connection) Close() { _ = c.socket.Close() }

package access

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync"
	"syscall"
	"time"

	"jarvis/internal/problem"
)

// Network is the section of config.toml that lets other computers in.
type Network struct {
	Listen      string   `toml:"listen" doc:"A second address for the API and MCP, such as 0.0.0.0:7901."`
	Names       []string `toml:"names" doc:"The names by which clients may call this computer."`
	Certificate string   `toml:"certificate" doc:"A PEM file."`
	Key         string   `toml:"key" doc:"The PEM file of the certificate's key."`
	ClearText   bool     `toml:"clear_text" doc:"Does without a certificate, for a network that is itself encrypted."`
}

// Validate completes "In config.toml, ".
func (n *Network) Validate() error {
	if _, _, err := net.SplitHostPort(n.Listen); n.Listen != "" && err != nil {
		return errors.New(`network.listen must be an address with a port of its own, such as "0.0.0.0:7901"`)
	}
	if (n.Certificate == "") != (n.Key == "") {
		return errors.New("network.certificate and network.key go together")
	}
	return nil
}

// secure gives nil where clear text is allowed.
func (n *Network) secure(address string) (*tls.Config, error) {
	if n.Certificate == "" {
		if n.ClearText {
			return nil, nil
		}
		return nil, problem.New("On %s, tokens would cross the network as clear text; set network.certificate and network.key in config.toml, or network.clear_text = true for a VPN.", address)
	}
	pair, err := tls.LoadX509KeyPair(n.Certificate, n.Key)
	if err != nil {
		return nil, problem.Wrap(err, "network.certificate and network.key aren't a matching pair of PEM files that you may read; correct them in config.toml.")
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

// A Server is one listener.
type Server struct {
	// URL has no path.
	URL    string
	server *http.Server
	quit   context.CancelFunc
	// handling is shared by the requests under way, and taken for good by Close.
	handling sync.RWMutex
}

// Listen serves on a host and port, and checks each request's Host and Origin; tokens are for Require.
// Beyond loopback it needs a certificate, or leave to use clear text.
func (g Guard) Listen(address string, handler http.Handler) (*Server, error) {
	host, _, _ := net.SplitHostPort(address) // Listening reports a fault.
	return g.listen(address, handler, !isLoopback(host))
}

func (g Guard) listen(address string, handler http.Handler, onNetwork bool) (_ *Server, err error) {
	var secure *tls.Config
	if onNetwork {
		if secure, err = g.Network.Current().secure(address); err != nil {
			return nil, err
		}
	}
	listener, err := net.Listen("tcp", address)
	if !onNetwork && errors.Is(err, syscall.EADDRNOTAVAIL) {
		return nil, NoLoopback(err)
	} else if err != nil {
		return nil, problem.Wrap(err, "%s is in use or not allowed; choose another port.", address)
	}
	ctx, quit := context.WithCancel(context.Background())
	s := &Server{URL: "http://" + listener.Addr().String(), quit: quit}
	if secure != nil {
		listener, s.URL = tls.NewListener(listener, secure), "https://"+listener.Addr().String()
	}
	counted := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.handling.TryRLock() {
			defer s.handling.RUnlock()
			handler.ServeHTTP(w, r)
		}
	})
	s.server = &http.Server{
		Handler: g.ownPagesOnly(counted, onNetwork), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	go func() { _ = s.server.Serve(listener) }() // It ends with Close.
	return s, nil
}

// NoLoopback is the error for an address of this computer's own that isn't there, as in a container with no network.
func NoLoopback(cause error) error {
	return problem.Wrap(cause, "JARVIS needs this computer's loopback network, which is down (%v); bring it up, as root, with: ip link set lo up", cause)
}

// Close cancels the requests under way, and waits for them.
func (s *Server) Close() error {
	s.quit()
	err := s.server.Close()
	s.handling.Lock()
	return err
}

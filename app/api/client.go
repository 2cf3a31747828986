package api

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net"
	"net/http"
	"syscall"

	"github.com/danielgtaylor/huma/v2"

	"jarvis/app"
	"jarvis/app/access"
	"jarvis/internal/events"
	"jarvis/internal/problem"
)

// A Client calls a Server.
type Client struct{ URL, Token string }

// Get reads JSON.
func Get[Out any](ctx context.Context, c Client, path string) (Out, error) {
	return read[Out](c.send(ctx, http.MethodGet, path, nil))
}

// Post sends a reader as it is, and anything else as JSON. It reads a []byte as it is, and anything else as JSON.
func Post[Out any](ctx context.Context, c Client, path string, in any) (Out, error) {
	return read[Out](c.send(ctx, http.MethodPost, path, in))
}

// Events returns once it has subscribed. The sequence ends with ctx or the server.
func (c Client) Events(ctx context.Context) (iter.Seq[app.Event], error) {
	stream, err := c.send(ctx, http.MethodGet, "/api/events", nil)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewReader(stream)
	_, _ = lines.Peek(1) // The first event follows the subscription.
	return func(yield func(app.Event) bool) {
		defer stream.Close()
		events.Read[app.Event](lines)(yield)
	}, nil
}

func (c Client) send(ctx context.Context, method, path string, in any) (io.ReadCloser, error) {
	content, kind := io.Reader(nil), "application/json"
	if raw, ok := in.(io.Reader); ok {
		content, kind = raw, "application/octet-stream"
	} else if in != nil {
		data, err := json.Marshal(in)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", kind)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, unanswered(err)
	}
	if response.StatusCode < http.StatusBadRequest {
		return response.Body, nil
	}
	refusal, err := read[huma.ErrorModel](response.Body, nil)
	if err != nil {
		return nil, problem.Wrap(err, "JARVIS answered %s; restart it, in case it is of another version.", response.Status)
	}
	return nil, problem.New("%s", refusal.Detail)
}

// unanswered tells a JARVIS that was never reached from one that stopped.
func unanswered(err error) error {
	failed, _ := errors.AsType[*net.OpError](err)
	if failed == nil || failed.Op != "dial" {
		return problem.Wrap(err, "JARVIS stopped before it had answered; try again.")
	}
	if to, ok := failed.Addr.(*net.TCPAddr); ok && to.IP.IsLoopback() && (errors.Is(err, syscall.ENETUNREACH) || errors.Is(err, syscall.EADDRNOTAVAIL)) {
		return access.NoLoopback(failed)
	}
	return problem.Wrap(err, "JARVIS can't be reached (%v); check that it is running, and try again.", failed)
}

func read[Out any](stream io.ReadCloser, err error) (out Out, _ error) {
	if err != nil {
		return out, err
	}
	defer stream.Close()
	data, err := io.ReadAll(stream)
	if raw, ok := any(&out).(*[]byte); ok || err != nil {
		if ok {
			*raw = data
		}
		return out, err
	}
	err = json.Unmarshal(data, &out)
	return out, err
}

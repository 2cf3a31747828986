// Package sdk runs pipelines on a JARVIS that is serving. It needs no cgo.
package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"net/url"

	"jarvis/internal/events"
	"jarvis/internal/problem"
	"jarvis/plans"
	"jarvis/plans/pipeline"
)

// An Order asks for a run.
type Order = pipeline.Order

// A Client calls the JARVIS at URL, such as http://127.0.0.1:7900, with an owner's token.
type Client struct{ URL, Token string }

// Route says which pipeline some words call for.
func (c Client) Route(ctx context.Context, text string) (pipeline.Routing, error) {
	return post[pipeline.Routing](ctx, c, "/api/route", map[string]string{"text": text})
}

// Estimate says what an order would do and cost.
func (c Client) Estimate(ctx context.Context, order Order) (pipeline.Estimate, error) {
	return post[pipeline.Estimate](ctx, c, "/api/estimate", order)
}

// Start begins a run, and returns at once.
func (c Client) Start(ctx context.Context, order Order) (plans.Run, error) {
	return post[plans.Run](ctx, c, "/api/pipelines", order)
}

// Run is Start and then Wait.
func (c Client) Run(ctx context.Context, order Order, on func(plans.Change)) (plans.Run, error) {
	r, err := c.Start(ctx, order)
	if err != nil {
		return r, err
	}
	return c.Wait(ctx, r.ID, on)
}

// Wait hands on, if any, a run's Events, and returns the run at rest. One that failed is no error: see its State.
func (c Client) Wait(ctx context.Context, id string, on func(plans.Change)) (r plans.Run, _ error) {
	for change, err := range c.Events(ctx, id) {
		if err != nil {
			return r, err
		}
		if change.Run != nil {
			r = *change.Run
		}
		if on != nil {
			on(change)
		}
	}
	return r, nil
}

// Events yields a run's trail from its start, and its changes. The last is the run at rest, or an error.
func (c Client) Events(ctx context.Context, id string) iter.Seq2[plans.Change, error] {
	return func(yield func(plans.Change, error) bool) {
		stream, err := c.send(ctx, http.MethodGet, "/api/pipelines/"+url.PathEscape(id)+"/events", nil)
		if err != nil {
			yield(plans.Change{}, err)
			return
		}
		defer stream.Close()
		for change := range events.Read[plans.Change](stream) {
			if !yield(change, nil) || change.Run != nil && !change.Run.State.Busy() {
				return
			}
		}
		yield(plans.Change{}, problem.Wrap(ctx.Err(), "The events stopped before %s had ended; see how it stands with: jarvis status %[1]s", id))
	}
}

func post[Out any](ctx context.Context, c Client, path string, in any) (out Out, _ error) {
	data, err := json.Marshal(in)
	if err != nil {
		return out, problem.Wrap(err, "The budget must be a number of dollars above 0.") // Nothing else can fail.
	}
	answer, err := c.send(ctx, http.MethodPost, path, data)
	if err != nil {
		return out, err
	}
	defer answer.Close()
	err = json.NewDecoder(answer).Decode(&out)
	return out, err
}

func (c Client) send(ctx context.Context, method, path string, content []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + c.Token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, problem.Wrap(err, "JARVIS isn't answering at %s; start it with: jarvis serve", c.URL)
	}
	if response.StatusCode < http.StatusBadRequest {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := struct{ Detail string }{response.Status}
	_ = json.NewDecoder(response.Body).Decode(&refusal) // The status stands in.
	return nil, problem.New("%s", refusal.Detail)
}

// Package events passes values from one publisher to many subscribers, and reads them from the API's streams.
package events

import (
	"context"
	"sync"
)

const backlog = 4096

// A Bus never makes its publisher wait. Its zero value is ready.
type Bus[T any] struct {
	mu          sync.Mutex
	subscribers map[chan T]bool
}

// Subscribe returns the events from now on. The channel closes when ctx ends, or when its
// reader falls so far behind that it would miss one.
func (b *Bus[T]) Subscribe(ctx context.Context) <-chan T {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.subscribers == nil {
		b.subscribers = map[chan T]bool{}
	}
	subscriber := make(chan T, backlog)
	b.subscribers[subscriber] = true
	context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.drop(subscriber)
	})
	return subscriber
}

// Publish sends the event to every subscriber.
func (b *Bus[T]) Publish(event T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for subscriber := range b.subscribers {
		select {
		case subscriber <- event:
		default:
			b.drop(subscriber)
		}
	}
}

func (b *Bus[T]) drop(subscriber chan T) {
	if b.subscribers[subscriber] {
		delete(b.subscribers, subscriber)
		close(subscriber)
	}
}

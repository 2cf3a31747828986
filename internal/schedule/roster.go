package schedule

import (
	"context"
	"errors"
	"log/slog"
	"sync"
)

// A Roster keeps stored entries, such as timers, in step with their jobs. Its zero value is ready.
type Roster[T any] struct {
	// Mutex is held from reading the entries to writing them.
	sync.Mutex
	on bool
}

// Duties returns a skill's Start and Run. The entries are armed by either, and stay stored but silent once run has ended.
func (r *Roster[T]) Duties(list func(context.Context) ([]T, error), arm, disarm func(T)) (start func(context.Context) error, run func(context.Context)) {
	turn := func(ctx context.Context, on bool) error {
		r.Lock()
		defer r.Unlock()
		if r.on == on {
			return nil
		}
		entries, err := list(ctx)
		for _, entry := range entries {
			if disarm(entry); on {
				arm(entry)
			}
		}
		r.on = on
		return err
	}
	start = func(ctx context.Context) error { return turn(ctx, true) }
	return start, func(ctx context.Context) {
		err := start(ctx)
		<-ctx.Done()
		if err := errors.Join(err, turn(context.WithoutCancel(ctx), false)); err != nil {
			slog.Warn("reading what is to ring", "cause", err)
		}
	}
}

// IfArmed runs do under the lock, unless the job whose context this is has been stopped. It reports whether do ran.
func (r *Roster[T]) IfArmed(job context.Context, do func()) bool {
	r.Lock()
	defer r.Unlock()
	armed := job.Err() == nil
	if armed {
		do()
	}
	return armed
}

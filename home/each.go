package home

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"jarvis/internal/problem"
)

// glanceTime is all that a player gets to say whether it is the one, so that a dead one holds up no other.
const glanceTime = 250 * time.Millisecond

// States reads the devices at once. One that fails has nil, and is named in the error.
func States(ctx context.Context, devices []Device) ([]*State, error) {
	states, errs := read(ctx, patience, devices)
	return states, failure(devices, errs)
}

// Glance reads what the devices say at once, and gives nil for the others.
func Glance(ctx context.Context, devices []Device) []*State {
	states, _ := read(ctx, glanceTime, devices)
	return states
}

func read(ctx context.Context, limit time.Duration, devices []Device) ([]*State, []error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	states := make([]*State, len(devices))
	return states, together(len(devices), func(i int) error {
		state, err := devices[i].Driver.State(ctx)
		if err == nil {
			states[i] = &state
		}
		return err
	})
}

func undoAll(devices []Device, undos []Undo) Undo {
	if !slices.ContainsFunc(undos, func(undo Undo) bool { return undo != nil }) {
		return nil
	}
	return func(ctx context.Context) error {
		return each(ctx, patience, devices, func(ctx context.Context, i int) error {
			if undos[i] == nil {
				return nil
			}
			return undos[i](ctx)
		})
	}
}

// each works on all devices at once, so that a dead one delays no other. Its error names those that failed.
func each(ctx context.Context, limit time.Duration, devices []Device, work func(ctx context.Context, i int) error) error {
	return failure(devices, together(len(devices), func(i int) error {
		limit := limit
		if devices[i].Slow {
			limit = SearchTime
		}
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return work(ctx, i)
	}))
}

func together(count int, work func(i int) error) []error {
	errs := make([]error, count)
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() {
			defer func() {
				if fault := recover(); fault != nil { // The dispatcher's guard doesn't reach this goroutine.
					errs[i] = fmt.Errorf("the driver panicked: %v", fault)
				}
			}()
			errs[i] = work(i)
		})
	}
	all.Wait()
	return errs
}

func failure(devices []Device, errs []error) error {
	var failed []Device
	remedy := "Check the power and the connection."
	for i, err := range errs {
		if err != nil {
			slog.Warn("device", "name", devices[i].Name, "cause", err)
			failed = append(failed, devices[i])
		}
		if problem.Known(err) {
			remedy = problem.Sentence(err)
		}
	}
	if failed == nil {
		return nil
	}
	if len(devices) == 1 && problem.Known(errs[0]) && (devices[0].IsBuiltIn() || strings.Contains(remedy, devices[0].Name)) { // Naming it would add nothing.
		return errs[0]
	}
	return problem.Wrap(errors.Join(errs...), "That failed for %s. %s", Names(failed, "and"), remedy)
}

// Package timer is the skill of counting down. Its timers are stored, and ring after a restart too.
package timer

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/schedule"
	"jarvis/internal/spoken"
	"jarvis/internal/store"
)

// missedAfter is how late a timer may be and still ring, rather than be announced as missed.
const missedAfter = time.Minute

// A Timer counts down.
type Timer struct {
	ID      int64     `json:"id"`
	Label   string    `json:"label"`
	Seconds int       `json:"seconds" doc:"The length that it was set to."`
	State   State     `json:"state" enum:"running,paused,ringing"`
	EndsAt  time.Time `json:"ends_at" doc:"Holds unless it is paused."`
	// LeftSeconds is as of when it was listed.
	LeftSeconds float64 `json:"left_seconds"`
}

// A State is what a timer is doing.
type State string

// The states. A timer is ringing from its end until the owner has heard of that.
const (
	Running State = "running"
	Paused  State = "paused"
	Ringing State = "ringing"
)

func (t Timer) left() time.Duration { return time.Duration(t.LeftSeconds * float64(time.Second)) }

func (t Timer) length() time.Duration { return time.Duration(t.Seconds) * time.Second }

// name completes "your timer for".
func (t Timer) name() string {
	if t.Label != "" {
		return t.Label
	}
	return spoken.SayDuration(t.length())
}

// Timers keeps the timers, and rings them.
type Timers struct {
	DB        *store.DB
	Scheduler *schedule.Scheduler
	Now       func() time.Time
	Notify    tool.Notify
	// OnChange sees the whole list after each change.
	OnChange func([]Timer)

	roster schedule.Roster[Timer]
}

type jobKey int64

// List returns the timers in the order in which they were set.
func (s *Timers) List(ctx context.Context) ([]Timer, error) {
	now := s.Now()
	return store.Query(context.WithoutCancel(ctx), s.DB, func(row store.Row) (Timer, error) {
		var t Timer
		var endsAt int64
		var pausedWith sql.NullInt64
		err := row.Scan(&t.ID, &t.Label, &t.Seconds, &endsAt, &pausedWith)
		switch t.EndsAt = time.UnixMilli(endsAt); {
		case pausedWith.Valid:
			t.State, t.LeftSeconds = Paused, float64(pausedWith.Int64)/1000
		case t.EndsAt.After(now):
			t.State, t.LeftSeconds = Running, t.EndsAt.Sub(now).Seconds()
		default:
			t.State = Ringing
		}
		return t, err
	}, "SELECT id, label, seconds, ends_at, left_ms FROM timers ORDER BY id")
}

// save stores a timer, giving it an ID if it has none, and sets it to ring.
func (s *Timers) save(ctx context.Context, t Timer) (Timer, error) {
	id, err := s.DB.Exec(ctx, "INSERT OR REPLACE INTO timers VALUES (nullif(?, 0), ?, ?, ?, ?)",
		t.ID, t.Label, t.Seconds, t.EndsAt.UnixMilli(), sql.NullInt64{Int64: t.left().Milliseconds(), Valid: t.State == Paused})
	if err != nil {
		return t, err
	}
	t.ID = id
	s.disarm(id)
	s.arm(t)
	return t, s.publish(ctx)
}

func (s *Timers) remove(ctx context.Context, id int64) error {
	if _, err := s.DB.Exec(ctx, "DELETE FROM timers WHERE id = ?", id); err != nil {
		return err
	}
	s.disarm(id)
	return s.publish(ctx)
}

func (s *Timers) publish(ctx context.Context) error {
	timers, err := s.List(ctx)
	if err == nil {
		s.OnChange(timers)
	}
	return err
}

func (s *Timers) arm(t Timer) {
	if t.State != Paused {
		s.Scheduler.At(jobKey(t.ID), t.EndsAt, func(ctx context.Context) { s.ring(ctx, t) })
	}
}

func (s *Timers) disarm(id int64) { s.Scheduler.Stop(jobKey(id)) }

// ring keeps the timer stored until the owner has heard it, so that quitting or a crash loses nothing.
func (s *Timers) ring(ctx context.Context, t Timer) {
	notice := tool.Notice{Text: fmt.Sprintf("Your timer for %s is done.", t.name()), Ring: true}
	if late := s.Now().Sub(t.EndsAt); late > missedAfter {
		notice = tool.Notice{Text: fmt.Sprintf("You missed your timer for %s, which ended %s ago.", t.name(), spoken.SayDuration(late.Round(time.Minute)))}
	}
	s.ifArmed(ctx, s.publish)
	if ctx.Err() == nil {
		s.Notify(ctx, notice)
	}
	for ctx.Err() == nil { // Its removal ends ctx, and may have to wait for room on the disk.
		s.ifArmed(ctx, func(ctx context.Context) error { return s.remove(ctx, t.ID) })
		schedule.Sleep(ctx, time.Minute)
	}
}

func (s *Timers) ifArmed(ctx context.Context, do func(context.Context) error) {
	s.roster.IfArmed(ctx, func() {
		if err := do(ctx); err != nil {
			slog.Warn("ringing a timer", "cause", err)
		}
	})
}

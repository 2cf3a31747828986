// Package reminder is the skill of alarms and reminders. They are stored, and ring after a restart too.
package reminder

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/schedule"
	"jarvis/internal/store"
	"jarvis/internal/when"
)

// missedAfter is how late an entry may be and still ring, rather than be announced as missed.
const missedAfter = 10 * time.Minute

// A Book keeps the alarms and reminders, and rings them.
type Book struct {
	DB        *store.DB
	Scheduler *schedule.Scheduler
	// Now is in the owner's zone.
	Now    func() time.Time
	Notify tool.Notify
	// Wake has the computer woken for an alarm, as wake.At does.
	Wake func(time.Time) (cancel func(), err error)
	// SnoozeOther takes a snooze when nothing of the Book's has rung. It may return ErrNothingRings.
	SnoozeOther func(ctx context.Context, seconds int) (tool.Result, error)

	roster schedule.Roster[entry] // Its lock guards the rest.
	// wakes cancel the computer's waking for each alarm.
	wakes   map[int64]func()
	ringing []entry
	// cannotWake is what Wake last said.
	cannotWake error
	// rang is the last one that fell silent by itself or at a word such as "stop", and rangAt is when.
	rang   entry
	rangAt time.Time
}

type jobKey int64

// all returns the entries, the soonest first.
func (b *Book) all(ctx context.Context) ([]entry, error) {
	zone := b.Now().Location()
	entries, err := store.Query(context.WithoutCancel(ctx), b.DB, func(row store.Row) (e entry, err error) {
		var repeat, skips string
		var start, since int64
		if err := row.Scan(&e.id, &e.kind, &e.text, &repeat, &start, &since, &skips); err != nil {
			return e, err
		}
		phrase, _ := read(repeat)
		e.repeat, e.start, e.since = phrase.Repeat(), time.UnixMilli(start).UTC(), time.UnixMilli(since).In(zone)
		return e, json.Unmarshal([]byte(skips), &e.skips)
	}, "SELECT id, kind, text, repeat, start, since, skips FROM reminders ORDER BY id")
	slices.SortStableFunc(entries, func(a, b entry) int { return a.due().Compare(b.due()) })
	return entries, err
}

func (b *Book) of(ctx context.Context, k kind) ([]entry, error) {
	entries, err := b.all(ctx)
	return slices.DeleteFunc(entries, func(e entry) bool { return e.kind != k }), err
}

// replace stores the fresh entries, giving IDs to those without, and removes the rest of the old ones.
func (b *Book) replace(ctx context.Context, old, fresh []entry) (undo func(context.Context) error, err error) {
	for i, e := range fresh {
		skips, err := json.Marshal(e.skips)
		if err == nil {
			fresh[i].id, err = b.DB.Exec(ctx, "INSERT OR REPLACE INTO reminders VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?)",
				e.id, string(e.kind), e.text, e.repeat.String(), e.start.UnixMilli(), e.since.UnixMilli(), string(skips))
		}
		if err != nil {
			return nil, err
		}
		b.arm(fresh[i])
	}
	for _, e := range old {
		if slices.ContainsFunc(fresh, e.is) {
			continue
		}
		if _, err := b.DB.Exec(ctx, "DELETE FROM reminders WHERE id = ?", e.id); err != nil {
			return nil, err
		}
		b.disarm(e)
	}
	return func(ctx context.Context) error {
		b.roster.Lock()
		defer b.roster.Unlock()
		_, err := b.replace(ctx, fresh, old)
		return err
	}, nil
}

func (e entry) is(other entry) bool { return e.id == other.id }

// check finds no fault in a computer that can't be woken, since alarms work while it is awake.
func (b *Book) check(context.Context) (string, error) {
	cancel, cannot := b.Wake(b.Now().Add(time.Hour))
	if cancel(); cannot == nil {
		return "an alarm can wake this computer", nil
	}
	return fmt.Sprint(cannot), nil
}

func (b *Book) arm(e entry) {
	b.disarm(e)
	if b.wakes == nil {
		b.wakes = map[int64]func(){}
	}
	if e.kind == alarm {
		b.wakes[e.id], b.cannotWake = b.Wake(e.due())
	}
	b.Scheduler.At(jobKey(e.id), e.due(), func(ctx context.Context) { b.ring(ctx, e) })
}

func (b *Book) disarm(e entry) {
	b.Scheduler.Stop(jobKey(e.id))
	b.ringing = slices.DeleteFunc(b.ringing, e.is)
	if cancel := b.wakes[e.id]; cancel != nil {
		cancel()
		delete(b.wakes, e.id)
	}
}

// ring keeps the entry stored until the owner has heard it, so that quitting or a crash loses nothing.
func (b *Book) ring(ctx context.Context, e entry) {
	began := b.Now()
	if !b.roster.IfArmed(ctx, func() { b.ringing = append(b.ringing, e) }) {
		return
	}
	b.Notify(ctx, e.notice(began))
	b.roster.IfArmed(ctx, func() {
		b.rang, b.rangAt = e, b.Now()
		b.pass(ctx, e, began)
	})
}

// pass ends an entry's occurrences up to a moment. Even if that can't be stored, it falls silent; one that
// repeats rings next time, and another is removed once there is room.
func (b *Book) pass(ctx context.Context, e entry, moment time.Time) {
	if _, err := b.replace(ctx, []entry{e}, e.after(moment)); err != nil {
		slog.Warn("ringing an alarm or a reminder", "cause", err)
		if b.disarm(e); e.repeats() {
			b.arm(e.after(moment)[0])
			return
		}
		b.Scheduler.At(jobKey(e.id), b.Now().Add(time.Minute), func(ctx context.Context) {
			b.roster.IfArmed(ctx, func() { b.pass(ctx, e, moment) })
		})
	}
}

// notice speaks of the latest occurrence, so that missing yesterday's doesn't keep today's from ringing.
func (e entry) notice(now time.Time) tool.Notice {
	due := e.due()
	for e.since = due; e.repeats() && !e.due().After(now); e.since = due {
		due = e.due()
	}
	var marks tool.Marks
	if e.about() != "" {
		marks = tool.Private
	}
	switch {
	case now.Sub(due) > missedAfter:
		return tool.Notice{Text: fmt.Sprintf("You missed your %s for %s%s.", e.kind, when.Say(due, now), e.about()), Marks: marks}
	case e.kind == alarm:
		return tool.Notice{Text: fmt.Sprintf("This is your alarm for %s%s.", when.SayClock(due), e.about()), Ring: true, Marks: marks}
	}
	return tool.Notice{Text: "Here is your reminder" + e.about() + ".", Ring: true, Marks: marks}
}

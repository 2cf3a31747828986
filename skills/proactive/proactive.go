// Package proactive is the skill of speaking up unasked, by rules and with no model, and of keeping quiet at night.
package proactive

import (
	"context"
	"log/slog"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/schedule"
	"jarvis/internal/settings"
	"jarvis/internal/store"
)

// Settings are the [proactive] section.
type Settings struct {
	QuietHours Hours `toml:"quiet_hours" doc:"When notices wait, such as 22:00-07:00, or off."`
	RainOffers bool  `toml:"rain_offers" doc:"Offers an earlier reminder when rain is due."`
}

// Defaults returns the settings of an owner who has chosen none.
func Defaults() Settings { return Settings{QuietHours: "22:00-07:00", RainOffers: true} }

// Validate checks the quiet hours.
func (s *Settings) Validate() error {
	_, _, err := s.QuietHours.parse()
	return err
}

// A Watch applies the rules.
type Watch struct {
	Settings  *settings.Section[Settings]
	DB        *store.DB
	Scheduler *schedule.Scheduler
	Now       func() time.Time
	Notify    tool.Notify

	// FreeBytes is the room on the disk that holds JARVIS's folder.
	FreeBytes func(context.Context) (uint64, error)
	// Pulse names the server of the local model, if there is one, and says whether it answers.
	Pulse func(context.Context) (server string, answers bool)

	// Deadlines returns those that start within a time, the earliest first, or none if the weather isn't set up.
	Deadlines func(ctx context.Context, from, to time.Time) []Deadline
	// Foul names what is likely to fall around a time, if anything.
	Foul func(context.Context, time.Time) (string, error)
	// Offer says the notice and then asks for the call's approval. It reports false if this is no time for a question.
	Offer func(context.Context, tool.Notice, tool.Call) bool
	// Remind sets a reminder, through the dispatcher.
	Remind func(ctx context.Context, at, text string) (tool.Result, error)

	// answered says that the model has answered since it was last reported, and silences counts its failures in a row.
	answered bool
	silences int
	// toldOfDisk is also stored, but a full disk may refuse that.
	toldOfDisk bool
}

// Skill declares the tool behind an offer.
func (w *Watch) Skill() tool.Skill {
	earlier := tool.New(earlierTool, tool.Confirm, "Set the earlier reminder that was offered.", func(ctx context.Context, a earlierArgs) (tool.Result, error) {
		return w.Remind(ctx, a.At, a.Text)
	})
	earlier.OwnerOnly = true
	return tool.Skill{
		Name: "proactive", Tools: []tool.Tool{earlier}, Settings: w.Settings, Run: w.run,
		Trial: tool.Trial{Run: w.tryQuietHours},
	}
}

func (w *Watch) tryQuietHours(context.Context) (string, error) {
	if !w.Settings.Get().QuietHours.End(w.Now()).IsZero() {
		return "These are quiet hours, so a notice would wait.", nil
	}
	return "These aren't quiet hours, so a notice would be said at once.", nil
}

type jobKey string

func (w *Watch) run(ctx context.Context) {
	w.every(ctx, "disk", 10*time.Minute, w.watchDisk)
	w.every(ctx, "model", 2*time.Minute, w.watchModel)
	w.every(ctx, "rain", time.Hour, func(ctx context.Context) error {
		if !w.Settings.Get().RainOffers {
			return nil
		}
		return w.watchRain(ctx)
	})
}

// every first applies a rule once JARVIS has settled. Rules rest in quiet hours, so that what they say isn't stale by morning.
func (w *Watch) every(on context.Context, key jobKey, gap time.Duration, rule func(context.Context) error) {
	var apply func(context.Context)
	apply = func(ctx context.Context) {
		if on.Err() != nil {
			return
		}
		next := w.Settings.Get().QuietHours.End(w.Now())
		if next.IsZero() {
			if err := rule(ctx); err != nil && ctx.Err() == nil {
				slog.Info("a rule couldn't be applied", "rule", key, "cause", err)
			}
			next = w.Now().Add(gap)
		}
		w.Scheduler.At(key, next, apply)
	}
	w.Scheduler.At(key, w.Now().Add(2*time.Minute), apply)
}

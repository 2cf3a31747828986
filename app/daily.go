package app

import (
	"context"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/disk"

	"jarvis/agent/tool"
	"jarvis/internal/secrets"
	"jarvis/internal/when"
	"jarvis/skills/briefing"
	"jarvis/skills/calendar"
	"jarvis/skills/lists"
	"jarvis/skills/news"
	"jarvis/skills/proactive"
	"jarvis/skills/reminder"
	"jarvis/skills/weather"
)

// Daily are the everyday skills that the HUD shows.
type Daily struct {
	Book    *reminder.Book
	Weather *weather.Weather
}

func (a *App) dailySkills(book *reminder.Book) []tool.Skill {
	sky, papers, calendars := weather.New(a.db, a.now), news.New(a.db, a.now, secrets.Get), calendar.New(a.now, secrets.Get)
	a.Daily = Daily{book, sky}
	watch := &proactive.Watch{
		Settings: a.Live.unasked, DB: a.db, Scheduler: a.Live.scheduler, Now: a.now, Notify: a.Live.notify,
		FreeBytes: a.freeBytes, Pulse: a.Models.Pulse, Foul: sky.Foul, Offer: a.Live.offered,
		Deadlines: func(ctx context.Context, from, to time.Time) []proactive.Deadline {
			if !sky.HasTown(ctx) {
				return nil
			}
			return deadlines(book.Between(ctx, from, to), calendars.Between(ctx, from, to), from)
		},
		Remind: func(ctx context.Context, at, text string) (tool.Result, error) {
			o := a.asOwner(ctx, tool.Call{Tool: "reminder_set", Args: tool.Args{"at": at, "text": text}})
			return o.Result, o.Err
		},
	}
	brief := briefing.New(briefing.Parts{Read: a.asOwner, Now: a.now, Has: map[string]func(context.Context, time.Time) bool{
		"weather": func(ctx context.Context, _ time.Time) bool { return sky.HasTown(ctx) },
		"news":    func(ctx context.Context, _ time.Time) bool { return papers.IsFollowed(ctx) },
		"reminders": func(ctx context.Context, from time.Time) bool {
			return len(book.Between(ctx, from, when.Midnight(from, 1))) > 0
		},
	}})
	return append([]tool.Skill{sky.Skill(), papers.Skill(), lists.New(a.Vault, a.now), personal(calendars.Skill()), brief, watch.Skill()}, a.ownSkills(sky.Place)...)
}

// asOwner makes a call for a tool that is OwnerOnly. A Read or an Act of the owner's never waits for approval.
func (a *App) asOwner(ctx context.Context, call tool.Call) tool.Outcome {
	outcomes, _ := a.Brain.Dispatcher.Dispatch(ctx, tool.Caller{Origin: tool.Typed}, call)
	return outcomes[0]
}

func deadlines(reminders []reminder.Due, events []calendar.Event, from time.Time) (all []proactive.Deadline) {
	for _, r := range reminders {
		if !r.Repeats {
			all = append(all, proactive.Deadline{At: r.At, What: r.Text, Marks: tool.Private})
		}
	}
	for _, e := range events {
		if !e.Repeats && !e.AllDay && !e.Start.Before(from) {
			all = append(all, proactive.Deadline{At: e.Start, What: e.Title, Marks: e.Marks})
		}
	}
	slices.SortStableFunc(all, func(a, b proactive.Deadline) int { return a.At.Compare(b.At) })
	return all
}

func (a *App) freeBytes(ctx context.Context) (uint64, error) {
	usage, err := disk.UsageWithContext(ctx, string(a.home))
	if err != nil {
		return 0, err
	}
	return usage.Free, nil
}

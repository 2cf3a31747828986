// Package briefing is the skill that tells the day ahead, from what other skills say.
package briefing

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/settings"
	"jarvis/internal/spoken"
	"jarvis/internal/when"
)

//go:embed *.toml
var phrasings embed.FS

// parts are the calls behind each part that the settings may name.
var parts = map[string]tool.Call{
	"weather":   {Tool: "weather_get"},
	"calendar":  {Tool: "calendar_list"},
	"reminders": {Tool: "reminder_list", Args: tool.Args{"when": "today"}},
	"to do":     {Tool: "list_show", Args: tool.Args{"list": "to do"}},
	"mail":      {Tool: "email_check", Args: tool.Args{"count_only": true}},
	"news":      {Tool: "news_get"},
}

// tomorrows are the calls for the parts that can look ahead.
func tomorrows(date time.Time) map[string]tool.Call {
	return map[string]tool.Call{
		"weather":   {Tool: "weather_get", Args: tool.Args{"date": date.Format(time.DateOnly)}},
		"calendar":  {Tool: "calendar_list", Args: tool.Args{"when": "tomorrow"}},
		"reminders": {Tool: "reminder_list", Args: tool.Args{"when": "tomorrow"}},
	}
}

type args struct {
	Tomorrow bool `json:"tomorrow,omitempty"`
}

// Settings are the [briefing] section.
type Settings struct {
	Parts []string `toml:"parts" doc:"What it holds, in order: weather, calendar, reminders, to do, mail, news."`
}

// Validate takes the parts in any letter case.
func (s *Settings) Validate() error {
	for i, name := range s.Parts {
		if s.Parts[i] = strings.ToLower(name); parts[s.Parts[i]].Tool == "" {
			return fmt.Errorf(`briefing.parts may hold "weather", "calendar", "reminders", "to do", "mail" and "news", and not %q`, name)
		}
	}
	return nil
}

// Parts are what the skill works with.
type Parts struct {
	// Read makes a call that changes nothing, through the dispatcher.
	Read func(context.Context, tool.Call) tool.Outcome
	// Has reports whether a part has anything to say from a time to the end of its day, where its tool would answer all the same.
	Has map[string]func(context.Context, time.Time) bool
	Now func() time.Time
}

// New makes the skill.
func New(p Parts) tool.Skill {
	section := settings.Of(func() Settings {
		return Settings{Parts: []string{"weather", "calendar", "reminders", "mail", "news"}}
	})
	give := tool.New("briefing_give", tool.Read, "Tell the day ahead.", func(ctx context.Context, a args) (tool.Result, error) {
		return p.give(ctx, section.Get().Parts, a), nil
	})
	give.OwnerOnly = true // Its calls are made in the owner's name.
	return tool.Skill{
		Name: "briefing", Does: "brief you on your day", Tools: []tool.Tool{give},
		Phrasings: phrasings, Openings: []string{"Good morning."}, Settings: section,
		Trial: tool.Trial{Tool: give.Name},
	}
}

func greeting(now time.Time) string {
	switch {
	case now.Hour() < 12:
		return "Good morning."
	case now.Hour() < 18:
		return "Good afternoon."
	}
	return "Good evening."
}

func (p Parts) give(ctx context.Context, names []string, a args) (all tool.Result) {
	from, calls := p.Now(), parts
	said := []string{greeting(from), from.Format("It's Monday, January 2.")}
	if a.Tomorrow {
		from = when.Midnight(from, 1)
		calls, said = tomorrows(from), []string{from.Format("Here is Monday, January 2.")}
	}
	outcomes := make([]tool.Outcome, len(names))
	var reading sync.WaitGroup // So that dead services wait out their time together.
	for i, name := range names {
		if has := p.Has[name]; calls[name].Tool != "" && (has == nil || has(ctx, from)) {
			reading.Go(func() { outcomes[i] = p.Read(ctx, calls[name]) })
		}
	}
	reading.Wait()
	var failed []string
	var fault tool.Result
	for i, o := range outcomes {
		switch {
		case o.Reply == "" || errors.Is(o.Err, tool.ErrNotSetUp) || errors.Is(o.Err, tool.ErrGuestProfile) || slices.Contains(said, o.Reply):
		case o.Err != nil:
			if failed = append(failed, "the "+names[i]); len(failed) == 1 {
				fault = o.Result
			}
		default:
			said, all.Marks = append(said, o.Reply), all.Marks|o.Marks
		}
	}
	if failed != nil { // With no connection they fail alike, so one cause is enough.
		said, all.Marks = append(said, "I couldn't get "+spoken.List(failed, "or")+".", fault.Reply), all.Marks|fault.Marks
	}
	all.Reply = strings.Join(said, " ")
	return all
}

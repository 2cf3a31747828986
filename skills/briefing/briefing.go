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
	// Has reports whether a part has anything to say, where its tool would answer all the same.
	Has map[string]func(context.Context) bool
	Now func() time.Time
}

// New makes the skill.
func New(p Parts) tool.Skill {
	section := settings.Of(func() Settings {
		return Settings{Parts: []string{"weather", "calendar", "reminders", "mail", "news"}}
	})
	give := tool.New("briefing_give", tool.Read, "Tell the day ahead.", func(ctx context.Context, _ struct{}) (tool.Result, error) {
		return p.give(ctx, section.Get().Parts), nil
	})
	give.OwnerOnly = true // Its calls are made in the owner's name.
	return tool.Skill{
		Name: "briefing", Does: "brief you on your day", Tools: []tool.Tool{give},
		Phrasings: phrasings, Openings: []string{"Good morning."}, Settings: section,
		Trial: tool.Trial{Tool: give.Name},
	}
}

func (p Parts) give(ctx context.Context, names []string) (all tool.Result) {
	outcomes := make([]tool.Outcome, len(names))
	var reading sync.WaitGroup // So that dead services wait out their time together.
	for i, name := range names {
		if has := p.Has[name]; has == nil || has(ctx) {
			reading.Go(func() { outcomes[i] = p.Read(ctx, parts[name]) })
		}
	}
	reading.Wait()
	now := p.Now()
	greeting := "Good evening."
	if now.Hour() < 12 {
		greeting = "Good morning."
	} else if now.Hour() < 18 {
		greeting = "Good afternoon."
	}
	said := []string{greeting, now.Format("It's Monday, January 2.")}
	var failed []string
	var fault tool.Result
	for i, o := range outcomes {
		switch {
		case o.Reply == "" || errors.Is(o.Err, tool.ErrNotSetUp) || slices.Contains(said, o.Reply):
		case o.Expects != nil:
			said = append(said, fmt.Sprintf("Ask me for the %s once, to finish setting it up.", names[i]))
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

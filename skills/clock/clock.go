// Package clock is the skill of telling the time and the date.
package clock

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"math"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/settings"
	"jarvis/internal/spoken"
	"jarvis/internal/when"
)

const maxDays = 100 * 366

//go:embed *.toml
var phrasings embed.FS

type style struct {
	Hours int `toml:"hours" doc:"12 or 24."`
}

func (s *style) Validate() error {
	if s.Hours != 12 && s.Hours != 24 {
		return errors.New("clock.hours must be 12 or 24")
	}
	return nil
}

type clock struct {
	settings *settings.Section[style]
	now      func() time.Time
}

type args struct {
	What  string `json:"what,omitempty" jsonschema:"time, date or both (the default)"`
	Days  int    `json:"days,omitempty" jsonschema:"days from today, for another day's date"`
	Date  string `json:"date,omitempty" jsonschema:"a day as YYYY-MM-DD, to say which day of the week it is"`
	Place string `json:"place,omitempty" jsonschema:"an IANA time zone such as Asia/Tokyo; by default, here"`
}

// New makes the skill.
func New(now func() time.Time) tool.Skill {
	c := &clock{settings.Of(func() style { return style{Hours: 12} }), now}
	return tool.Skill{
		Name: "clock", Does: "tell the time and date",
		Trial:     tool.Trial{Tool: "clock_now", Args: tool.Args{"what": "time"}},
		Tools:     []tool.Tool{tool.New("clock_now", tool.Read, "Tell the time or the date, here or elsewhere.", c.tell)},
		Phrasings: phrasings,
		Slots: map[string]tool.Slot{
			"place": placeSlot, "days": daysSlot(1), "ago": daysSlot(-1), "day": daySlot(when.Forward), "past": daySlot(when.Back),
		},
		Openings: []string{"The time now is,", "Today's date is,", "Tomorrow's date is,"},
		Settings: c.settings,
	}
}

// daysSlot reads "ten days" or "a week" as so many days in one direction.
func daysSlot(direction float64) tool.Slot {
	return func(words []string, _ time.Time) (any, bool) {
		last := len(words) - 1
		days := map[string]float64{"day": 1, "days": 1, "week": 7, "weeks": 7}[words[last]]
		count, ok := spoken.Number(words[:last])
		if last == 1 && words[0] == "a" {
			count, ok = 1, true
		}
		return direction * count * days, ok && days > 0 && count == math.Trunc(count)
	}
}

func (c *clock) tell(_ context.Context, a args) (tool.Result, error) {
	if a.Date != "" {
		day, err := time.Parse(time.DateOnly, a.Date)
		if err != nil {
			return tool.Result{}, problem.Wrap(err, "I can't read that date; give it as year, month and day.")
		}
		a.What, a.Days = "date", int(day.Sub(when.DateOf(c.now())).Hours()/24)
	}
	if wide[a.Place] {
		return tool.Result{Reply: "That has several time zones. Which city?", Expects: []string{"[in] [the] {place:place}"}}, nil
	}
	if max(a.Days, -a.Days) > maxDays {
		return tool.Result{}, problem.New("My calendar goes a hundred years either way; ask for a nearer day.")
	}
	now, where := c.now(), ""
	if a.Place != "" {
		zone, name, ok := findPlace(a.Place)
		if !ok {
			return tool.Result{}, problem.New("I don't know the time zone of %s; try a large city near it.", a.Place)
		}
		now, where = now.In(zone), " in "+name
	}
	hour := now.Format(map[int]string{12: "3:04 PM", 24: "15:04"}[c.settings.Get().Hours])
	date := now.AddDate(0, 0, a.Days).Format("Monday, January 2, 2006")
	subject, named := map[int]string{-1: "Yesterday's date was", 0: "Today's date is", 1: "Tomorrow's date is"}[a.Days]
	switch {
	case a.What == "time":
		return tool.Result{Reply: fmt.Sprintf("The time now is %s%s.", hour, where)}, nil
	case a.What != "date" && a.Days == 0:
		return tool.Result{Reply: fmt.Sprintf("The time now is %s%s, on %s.", hour, where, date)}, nil
	case !named:
		subject = map[bool]string{true: "That date was", false: "That date is"}[a.Days < 0]
	}
	return tool.Result{Reply: fmt.Sprintf("%s %s%s.", subject, date, where)}, nil
}

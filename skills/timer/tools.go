package timer

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

const (
	maxTimers  = 100
	maxSeconds = 30 * 24 * 60 * 60
	maxLabel   = 80
)

var errTooLong = problem.New("A timer can run for between 1 second and 30 days; choose a length in between.")

//go:embed *.toml
var phrasings embed.FS

// Skill declares the tools.
func (s *Timers) Skill() tool.Skill {
	start, run := s.roster.Duties(s.List, s.arm, func(t Timer) { s.disarm(t.ID) })
	return tool.Skill{
		Name: "timer", Does: "set timers",
		Trial: tool.Trial{Tool: "timer_status"},
		Tools: []tool.Tool{
			tool.New("timer_set", tool.Act, "Start a countdown timer.", s.set),
			tool.New("timer_cancel", tool.Act, "Cancel a timer, or silence one that rings.", s.cancel),
			tool.New("timer_status", tool.Read, "Say how long is left on the timers.", s.status),
			tool.New("timer_adjust", tool.Act, "Add time to a timer, or take some off.", s.adjust),
			tool.New("timer_pause", tool.Act, "Pause a timer.", s.pause),
			tool.New("timer_resume", tool.Act, "Resume a paused timer.", s.resume),
		},
		Phrasings: phrasings,
		Slots:     s.slots(),
		Openings: []string{
			"Timer started,", "Your timer has,", "Timer cancelled.", "You have no timers.", "For how long?", "Your timer for,",
			"Timer paused,", "Timer resumed,", "Timer changed,", "All timers cancelled.", "Here are your timers.", "Which timer,",
		},
		Start: start, Run: run,
	}
}

type setArgs struct {
	Seconds *int   `json:"seconds,omitempty" jsonschema:"its length; leave out if the user gave none"`
	Label   string `json:"label,omitempty" jsonschema:"what it is for, if the user said"`
	// Existing is for "start the timer" and "set the timer to ten minutes".
	Existing bool `json:"existing,omitempty" jsonschema:"use the timer that there is, if there is one"`
}

func (s *Timers) has(ctx context.Context, label string, fits func(Timer) bool) bool {
	timers, _ := s.List(ctx) // The same error stops what follows.
	timers, _ = choice{Label: label}.fitting(timers)
	return slices.ContainsFunc(timers, fits)
}

func (s *Timers) set(ctx context.Context, a setArgs) (tool.Result, error) {
	switch {
	case a.Seconds == nil && a.Existing && s.has(ctx, a.Label, func(t Timer) bool { return t.State == Paused }):
		return s.resume(ctx, choice{Label: a.Label})
	case a.Seconds == nil:
		return tool.Result{Reply: "For how long?", Expects: []string{"[for] [<filler>] ({seconds:duration} | {seconds:minutes})"}}, nil
	case *a.Seconds < 1 || *a.Seconds > maxSeconds:
		return tool.Result{}, errTooLong
	case a.Existing && s.has(ctx, a.Label, func(Timer) bool { return true }):
		return s.adjust(ctx, adjustArgs{choice{Label: a.Label}, *a.Seconds, true})
	case utf8.RuneCountInString(a.Label) > maxLabel:
		return tool.Result{}, problem.New("A timer's name can have %d characters; choose a shorter one.", maxLabel)
	}
	s.roster.Lock()
	defer s.roster.Unlock()
	timers, err := s.List(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	if len(timers) >= maxTimers {
		return tool.Result{}, problem.New("You already have %d timers; cancel one first.", maxTimers)
	}
	t := Timer{Label: strings.TrimSpace(a.Label), Seconds: *a.Seconds, State: Running}
	t.EndsAt = s.Now().Add(t.length())
	if t, err = s.save(ctx, t); err != nil {
		return tool.Result{}, err
	}
	reply := fmt.Sprintf("Timer started for %s.", t.name())
	if t.Label != "" {
		reply = fmt.Sprintf("Timer started for %s: %s.", t.Label, spoken.SayDuration(t.length()))
	}
	return tool.Result{Reply: reply, Undo: func(ctx context.Context) error {
		s.roster.Lock()
		defer s.roster.Unlock()
		return s.remove(ctx, t.ID)
	}}, nil
}

func (s *Timers) status(ctx context.Context, which choice) (tool.Result, error) {
	timers, err := s.List(ctx)
	if err == nil && len(timers) > 0 {
		timers, err = which.among(timers, "")
	}
	switch {
	case err != nil:
		return tool.Result{}, err
	case len(timers) == 0:
		return tool.Result{Reply: "You have no timers."}, nil
	case len(timers) == 1 && timers[0].Label == "":
		return tool.Result{Reply: "Your timer " + progress(timers[0])}, nil
	case len(timers) == 1:
		return tool.Result{Reply: "Your timer for " + timers[0].Label + " " + progress(timers[0])}, nil
	}
	sentences := []string{"Here are your timers."}
	for _, t := range timers {
		sentences = append(sentences, "The one for "+t.name()+" "+progress(t))
	}
	return tool.Result{Reply: strings.Join(sentences, " ")}, nil
}

func progress(t Timer) string {
	switch t.State {
	case Ringing:
		return "is done."
	case Paused:
		return "has " + timeLeft(t) + ", and is paused."
	default:
		return "has " + timeLeft(t) + "."
	}
}

func timeLeft(t Timer) string {
	if t.left() > time.Hour {
		return spoken.SayDuration(t.left().Round(time.Minute)) + " left"
	}
	return spoken.SayDuration(max(t.left(), time.Second)) + " left"
}

func (s *Timers) cancel(ctx context.Context, which choice) (tool.Result, error) {
	return s.apply(ctx, which, change{"cancel", "cancelled", Ringing}, func(Timer) (*Timer, error) { return nil, nil })
}

func (s *Timers) pause(ctx context.Context, which choice) (tool.Result, error) {
	return s.apply(ctx, which, change{"pause", "paused", Running}, func(t Timer) (*Timer, error) {
		if t.State == Ringing {
			return nil, nil
		}
		t.State = Paused
		return &t, nil
	})
}

func (s *Timers) resume(ctx context.Context, which choice) (tool.Result, error) {
	return s.apply(ctx, which, change{"resume", "resumed", Paused}, func(t Timer) (*Timer, error) {
		t.State = Running
		return &t, nil
	})
}

type adjustArgs struct {
	choice
	Seconds int  `json:"seconds,omitempty" jsonschema:"how much to add; negative to take off"`
	Restart bool `json:"restart,omitempty" jsonschema:"start it over, with seconds as its new length if given"`
}

func (s *Timers) adjust(ctx context.Context, a adjustArgs) (tool.Result, error) {
	return s.apply(ctx, a.choice, change{"adjust", "changed", Ringing}, func(t Timer) (*Timer, error) {
		left := t.LeftSeconds + float64(a.Seconds)
		if a.Restart {
			t.Seconds = cmp.Or(a.Seconds, t.Seconds)
			t.State, left = Running, float64(t.Seconds)
		}
		switch {
		case left > maxSeconds:
			return nil, errTooLong
		case left <= 0:
			return nil, problem.New("That timer has only %s, so I left it as it is.", timeLeft(t))
		case t.State == Ringing:
			t.State = Running
		}
		t.LeftSeconds = left
		return &t, nil
	})
}

// A change is worded by its verb, and is likeliest meant for a timer in one state.
type change struct {
	verb, done string
	likely     State
}

// apply edits the chosen timers. An edit to nil removes one.
func (s *Timers) apply(ctx context.Context, which choice, kind change, edit func(Timer) (*Timer, error)) (tool.Result, error) {
	s.roster.Lock()
	defer s.roster.Unlock()
	all, err := s.List(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	chosen, err := which.among(all, kind.likely)
	if err != nil {
		return tool.Result{}, err
	}
	if ringTogether := kind.likely == Ringing && chosen[0].State == Ringing; len(chosen) > 1 && !which.wantsAll() && !ringTogether {
		return whichOf(chosen, kind.verb), nil
	}
	edited := make([]*Timer, len(chosen))
	for i, t := range chosen {
		if edited[i], err = edit(t); err != nil {
			return tool.Result{}, err
		}
	}
	for i, t := range edited {
		if t == nil {
			err = s.remove(ctx, chosen[i].ID)
		} else {
			t.EndsAt = s.Now().Add(t.left())
			_, err = s.save(ctx, *t)
		}
		if err != nil {
			return tool.Result{}, err
		}
	}
	return tool.Result{Reply: changed(kind.done, chosen, edited[0], len(all)), Undo: s.restore(chosen)}, nil
}

func changed(verb string, before []Timer, after *Timer, total int) string {
	switch {
	case len(before) > 1 && len(before) == total:
		return "All timers " + verb + "."
	case len(before) > 1:
		return fmt.Sprintf("%d timers %s.", len(before), verb)
	case after != nil:
		return "Timer " + verb + ", with " + timeLeft(*after) + "."
	case before[0].State == Ringing:
		return "Timer stopped."
	case total > 1:
		return "Timer cancelled. It was the one for " + before[0].name() + "."
	}
	return "Timer cancelled."
}

func (s *Timers) restore(timers []Timer) func(context.Context) error {
	return func(ctx context.Context) error {
		s.roster.Lock()
		defer s.roster.Unlock()
		for _, t := range timers {
			if _, err := s.save(ctx, t); err != nil {
				return err
			}
		}
		return nil
	}
}

package reminder

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/internal/when"
)

const (
	usualSnooze = 9 * 60
	maxSnooze   = 24 * 60 * 60
	// snoozeGrace and stopGrace are how long after it fell silent an entry is still the one that those words mean.
	snoozeGrace = 5 * time.Minute
	stopGrace   = time.Minute
)

// ErrNothingRings answers a snooze with nothing to put off.
var ErrNothingRings = problem.New("Nothing is ringing, so there is nothing to snooze.")

//go:embed *.toml
var phrasings embed.FS

// Skill declares the tools.
func (b *Book) Skill() tool.Skill {
	snooze := tool.New("alarm_snooze", tool.Act, "Put off what is ringing.", locked(b, b.snooze))
	snooze.OwnerOnly = true // SnoozeOther acts in the owner's name.
	start, run := b.roster.Duties(b.all, b.arm, b.disarm)
	return tool.Skill{
		Name: "reminder", Does: "keep alarms and reminders",
		Tools: []tool.Tool{
			tool.New("alarm_set", tool.Act, "Set an alarm for a time of day, once or repeating.", locked(b, b.setAlarm)),
			tool.New("alarm_list", tool.Read, "Say which alarms are set.", about(b, alarm, b.list)),
			tool.New("alarm_cancel", tool.Act, "Cancel an alarm, or silence one that rings.", about(b, alarm, b.cancel)),
			tool.New("alarm_move", tool.Act, "Change the time of an alarm.", about(b, alarm, b.move)),
			snooze,
			tool.New("reminder_set", tool.Act, "Remind the user of something at a time, once or repeating.", locked(b, b.setReminder)),
			tool.New("reminder_list", tool.Read, "Say which reminders are set.", about(b, reminder, b.list)),
			tool.New("reminder_cancel", tool.Act, "Cancel a reminder.", about(b, reminder, b.cancel)),
			tool.New("reminder_move", tool.Act, "Change the time of a reminder.", about(b, reminder, b.move)),
		},
		Phrasings: phrasings,
		Slots:     slots,
		Settle:    settle,
		Openings:  []string{"Alarm set for,", "Reminder set for,", "Alarm cancelled,", "You have no alarms.", askWhen, askTime},
		Start:     start,
		Run:       run,
		Check:     b.check,
	}
}

func locked[A any](b *Book, run func(context.Context, A) (tool.Result, error)) func(context.Context, A) (tool.Result, error) {
	return func(ctx context.Context, args A) (tool.Result, error) {
		b.roster.Lock()
		defer b.roster.Unlock()
		return run(ctx, args)
	}
}

func about[A any](b *Book, k kind, run func(context.Context, kind, A) (tool.Result, error)) func(context.Context, A) (tool.Result, error) {
	return locked(b, func(ctx context.Context, args A) (tool.Result, error) { return run(ctx, k, args) })
}

func (b *Book) list(ctx context.Context, k kind, c choice) (tool.Result, error) {
	period, isPeriod := when.ReadPeriod(spoken.Words(c.On+" "+c.When), b.Now(), when.Forward)
	if isPeriod {
		c.On, c.When = "", ""
	}
	found, total, err := b.matches(ctx, k, c)
	if err != nil {
		return tool.Result{}, err
	}
	found = slices.DeleteFunc(found, func(m match) bool { return isPeriod && !m.ringsIn(period) })
	var sentences []string
	switch {
	case total == 0:
		return tool.Result{Reply: fmt.Sprintf("You have no %ss.", k)}, nil
	case len(found) == 0:
		sentences = []string{fmt.Sprintf("You have no such %s.", k)}
		if found, _, err = b.matches(ctx, k, choice{Pick: "next"}); err != nil {
			return tool.Result{}, err
		}
		sentences = append(sentences, "The next is for "+found[0].plan(b.Now())+".")
	case len(found) == 1:
		sentences = []string{fmt.Sprintf("Your %s is set for %s.", k, found[0].plan(b.Now()))}
	default:
		sentences = []string{fmt.Sprintf("You have %d %ss.", len(found), k)}
		for _, m := range found[:min(len(found), 2*maxSaid)] {
			sentences = append(sentences, "One for "+m.plan(b.Now())+".")
		}
		if len(found) > 2*maxSaid {
			sentences = append(sentences, "Name a day to hear the later ones.")
		}
	}
	return tool.Result{Reply: strings.Join(sentences, " "), Marks: marks(entriesOf(found)...)}, nil
}

type cancelArgs struct {
	choice
	Stop bool `json:"stop,omitempty" jsonschema:"the user said stop or turn off: if it is ringing, only silence it"`
	Once bool `json:"once,omitempty" jsonschema:"the user said skip: if it repeats, only its next time"`
}

func (b *Book) cancel(ctx context.Context, k kind, a cancelArgs) (tool.Result, error) {
	c, now := a.choice, b.Now()
	rung := slices.DeleteFunc(b.rung(stopGrace), func(e entry) bool { return e.kind != k || !c.takesIn(e, now) })
	if len(rung) > 0 && (a.Stop || c == choice{}) {
		undo, err := b.quieten(ctx, rung)
		return tool.Result{Reply: k.title() + " stopped.", Undo: undo}, err
	}
	found, which, err := b.choose(ctx, k, c)
	if err != nil || found == nil {
		return which, err
	}
	var kept []entry
	for i, m := range found {
		if found[i].onlyOnce = m.onlyOnce || a.Once && m.repeats(); found[i].onlyOnce {
			kept = append(kept, m.skipping(m.at))
		}
	}
	m := found[0]
	reply := fmt.Sprintf("%s cancelled, for %s%s.", k.title(), m.schedule(now), m.about())
	switch {
	case len(found) > 1 && kept != nil:
		reply = fmt.Sprintf("%d %ss cancelled. Those that repeat will ring again after that.", len(found), k)
	case len(found) > 1:
		reply = fmt.Sprintf("%d %ss cancelled.", len(found), k)
	case m.onlyOnce:
		reply = fmt.Sprintf("%s cancelled, for %s only. It stays set for %s.", k.title(), when.Say(m.at, now), kept[0].plan(now))
	}
	undo, err := b.replace(ctx, entriesOf(found), kept)
	return tool.Result{Reply: reply, Undo: undo, Marks: marks(m.entry)}, err
}

// rung returns what is ringing, or else what only just fell silent.
func (b *Book) rung(grace time.Duration) []entry {
	if len(b.ringing) == 0 && b.Now().Sub(b.rangAt) < grace {
		return []entry{b.rang}
	}
	return slices.Clone(b.ringing)
}

// quieten ends the present occurrence of entries that have rung, leaves their later ones, and adds others.
// Undoing it rings nothing again, but lets the words that amend it find what rang.
func (b *Book) quieten(ctx context.Context, rung []entry, added ...entry) (func(context.Context) error, error) {
	undo, err := b.replace(ctx, nil, added)
	for _, e := range rung {
		if err == nil && slices.ContainsFunc(b.ringing, e.is) {
			b.pass(ctx, e, b.Now())
		}
	}
	b.rangAt = time.Time{}
	return func(ctx context.Context) error {
		b.roster.Lock()
		b.rang, b.rangAt = rung[0], b.Now()
		b.roster.Unlock()
		return undo(ctx)
	}, err
}

type snoozeArgs struct {
	Seconds int `json:"seconds,omitempty" jsonschema:"for how long, if the user said"`
}

func (b *Book) snooze(ctx context.Context, a snoozeArgs) (tool.Result, error) {
	seconds := cmp.Or(a.Seconds, usualSnooze)
	if seconds < 1 || seconds > maxSnooze {
		return tool.Result{}, problem.New("A snooze can last up to a day; choose a shorter one.")
	}
	if len(b.ringing) == 0 {
		if result, err := b.SnoozeOther(ctx, seconds); !errors.Is(err, ErrNothingRings) {
			return result, err
		}
	}
	rung, length, now := b.rung(snoozeGrace), time.Duration(seconds)*time.Second, b.Now()
	if len(rung) == 0 {
		return tool.Result{}, ErrNothingRings
	}
	var again []entry
	for _, e := range rung {
		again = append(again, e.once(now.Add(length), now))
	}
	undo, err := b.quieten(ctx, rung, again...)
	return tool.Result{Reply: "Snoozed for " + spoken.SayDuration(length) + ".", Undo: undo}, err
}

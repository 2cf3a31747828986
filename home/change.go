package home

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

const (
	// patience is how long a device has to answer, so that a dead one is reported within 3 seconds.
	patience = 2800 * time.Millisecond
	// SearchTime is how long a player has to find something and start it.
	SearchTime = 15 * time.Second
	// maxNamed is how many devices a reply lists.
	maxNamed = 4
)

// An Undo puts a device back as it was.
type Undo = func(context.Context) error

// A Step changes one device. Its Undo may be nil.
type Step[Ability any] func(ctx context.Context, device Ability, before State) (Undo, error)

// An Order is a change to whichever devices of the kinds an aim means.
type Order struct {
	Aim
	Kinds Kind
	// Subject is what "isn't set up yet" when the home has none of the kinds.
	Subject string
	// Suits, if set, leaves out devices that have the ability but not what is asked of it.
	Suits func(Device) bool
	// Lacking, if set, is the sentence for when no device was named and none is able.
	Lacking string
	// Purpose and Favours, if set, choose among players that the aim leaves open.
	Purpose Purpose
	Favours func(Device) bool
	// Together takes all the players that are then left, if they share a room.
	Together bool
	// Patience, if set, replaces the usual.
	Patience time.Duration
}

// Check is that of a skill whose orders go to devices of these kinds.
func (h *Home) Check(kinds Kind, subject string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) {
		if !h.index().has(kinds) {
			return "", tool.NotSetUp(subject)
		}
		return "has devices", nil
	}
}

// Choose finds the order's devices.
func (h *Home) Choose(order Order) (Found, error) {
	if !h.index().has(order.Kinds) {
		return Found{}, tool.NotSetUp(order.Subject)
	}
	if order.Kinds == Player && order.Aim == (Aim{}) { // What is playing may be in another room, or in none.
		return Found{h.Devices(Player), true}, nil
	}
	found, err := h.Find(order.Aim, order.Kinds)
	if err != nil && order.Target != "" && !h.IsGroup(spoken.Words(order.Target)) {
		if other, _ := h.Find(order.Aim, Any); len(other.Devices) == 1 {
			return found, problem.New("%s is a %s, which can't do that.", other.Devices[0].Name, other.Devices[0].Kind)
		}
	}
	return found, err
}

// Reached is Choose for devices that are about to be used.
func (h *Home) Reached(ctx context.Context, order Order) (Found, error) {
	found, err := h.Choose(order)
	found.Devices = h.reach(ctx, found.Devices)
	return found, err
}

// reach gives the devices with their live drivers. It adds none, since the call has been weighed already.
func (h *Home) reach(ctx context.Context, devices []Device) []Device {
	if h.Reach == nil || devices == nil {
		return devices
	}
	sources, before := make([]string, len(devices)), h.index()
	for i, d := range devices {
		sources[i] = d.Source
	}
	h.Reach(ctx, sources)
	if now := h.index(); now != before || slices.ContainsFunc(devices, isAway) {
		for i, d := range devices {
			if at := slices.IndexFunc(now.entries, func(e *entry) bool { return e.Is(d) }); at >= 0 {
				devices[i] = now.entries[at].Device
			}
		}
	}
	return devices
}

// Able gives the order's devices that have the ability. Of players that the aim leaves open, it keeps the likeliest.
func Able[Ability any](ctx context.Context, h *Home, order Order) (Found, error) {
	found, err := h.Reached(ctx, order)
	if err != nil {
		return found, err
	}
	found.Devices, found.Unsure, err = h.among(ctx, order, found, func(d Device) bool {
		return (is[Ability](d.Driver) || isAway(d)) && (order.Suits == nil || order.Suits(d))
	})
	return found, err
}

// Change runs the step on all of the order's devices at once, or asks which one is meant. Those of a
// group that lack the ability are left alone. done words the reply from those that were changed.
func Change[Ability any](ctx context.Context, h *Home, order Order, step Step[Ability], done func([]Device) string) (tool.Result, error) {
	return ChangeEach(ctx, h, order, func(ctx context.Context, _ Device, driver Ability, before State) (Undo, error) {
		return step(ctx, driver, before)
	}, done)
}

// ChangeEach is Change for a step that must know the device.
func ChangeEach[Ability any](ctx context.Context, h *Home, order Order, step func(context.Context, Device, Ability, State) (Undo, error), done func([]Device) string) (tool.Result, error) {
	found, err := Able[Ability](ctx, h, order)
	able := found.Devices
	switch {
	case err != nil:
		return tool.Result{}, err
	case found.Unsure:
		return tool.Result{Reply: "Which one, " + Names(able, "or") + "?", Expects: []string{"[the one] [in | on] {where:choice} [one | ones | of them]"}}, nil
	}
	undos, worked := make([]Undo, len(able)), make([]bool, len(able))
	trouble := each(ctx, cmp.Or(order.Patience, patience), able, func(ctx context.Context, i int) error {
		before, err := stateOf(ctx, able[i])
		if err == nil {
			undos[i], err = step(ctx, able[i], able[i].Driver.(Ability), before)
		}
		// Undoing a lock would open it with nobody's word, and a scene has no opposite.
		if err != nil || able[i].IsEntry() || able[i].Kind&(Scene|Script) != 0 {
			undos[i] = nil
		}
		if worked[i] = err == nil; errors.Is(err, ErrUnable) && !problem.Known(err) {
			return nil
		}
		return err
	})
	h.Changed()
	var changed []Device
	for i, d := range able {
		if worked[i] {
			changed = append(changed, d)
		}
	}
	switch {
	case changed == nil:
		return tool.Result{}, cmp.Or(trouble, unable(Order{}, able))
	case order.Purpose != 0 && !order.Purpose.isSound():
		h.lastPlayer.Store(&changed[0])
	}
	result := tool.Result{Undo: undoAll(able, undos)}
	switch result.Reply = done(changed); {
	case trouble != nil && AreEntries(changed):
		result.Reply = problem.Sentence(trouble) + " " + result.Reply
	case trouble != nil:
		result.Reply = problem.Sentence(trouble) + " The rest is done."
	}
	return result, nil
}

func unable(order Order, devices []Device) error {
	if order.Lacking != "" && order.Target == "" {
		return problem.New("%s", order.Lacking)
	}
	return problem.New("%s can't do that.", Names(devices, "and"))
}

// stateOf keeps a dead device from using up a search's longer time.
func stateOf(ctx context.Context, d Device) (State, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return d.Driver.State(ctx)
}

// Start is Change for something that begins to play and has a title. Its Undo stops the player.
func Start[Ability any](ctx context.Context, h *Home, order Order, play func(context.Context, Ability) (string, error)) (tool.Result, error) {
	var playing atomic.Pointer[string]
	order.Purpose, order.Patience = ToPlay, SearchTime
	result, err := Change(ctx, h, order, func(ctx context.Context, player Ability, _ State) (undo Undo, err error) {
		title, err := play(ctx, player)
		if err == nil {
			playing.Store(&title)
		}
		if transport, ok := any(player).(Transport); ok {
			undo = func(ctx context.Context) error { return transport.Press(ctx, Stop) }
		}
		return undo, err
	}, func([]Device) string { return "Playing " + *playing.Load() + "." })
	if playing.Load() != nil { // A stranger may have written the title.
		result.Marks = tool.Untrusted
	}
	return result, err
}

// Say is the done of a reply that is known beforehand.
func Say(format string, args ...any) func([]Device) string {
	return func([]Device) string { return fmt.Sprintf(format, args...) }
}

// Names lists the first few devices, telling namesakes apart by room or else by kind.
func Names(devices []Device, conjunction string) string {
	shown := devices
	if len(devices) > maxNamed {
		shown = devices[:maxNamed-1]
	}
	var names []string
	for _, d := range shown {
		namesakes := keep(devices, func(other Device) bool { return strings.EqualFold(other.Name, d.Name) })
		switch {
		case slices.ContainsFunc(namesakes, func(other Device) bool { return other.Kind != d.Kind }):
			names = append(names, "the "+d.Name+" "+d.Kind.String())
		case len(namesakes) > 1:
			names = append(names, d.Name+" in "+cmp.Or(d.Room, "no room"))
		default:
			names = append(names, d.Name)
		}
	}
	return spoken.ListOf(names, len(devices), conjunction)
}

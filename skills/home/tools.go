package home

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"jarvis/agent/tool"
	"jarvis/home"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

func order(aim home.Aim, kinds home.Kind) home.Order {
	return home.Order{Aim: aim, Kinds: kinds, Subject: subject}
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func said(aim home.Aim, otherwise string) string {
	return strconv.Quote(either(aim.Target == "", otherwise, aim.Target)) + either(aim.Where == "", "", " ("+aim.Where+")") +
		either(aim.Except == "", "", ", leaving out "+aim.Except)
}

type powerArgs struct {
	home.Aim
	On bool `json:"on"`
}

func (a powerArgs) ReadBack() string {
	return "turn " + either(a.On, "on ", "off ") + said(a.Aim, "device")
}

func (t tools) power(ctx context.Context, a powerArgs) (tool.Result, error) {
	o := order(a.Aim, switchable)
	if !a.On && t.isThisComputer(o) {
		return tool.Result{}, problem.New("I never shut down or restart this computer; use its own menu for that.")
	}
	if a.On {
		o.Kinds = t.toTurnOn(a.Aim)
		o.Suits = func(d home.Device) bool {
			return !d.IsBuiltIn() || a.Target != "" && !t.IsGroup(spoken.Words(a.Target))
		}
	} else if _, err := t.Choose(o); errors.Is(err, tool.ErrNotSetUp) && t.hasPlayerOn(ctx, a.Aim) {
		o.Kinds = home.Player
	}
	return home.Change(ctx, t.Home, o, func(ctx context.Context, d home.Switcher, before home.State) (home.Undo, error) {
		if before.On == a.On {
			return nil, d.SetPower(ctx, a.On)
		}
		return func(ctx context.Context) error { return d.SetPower(ctx, before.On) }, d.SetPower(ctx, a.On)
	}, func(changed []home.Device) string {
		if slices.ContainsFunc(changed, func(d home.Device) bool { return d.Kind&home.Robots == 0 }) {
			return namingEntries("Turned " + either(a.On, "on", "off"))(changed)
		}
		return saying(changed, either(a.On, "starting", "going home"))
	})
}

// isThisComputer is false where a plug has the same name.
func (t tools) isThisComputer(o home.Order) bool {
	found, err := t.Find(o.Aim, o.Kinds)
	return err == nil && !t.IsGroup(spoken.Words(o.Target)) && len(found.Devices) == 1 && found.Devices[0].IsBuiltIn() && found.Devices[0].ID == "computer"
}

func namingEntries(done string) func([]home.Device) string {
	return func(changed []home.Device) string {
		if !home.AreEntries(changed) {
			return done + "."
		}
		return done + " " + home.Names(changed, "and") + "."
	}
}

// hasPlayerOn lets "turn off everything" reach the radio in a home that has nothing else.
func (t tools) hasPlayerOn(ctx context.Context, aim home.Aim) bool {
	found, _ := t.Find(aim, home.Player) // A failure finds none.
	players := slices.DeleteFunc(found.Devices, func(d home.Device) bool { _, switches := d.Driver.(home.Switcher); return !switches })
	return slices.ContainsFunc(home.Glance(ctx, players), func(s *home.State) bool { return s != nil && s.On })
}

type lightArgs struct {
	home.Aim
	Brightness *int   `json:"brightness,omitempty" jsonschema:"0 to 100"`
	Step       int    `json:"step,omitempty" jsonschema:"points brighter; negative for dimmer"`
	Color      string `json:"color,omitempty" jsonschema:"a colour's name, or a white such as warm white or 2700K"`
}

func (t tools) light(ctx context.Context, a lightArgs) (tool.Result, error) {
	level, lights := home.Level{To: a.Brightness, Step: a.Step}, order(a.Aim, home.Light)
	color, isColor := home.ParseColor(spoken.Words(a.Color))
	switch err := level.Check(); {
	case err != nil:
		return tool.Result{}, err
	case a.Color != "" && !isColor:
		return tool.Result{}, problem.New("I don't know that colour; try one such as blue, warm white or 2700 kelvin.")
	case isColor:
		return home.Change(ctx, t.Home, lights, func(ctx context.Context, d home.Tinter, before home.State) (home.Undo, error) {
			err := d.SetColor(ctx, color)
			if dimmer, dims := d.(home.Dimmer); err == nil && dims && level.Given() {
				err = dimmer.SetBrightness(ctx, brightness(level, before))
			}
			return func(ctx context.Context) error {
				if err := d.SetColor(ctx, before.Color); err != nil {
					return err
				}
				return relight(ctx, d, before)
			}, err
		}, home.Say("Colour set."))
	case level.Given():
		return home.Change(ctx, t.Home, lights, func(ctx context.Context, d home.Dimmer, before home.State) (home.Undo, error) {
			return func(ctx context.Context) error { return relight(ctx, d, before) }, d.SetBrightness(ctx, brightness(level, before))
		}, home.Say("Brightness set."))
	}
	if _, err := t.Choose(lights); err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Reply: "Which colour?", Expects: []string{"[make (it | them) | to] {color:color}"}}, nil
}

// brightness never dims a light to off, nor one that is off to on.
func brightness(level home.Level, before home.State) int {
	if !before.On || level.To != nil {
		return level.From(0)
	}
	return max(level.From(before.Brightness), 1)
}

// relight also restores the brightness of a light that was off, which it will next come on with.
func relight(ctx context.Context, light any, before home.State) error {
	if d, ok := light.(home.Dimmer); ok {
		if err := d.SetBrightness(ctx, before.Brightness); err != nil && !errors.Is(err, home.ErrUnable) {
			return err
		}
	}
	if d, ok := light.(home.Switcher); ok && !before.On {
		return d.SetPower(ctx, false)
	}
	return nil
}

type coverArgs struct {
	home.Aim
	Position int `json:"position" jsonschema:"0 is closed, 100 is wide open"`
}

func (a coverArgs) ReadBack() string {
	if a.Position == 100 {
		return "open " + said(a.Aim, "cover")
	}
	return fmt.Sprintf("open %s to %d percent", said(a.Aim, "cover"), a.Position)
}

func (t tools) cover(ctx context.Context, a coverArgs) (tool.Result, error) {
	if err := (home.Level{To: &a.Position}).Check(); err != nil {
		return tool.Result{}, err
	}
	done := cmp.Or(map[int]string{0: "Closing", 100: "Opening"}[a.Position], "Moving")
	return home.Change(ctx, t.Home, order(a.Aim, home.Covers), func(ctx context.Context, d home.Opener, before home.State) (home.Undo, error) {
		return func(ctx context.Context) error { return d.SetPosition(ctx, before.Position) }, d.SetPosition(ctx, a.Position)
	}, namingEntries(done))
}

type lockArgs struct {
	home.Aim
	Locked bool `json:"locked"`
}

func (a lockArgs) ReadBack() string {
	return either(a.Locked, "lock ", "unlock ") + said(a.Aim, "door")
}

func (t tools) lock(ctx context.Context, a lockArgs) (tool.Result, error) {
	var moved atomic.Bool
	return home.Change(ctx, t.Home, order(a.Aim, home.Lock), func(ctx context.Context, d home.Locker, before home.State) (home.Undo, error) {
		if before.Locked != a.Locked || before.Reading != "" {
			moved.Store(true)
		}
		return nil, d.SetLocked(ctx, a.Locked)
	}, func(locks []home.Device) string {
		return saying(locks, either(moved.Load(), "now ", "already ")+either(a.Locked, "locked", "unlocked"))
	})
}

type climateArgs struct {
	home.Aim
	Temperature *float64 `json:"temperature,omitempty" jsonschema:"in the thermostat's own unit"`
	Step        float64  `json:"step,omitempty" jsonschema:"degrees warmer; negative for cooler"`
}

func (t tools) climate(ctx context.Context, a climateArgs) (tool.Result, error) {
	if (a.Temperature == nil) == (a.Step == 0) {
		return tool.Result{}, problem.New("Give either a temperature or a step.")
	}
	var reached atomic.Pointer[float64]
	return home.Change(ctx, t.Home, order(a.Aim, home.Thermostat), func(ctx context.Context, d home.Regulator, before home.State) (home.Undo, error) {
		wanted := before.Setpoint + a.Step
		if a.Temperature != nil {
			wanted = *a.Temperature
		} else if before.Setpoint == 0 {
			return nil, problem.New("It isn't set to one temperature just now; tell me which you want.")
		}
		reached.Store(&wanted)
		return func(ctx context.Context) error { return d.SetTemperature(ctx, before.Setpoint) }, d.SetTemperature(ctx, wanted)
	}, func(changed []home.Device) string {
		if a.Step == 0 || len(changed) > 1 {
			return "Temperature set."
		}
		return fmt.Sprintf("Temperature set to %.4g degrees.", *reached.Load())
	})
}

type fanArgs struct {
	home.Aim
	Speed *int `json:"speed,omitempty" jsonschema:"0 to 100"`
	Step  int  `json:"step,omitempty" jsonschema:"points faster; negative for slower"`
}

func (t tools) fan(ctx context.Context, a fanArgs) (tool.Result, error) {
	level := home.Level{To: a.Speed, Step: a.Step}
	if err := level.Check(); err != nil {
		return tool.Result{}, err
	}
	if !level.Given() {
		return tool.Result{}, problem.New("Give either a speed or a step.")
	}
	return home.Change(ctx, t.Home, order(a.Aim, home.Fan), func(ctx context.Context, d home.Blower, before home.State) (home.Undo, error) {
		if !before.On {
			before.Speed = 0
		}
		return func(ctx context.Context) error { return d.SetSpeed(ctx, before.Speed) }, d.SetSpeed(ctx, level.From(before.Speed))
	}, home.Say("Speed set."))
}

type cleanArgs struct {
	home.Aim
	Room string `json:"room,omitempty" jsonschema:"the room or floor to clean; leave out for the whole home"`
}

func (t tools) clean(ctx context.Context, a cleanArgs) (tool.Result, error) {
	vacuum := order(a.Aim, home.Vacuum)
	if _, err := t.Choose(vacuum); err != nil {
		return tool.Result{}, err
	}
	rooms, known := t.Rooms(a.Room)
	if !known && strings.TrimSpace(a.Room) != "" {
		return tool.Result{Reply: "Which room?", Expects: []string{"[in] {room:place}"}}, nil
	}
	return home.Change(ctx, t.Home, vacuum, func(ctx context.Context, d home.Cleaner, before home.State) (home.Undo, error) {
		undo := func(ctx context.Context) error { return d.SetPower(ctx, before.On) }
		if rooms == nil {
			return undo, d.SetPower(ctx, true)
		}
		return undo, d.Clean(ctx, rooms)
	}, home.Say("Cleaning."))
}

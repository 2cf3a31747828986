// Package home is the skill that switches, sets and reads the home's devices.
package home

import (
	"embed"
	"slices"
	"strings"

	"jarvis/agent/tool"
	"jarvis/home"
)

const (
	subject = "Your home"
	// switchable is all that may be turned on or off by name.
	switchable = home.Everything | home.Thermostat | home.Robots | home.Scene | home.Script
)

//go:embed *.toml
var phrasings embed.FS

type tools struct{ *home.Home }

// New declares the tools.
func New(h *home.Home) tool.Skill {
	t := tools{h}
	power := tool.New("home_power", tool.Act, "Turn a device, room or group on or off; run a scene; start or dock a robot.", t.power)
	power.Weigh = t.weigh(t.toTurnOn, func(args tool.Args) bool { return args["on"] == true })
	cover := tool.New("cover_set", tool.Act, "Open or close a blind, curtain, window, door, gate, garage or valve.", t.cover)
	cover.Weigh = t.weigh(only(home.Covers), func(args tool.Args) bool { return !isZero(args["position"]) })
	light := tool.New("light_set", tool.Act, "Set the brightness or colour of lights.", t.light)
	fan := tool.New("fan_set", tool.Act, "Set a fan's speed.", t.fan)
	always := func(tool.Args) bool { return true }
	light.Weigh, fan.Weigh = t.weigh(only(home.Light), always), t.weigh(only(home.Fan), always)
	lock := tool.New("lock_set", tool.Act, "Lock or unlock a door.", t.lock)
	lock.Weigh = func(args tool.Args) (tool.Effect, bool) {
		if found, _ := h.Find(aimOf(args), home.Lock); args["locked"] == true || found.Unsure {
			return tool.Act, false
		}
		return tool.Confirm, true
	}
	power.Vet, cover.Vet, lock.Vet = t.vet(t.toTurnOn), t.vet(only(home.Covers)), t.vet(only(home.Lock))
	return tool.Skill{
		Name: "home", Does: "run your home", Many: h.Many, Lacks: h.Lacks, Names: h.Words, Check: h.Check(home.Any, "Your home"),
		Tools: []tool.Tool{
			power, light, cover, lock, fan,
			tool.New("home_state", tool.Read, "Say the state of devices, a sensor's reading, the temperature indoors, or who is home.", t.state),
			tool.New("climate_set", tool.Act, "Set a thermostat.", t.climate),
			tool.New("vacuum_clean", tool.Act, "Send the robot vacuum to clean a room, a floor or the whole home.", t.clean),
		},
		Phrasings: phrasings,
		Slots:     slots(h),
		Openings:  []string{"Your home isn't set up yet.", "Turned on.", "Turned off.", "Brightness set.", "Colour set."},
	}
}

// weigh makes a call that opens a way in need a hand, and one that runs a script a word.
func (t tools) weigh(kindsFor func(home.Aim) home.Kind, opens func(tool.Args) bool) func(tool.Args) (tool.Effect, bool) {
	return func(args tool.Args) (tool.Effect, bool) {
		aim := aimOf(args)
		kinds := kindsFor(aim)
		found, err := t.Find(aim, kinds)
		switch {
		case !opens(args), found.Unsure: // A question changes nothing, and its answer is weighed anew.
			return tool.Act, false
		case slices.ContainsFunc(found.Devices, home.Device.IsEntry), err != nil && kinds&(home.Plug|home.Door) != 0 && home.NamesEntry(aim.Target):
			return tool.Confirm, true
		case slices.ContainsFunc(found.Devices, func(d home.Device) bool { return d.Kind == home.Script }):
			return tool.Confirm, false
		}
		return tool.Act, false
	}
}

func (t tools) vet(kindsFor func(home.Aim) home.Kind) func(tool.Args) error {
	return func(args tool.Args) error {
		aim := aimOf(args)
		_, err := t.Choose(order(aim, kindsFor(aim)))
		return err
	}
}

func only(kinds home.Kind) func(home.Aim) home.Kind { return func(home.Aim) home.Kind { return kinds } }

// toTurnOn keeps "turn on the kitchen" to its lights, and away from its kettle.
func (t tools) toTurnOn(aim home.Aim) home.Kind {
	if rooms, isPlace := t.Rooms(aim.Target); isPlace && rooms != nil && !strings.Contains(aim.Target, "everything") {
		if _, err := t.Find(aim, home.Light); err == nil {
			return home.Light
		}
	}
	return switchable
}

func aimOf(args tool.Args) home.Aim {
	target, _ := args["target"].(string)
	where, _ := args["where"].(string)
	except, _ := args["except"].(string)
	return home.Aim{Target: target, Where: where, Except: except}
}

// isZero takes a number as a slot, a phrasing or JSON gives it.
func isZero(number any) bool { return number == 0 || number == int64(0) || number == 0.0 }

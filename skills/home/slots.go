package home

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/home"
	"jarvis/internal/spoken"
)

var (
	conditions = spoken.SetOf("on off open opened closed shut locked unlocked running playing occupied clear active triggered detected wet dry")
	placing    = spoken.SetOf("in on throughout upstairs downstairs outside here everywhere except but apart")
	tooPlain   = spoken.SetOf("light house home flat room everything here")
	outdoors   = spoken.SetOf("outside outdoor outdoors area")
	gauges     = spoken.SetOf("humidity battery pressure moisture co illuminance consumption")
)

func slots(h *home.Home) map[string]tool.Slot {
	of := func(kinds home.Kind) tool.Slot { return h.Slot(home.Want{Kinds: kinds}) }
	group := func(slot tool.Slot) tool.Slot {
		return func(words []string, now time.Time) (any, bool) {
			target, ok := slot(words, now)
			return target, ok && h.IsGroup(spoken.Words(target.(string)))
		}
	}
	thing := h.Slot(home.Want{Kinds: switchable, Places: true})
	named := h.Slot(home.Want{Kinds: switchable, Places: true, Strangers: true})
	place, device := h.Slot(home.Want{Places: true}), of(home.Any&^home.Person)
	sensor := of(home.Sensor)
	heated := h.Slot(home.Want{Kinds: home.Thermostat | home.Sensor, Places: true})
	lit := h.Slot(home.Want{Kinds: home.Light, Places: true})
	lock := of(home.Lock | home.Door)
	excepting := func(words []string, now time.Time) (any, bool) {
		if !home.HasException(words) {
			return nil, false
		}
		return named(words, now)
	}
	on, off := spoken.SetOf("on"), spoken.SetOf("off out")
	return h.Slots(map[string]tool.Slot{
		// A thing is known for a device or a place, and a named one need not be.
		"thing": thing, "named": named, "group": group(named), "thing_group": group(thing),
		"thing_on": around(on, thing), "thing_off": around(off, thing),
		"group_on": group(around(on, thing)), "group_off": group(around(off, thing)),
		"device": device, "device_is": around(conditions, device),
		"light": of(home.Light), "lit": lit,
		"lit_or_named": h.Slot(home.Want{Kinds: home.Light, Places: true, Strangers: true}),
		"fan":          of(home.Fan), "cover": of(home.Covers), "blind": of(home.Blind | home.Window), "thermostat": of(home.Thermostat),
		"lock": h.Slot(home.Want{Kinds: home.Lock | home.Door, Places: true}), "person": of(home.Person),
		"machine": of(home.Plug | home.Fan | home.Robots), "scene": of(home.Scene | home.Script),
		"speaker": of(home.Player), "vacuum": of(home.Vacuum), "robot": of(home.Robots), "pet_name": h.Slot(home.Want{Kinds: home.Robots, Strangers: true}),
		"someone": h.Slot(home.Want{Kinds: home.Person, Strangers: true}),
		// spot is lit for phrasings with no verb, where "light blue" and "house red" are no commands.
		"spot": func(words []string, now time.Time) (any, bool) {
			target, ok := lit(words, now)
			return target, ok && !tooPlain[target.(string)]
		},
		// latch is a door that has a lock and no motor, so that to open it is to unlock it.
		"latch": func(words []string, now time.Time) (any, bool) {
			target, ok := lock(words, now)
			if !ok {
				return nil, false
			}
			aim := home.Aim{Target: target.(string)}
			_, noLock := h.Find(aim, home.Lock)
			_, noMotor := h.Find(aim, home.Covers)
			return target, noLock == nil && noMotor != nil
		},
		// A list of exceptions may outgrow one slot, and its end must not pass for another command.
		"excepting": excepting, "excepting_off": around(off, excepting),
		"and_more": func(words []string, now time.Time) (any, bool) {
			if len(words) < 2 || words[0] != "and" {
				return nil, false
			}
			list, ok := named(slices.Concat([]string{"everything", "except"}, words[1:]), now)
			return strings.TrimPrefix(fmt.Sprint(list), "everything except "), ok
		},
		// lights_in is a place whose lights are meant.
		"lights_in": func(words []string, now time.Time) (any, bool) {
			name, ok := place(words, now)
			return fmt.Sprint("lights in ", name), ok
		},
		// heated leaves the outdoors to the weather.
		"heated": func(words []string, now time.Time) (any, bool) {
			target, ok := heated(words, now)
			return target, ok && !slices.ContainsFunc(words, func(word string) bool { return outdoors[word] })
		},
		// gauge is a sensor, or what one measures in a place: "outdoor humidity".
		"gauge": func(words []string, now time.Time) (any, bool) {
			if last := len(words) - 1; last > 0 && gauges[words[last]] {
				if name, ok := place(words[:last], now); ok {
					return fmt.Sprint(name, " ", words[last]), true
				}
			}
			target, ok := sensor(words, now)
			return target, ok && target != "temperature" && target != "humidity"
		},
		"color": func(words []string, _ time.Time) (any, bool) {
			color, ok := home.ParseColor(words)
			if _, isNumber := spoken.Number(words[:1]); isNumber {
				return fmt.Sprintf("%dK", color.Kelvin), ok
			}
			return strings.Join(words, " "), ok
		},
		"degrees": degrees(1), "cooler": degrees(-1),
	})
}

func degrees(sign float64) tool.Slot {
	return func(words []string, _ time.Time) (any, bool) {
		value, ok := spoken.Number(words)
		return sign * value, ok && value <= 120
	}
}

// around reads a target that has a word in its middle: "the lights off in the kitchen".
func around(middle spoken.Set, target tool.Slot) tool.Slot {
	return func(words []string, now time.Time) (any, bool) {
		for i := 1; i < len(words)-1; i++ {
			if middle[words[i]] && placing[words[i+1]] {
				return target(slices.Concat(words[:i], words[i+1:]), now)
			}
		}
		return nil, false
	}
}

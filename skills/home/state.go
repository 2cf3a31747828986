package home

import (
	"context"
	"fmt"
	"strings"

	"jarvis/agent/tool"
	"jarvis/home"
	"jarvis/internal/problem"
)

type stateArgs struct {
	home.Aim
	Measure string `json:"measure,omitempty" jsonschema:"temperature, brightness, input, open or locked, if the user asked about just that"`
}

// measured gives the kinds that have each measure.
var measured = map[string]home.Kind{
	"": home.Any, "temperature": home.Thermostat | home.Sensor, "brightness": home.Light, "input": home.Player, "locked": home.Lock,
	"open": home.Covers | home.Lock,
}

// state tells of every device that the target may mean, which is quicker than asking which.
func (t tools) state(ctx context.Context, a stateArgs) (result tool.Result, err error) {
	kinds, known := measured[a.Measure]
	if !known {
		return result, problem.New("The measure can be temperature, brightness, input, open or locked; leave it out for anything else.")
	}
	found, err := t.Reached(ctx, order(a.Aim, kinds))
	if err != nil {
		return result, err
	}
	states, trouble := home.States(ctx, found.Devices)
	var conditions, sentences []string
	sharing := map[string][]home.Device{}
	for i, state := range states {
		device := found.Devices[i]
		if state == nil || a.Measure == "temperature" && state.Temperature == nil {
			continue
		}
		is := condition(device.Kind, *state, a.Measure)
		if sharing[is] = append(sharing[is], device); len(sharing[is]) == 1 {
			conditions = append(conditions, is)
		}
		if device.Kind == home.Person {
			result.Marks = tool.Private
		}
	}
	for _, is := range conditions {
		if is != "off" {
			sentences = append(sentences, saying(sharing[is], is))
		}
	}
	if off := sharing["off"]; len(off) > 2 && sentences != nil && trouble == nil {
		sentences = append(sentences, "The rest are off.")
	} else if len(off) > 2 && trouble == nil {
		sentences = append(sentences, "They are all off.")
	} else if off != nil {
		sentences = append(sentences, saying(off, "off"))
	}
	switch {
	case sentences == nil && trouble != nil:
		return result, trouble
	case sentences == nil:
		return result, problem.New("Nothing there measures the temperature; try another room.")
	case trouble != nil:
		sentences = append(sentences, problem.Sentence(trouble))
	}
	result.Reply = strings.Join(sentences, " ")
	return result, nil
}

func saying(devices []home.Device, condition string) string {
	return home.Names(devices, "and") + either(len(devices) == 1, " is ", " are ") + condition + "."
}

func condition(kind home.Kind, s home.State, measure string) string {
	switch {
	case kind == home.Thermostat && s.Temperature != nil && s.Setpoint != 0 && measure == "":
		return fmt.Sprintf("%s, at %g degrees and set to %g", either(s.On, "on", "off"), *s.Temperature, s.Setpoint)
	case s.Temperature != nil && (measure != "" || s.Reading == ""):
		return fmt.Sprintf("at %g degrees", *s.Temperature)
	case s.Reading != "":
		return s.Reading
	case kind == home.Lock:
		return either(s.Locked, "locked", "unlocked")
	case kind&home.Covers != 0 && s.Position%100 != 0:
		return fmt.Sprintf("%d percent open", s.Position)
	case kind&home.Covers != 0:
		return either(s.Position > 0, "open", "closed")
	case measure == "brightness" && s.On:
		return fmt.Sprintf("at %d percent", s.Brightness)
	case measure == "input" && s.On && s.Selected[home.Inputs] != "":
		return "set to " + s.Selected[home.Inputs]
	case s.Playing:
		return "playing"
	}
	return either(s.On, "on", "off")
}

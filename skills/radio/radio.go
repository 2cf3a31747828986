// Package radio is the skill that plays a radio station on one of the home's players.
package radio

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"slices"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/home"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

//go:embed *.toml
var phrasings embed.FS

type args struct {
	home.Aim
	Station string `json:"station,omitempty" jsonschema:"its name, frequency or genre; leave out for the last one"`
}

// New declares the tool.
func New(h *home.Home) tool.Skill {
	play := func(ctx context.Context, a args) (tool.Result, error) {
		order := home.Order{Aim: a.Aim, Kinds: home.Player, Subject: "The radio"}
		found, err := h.Choose(order)
		if !errors.Is(err, tool.ErrNotSetUp) && !slices.ContainsFunc(found.Devices, isTuner) {
			if rooms, _ := h.Rooms(cmp.Or(a.Where, a.Target)); !slices.Contains(rooms, h.Here()) {
				return tool.Result{}, problem.New("I play the radio only on this computer; leave out the place, or tell me which room I am in.")
			}
			order.Aim = home.Aim{}
		}
		result, err := home.Start(ctx, h, order, func(ctx context.Context, player home.Tuner) (string, error) {
			return player.Tune(ctx, a.Station)
		})
		if errors.Is(err, home.ErrNoStation) {
			return tool.Result{Reply: "Which station, or what kind of music?", Expects: []string{"[play] [the | some] {station:name}"}}, nil
		}
		return result, err
	}
	return tool.Skill{
		Name: "radio", Does: "play the radio", Check: h.Check(home.Player, "The radio"),
		Tools:     []tool.Tool{tool.New("radio_play", tool.Act, "Play a radio station.", play)},
		Phrasings: phrasings,
		Slots:     h.Slots(map[string]tool.Slot{"name": name, "station": station}),
		Openings:  []string{"The radio isn't set up yet."},
	}
}

func isTuner(d home.Device) bool { _, tunes := d.Driver.(home.Tuner); return tunes }

// Stopper makes a plain "stop" end the radio, while that is all there is to hear. stopTool is what the word means otherwise.
func Stopper(stopTool string, playsAlone func() bool) func(tool.Sentence) []tool.Call {
	return func(s tool.Sentence) []tool.Call {
		isPlain := !slices.ContainsFunc(s.Words, func(word string) bool { return !stopping[word] })
		if !isPlain || len(s.Calls) != 1 || s.Calls[0].Tool != stopTool || !playsAlone() {
			return nil
		}
		return []tool.Call{{Tool: "media_control", Args: tool.Args{"action": string(home.Stop), "target": "radio"}}}
	}
}

var (
	stopping   = spoken.SetOf("stop turn switch shut it that off")
	marks      = spoken.SetOf("radio fm npr bbc sirius iheartradio pandora")
	notInNames = spoken.SetOf("the my a some this that off on to timer alarm news headlines mute max volume song episode podcast")
)

// name is any short name, for phrasings that say it is a station's.
func name(words []string, _ time.Time) (any, bool) {
	return strings.Join(words, " "), len(words) <= 8 && home.IsTitle(words) && !slices.ContainsFunc(words, func(word string) bool { return notInNames[word] })
}

// station is a name that shows itself to be one: "Radio Nova", "ninety nine point five".
func station(words []string, now time.Time) (any, bool) {
	text, ok := name(words, now)
	last := words[len(words)-1]
	_, endsInNumber := spoken.Number([]string{last})
	isFrequency := endsInNumber && (strings.Contains(last, ".") || len(words) > 2 && words[len(words)-2] == "point")
	return text, ok && (isFrequency || slices.ContainsFunc(words, func(word string) bool { return marks[word] }))
}

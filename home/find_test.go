package home

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

func sample() *Home {
	h := &Home{}
	h.Set("test", Layout{
		Rooms: []Room{{"Bedroom", "Upstairs", nil}, {"Master Bedroom", "Upstairs", nil}, {"Living Room", "1st Floor", []string{"Lounge"}}},
		Devices: []Device{
			{Name: "Bedside Lamp", Kind: Light, Room: "Bedroom"}, {Name: "Ceiling", Kind: Light, Room: "Bedroom"},
			{Name: "Chandelier", Kind: Light, Room: "Master Bedroom"}, {Name: "Lamp 2", Kind: Light, Room: "Living Room"},
			{Name: "Tim's Fan", Kind: Fan, Room: "Bedroom"}, {Name: "LG OLED", Aliases: []string{"Big Screen"}, Kind: Player, Room: "Living Room"},
			{Name: "Salt and Pepper", Kind: Plug}, {Name: "Nightstand", Kind: Plug}, {Name: "Café", Kind: Plug},
			{Name: "Heating", Kind: Thermostat, Room: "Living Room"},
		},
	})
	return h
}

func names(found Found) string {
	var names []string
	for _, d := range found.Devices {
		names = append(names, d.Name)
	}
	return strings.Join(names, ", ")
}

func TestFind(t *testing.T) {
	h := sample()
	for target, want := range map[string]string{
		"the bedroom lights": "Bedside Lamp, Ceiling", "bed room lamp": "Bedside Lamp", "master bedroom light": "Chandelier",
		"lights upstairs": "Bedside Lamp, Ceiling, Chandelier", "lamp two": "Lamp 2", "lights on the first floor": "Lamp 2",
		"lounge": "Lamp 2, LG OLED", "big screen": "LG OLED", "television": "LG OLED", "all the fans": "Tim's Fan", "tims fan": "Tim's Fan",
		"lights all over the house": "Bedside Lamp, Ceiling, Chandelier, Lamp 2", "lights except upstairs": "Lamp 2",
		"salt and pepper": "Salt and Pepper", "night stand": "Nightstand", "CAFÉ": "Café",
		"shandelier": "Chandelier", "chandeleer": "Chandelier", "bedside lamb": "Bedside Lamp", "bedroom lite": "Bedside Lamp, Ceiling",
		"shandy leer": "", "chand ella": "", "chandel ear": "Chandelier",
		"tom's fan": "", "bathroom lights": "", "lamp 3": "", "freezer": "", "lights except the freezer": "", "in the": "",
	} {
		if found, err := h.Find(Aim{Target: target}, Any); names(found) != want || found.Unsure || (err == nil) != (want != "") {
			t.Errorf("%q gave %q, unsure %v, %v; want %q", target, names(found), found.Unsure, err, want)
		}
	}
}

func TestEntries(t *testing.T) {
	for name, want := range map[string]bool{"Garage": true, "Gate Switch": true, "Door Opener": true, "Garage Freezer": false, "Door Lamp": false} {
		if (Device{Name: name, Kind: Plug}).IsEntry() != want {
			t.Errorf("%s should be a way in: %v", name, want)
		}
	}
}

func TestDevicesComeAndGoDuringLookups(t *testing.T) {
	h := sample()
	var changes sync.WaitGroup
	changes.Go(func() {
		for i := range 50 {
			h.Set("bridge", Layout{Devices: []Device{{Name: fmt.Sprint("Spot ", i), Kind: Light}}})
		}
	})
	for range 50 {
		if _, err := h.Find(Aim{Target: "chandelier"}, Light); err != nil {
			t.Error(err)
		}
	}
	changes.Wait()
	if found, _ := h.Find(Aim{Target: "spot"}, Light); names(found) != "Spot 49" {
		t.Errorf("found %q", names(found))
	}
}

func TestAnExceptionIsAlwaysSpared(t *testing.T) {
	h := sample()
	word := rapid.SampledFrom(spoken.Words("the all of in on over and except but for here room house everything lights lamp two bedroom upstairs fan ceiling é"))
	slot := h.Slot(Want{Any, true, true})
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 6).Draw(t, "words")
		spared := rapid.SampledFrom(h.index().entries).Draw(t, "spared").Name
		target := strings.Join(words, " ")
		if read, ok := slot(words, time.Time{}); ok {
			target = read.(string)
		}
		found, _ := h.Find(Aim{Target: target, Except: spared}, Any)
		if slices.ContainsFunc(found.Devices, func(d Device) bool { return d.Name == spared }) {
			t.Fatalf("%q except %q gave %s", target, spared, names(found))
		}
	})
}

func FuzzAnAimFindsDevicesOrSaysWhyNot(f *testing.F) {
	f.Add("all the lights in the bedroom and the lounge", "", "the lamp")
	f.Add("lamp", "upstairs", "")
	f.Add("everything but the 1st floor", "here", "'s")
	h := sample()
	f.Fuzz(func(t *testing.T, target, where, except string) {
		found, err := h.Find(Aim{target, where, except}, Light|Player)
		if (err == nil) == (found.Devices == nil) || err != nil && !problem.Known(err) {
			t.Fatalf("found %v, with %v", found, err)
		}
		for i, d := range found.Devices {
			if d.Kind&(Light|Player) == 0 || slices.IndexFunc(found.Devices, d.Is) != i {
				t.Fatalf("%s is of another kind, or there twice", d.Name)
			}
		}
		if words := spoken.Words(target); len(words) > 0 {
			for name, slot := range h.Slots(map[string]tool.Slot{"any": h.Slot(Want{Any, true, true})}) {
				if value, ok := slot(words, time.Time{}); ok && value == nil {
					t.Fatalf("the slot %s took the words, and gave nothing", name)
				}
			}
			if color, ok := ParseColor(words); ok && (color.RGB>>24 != 0 || color.Kelvin > 10000) {
				t.Fatalf("the colour is %+v", color)
			}
		}
	})
}

func TestASlowDeviceAloneGetsLonger(t *testing.T) {
	devices := []Device{{Name: "Lamp"}, {Name: "Lock", Slow: true}}
	err := each(t.Context(), 0, devices, func(ctx context.Context, _ int) error { return ctx.Err() })
	if !strings.HasPrefix(problem.Sentence(err), "That failed for Lamp.") {
		t.Errorf("got %v", err)
	}
}

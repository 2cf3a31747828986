package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"jarvis/agent/tool"
	"jarvis/app"
	"jarvis/home/gear"
	"jarvis/internal/testbed"
	"jarvis/skills/assistant"
	"jarvis/voice/models"
)

// moveIn opens JARVIS in the simulated home, with every unit connected.
func moveIn(t testing.TB) (*house, *app.App) {
	folder := t.TempDir()
	testbed.UseBuiltLibraries()
	t.Setenv("PULSE_SERVER", testbed.SoundServer(t, "speakers"))
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", testbed.SessionBus(t))
	h, err := furnish(t.Context(), folder)
	testbed.Must(t, err)
	a, err := app.Open(t.Context(), app.Home(folder), models.FromEnvironment(), time.Now, h.standIns...)
	testbed.Must(t, err)
	t.Cleanup(func() { testbed.Must(t, a.Close()) })
	for _, skill := range a.Brain.Dispatcher.Skills() {
		if skill.Name == "radio" || skill.Name == "devices" {
			testbed.Must(t, skill.Start(t.Context()))
		}
	}
	testbed.Await(t, "all units", func() bool {
		units, err := a.Gear.Check(t.Context())
		for _, unit := range units {
			if !unit.Up {
				return false
			}
		}
		return err == nil
	})
	return h, a
}

// say carries out a direct command, which must work and have the words in its reply.
func say(t testing.TB, a *app.App, text, reply string) {
	t.Helper()
	outcomes, approval := a.Brain.Dispatcher.Dispatch(t.Context(), tool.Caller{Origin: tool.Typed}, a.Brain.Resolve(text, true).Calls...)
	if len(outcomes) != 1 || approval != nil || !outcomes[0].Call.OK || !strings.Contains(outcomes[0].Reply, reply) || strings.Contains(outcomes[0].Reply, "fail") {
		t.Fatalf("%q gave %+v, want %q", text, outcomes, reply)
	}
}

func TestTheSimulatedHomeObeysWithNoModel(t *testing.T) {
	h, a := moveIn(t)
	lamp := func(name string) (on bool, brightness, x float64) {
		for _, light := range h.bridge.State().Lights {
			if light.Name == name {
				return light.On, light.Brightness, light.X
			}
		}
		return false, 0, 0
	}
	for _, c := range []struct {
		text, reply string
		holds       func() bool
	}{
		{"Turn the lights blue in the living room", "Colour set.", func() bool { on, _, x := lamp("Floor lamp"); return on && x < 0.2 }},
		{"turn on the desk lamp", "Turned on.", func() bool { on, _, _ := lamp("Desk lamp"); return on }},
		{"turn off lights in the Office", "Turned off.", func() bool { on, _, _ := lamp("Desk lamp"); return !on }},
		{"set the bedroom to relax", "Turned on.", nil},
		{"activate Mood Lighting", "Turned on.", nil},
		{"set Bed Light brightness to 50 percent", "Brightness set.", func() bool { return h.assistant.Entity("light.bed_light").State == "on" }},
		{"lock the Front Door", " locked.", nil},
		{"is the Front Door locked", "Front Door is locked.", nil},
		{"what is the Outdoor Humidity", "Outdoor Humidity is 54%.", nil},
		{"what's the temperature", "20.5 degrees", nil},
		{"Switch Denon to PC", "Switched to PC.", func() bool { return h.receiver.State().Input == "GAME" }},
		{"Denon preset 2", "Switched to Quick Select 2.", nil},
		{"system status", "percent busy", nil},
		{"browse Plex", "I found ", nil},
		{"headphones mode", "Switched to Headphones.", func() bool { return h.receiver.State().Input == "AUX1" }},
		{"open Netflix on the TV", "Switched to Netflix.", func() bool { return strings.Contains(h.tv.State().App, "netflix") }},
		{"switch to the Shield", "Switched to Shield.", func() bool {
			return h.receiver.State().Input == "MPLAY" && strings.Contains(h.tv.State().App, "hdmi1")
		}},
		{"open Netflix on the TV", "Switched to Netflix.", nil},
		{"Switch Denon to PC", "Switched to PC.", nil},
		{"night mode", "Done.", func() bool {
			_, level, _ := lamp("Floor lamp")
			return level == 20 && h.receiver.State().Input == "AUX1"
		}},
		{"set the mood", "Done.", func() bool {
			_, _, x := lamp("Floor lamp")
			return x > 0.6 && strings.Contains(h.tv.State().App, "hdmi1") && h.shield.State().Link != ""
		}},
		{"pause", "Paused.", func() bool { return !h.shield.State().Playing }},
		{"resume", "Resumed.", func() bool { return h.shield.State().Playing }},
		{"next", "Skipped.", nil},
		{"louder", "Volume set.", func() bool { return h.receiver.State().Volume > 30 }},
		{"set the computer volume to 12", "Volume set.", func() bool { return h.receiver.State().Volume > 30 }},
		{"turn the system volume down", "Volume set.", func() bool { return h.receiver.State().Volume > 30 }},
		{"mute my computer", "Muted.", func() bool { return !h.receiver.State().Muted }},
		{"press back on the Shield", "Pressed.", nil},
		{"what's new on Plex", "I found ", nil},
		{"continue watching", "Playing ", func() bool { return h.plex.State().Players["Home theatre"].Title == "Sintel" }},
		{"play Big Buck Bunny", "Playing Big Buck Bunny.", nil},
		{"pause", "Paused.", func() bool { return !h.plex.State().Players["Home theatre"].Playing }},
		{"resume", "Resumed.", func() bool { return h.plex.State().Players["Home theatre"].Playing }},
		{"let's watch a film", "I found ", nil},
		{"Play Nova radio", "Nova", nil},
		{"Play Radio Nova", "Nova", nil},
		{"what's playing on the radio", "Radio is playing", nil},
		{"stop", "Stopped.", nil},
		{"turn on the radio", "Nova", nil},
		{"stop the radio", "Stopped.", nil},
		{"Scan the network for devices", "I found 7 devices", nil},
		{"rename the desk lamp to Reading Light", "now called Reading Light", nil},
		{"move the reading light to the kitchen", "is now in kitchen", nil},
		{"you are in the kitchen", "My room is now Kitchen.", nil},
		{"lights on", "Turned on.", func() bool { on, _, _ := lamp("Desk lamp"); return on }},
	} {
		if say(t, a, c.text, c.reply); c.holds != nil {
			testbed.Await(t, "the effect of "+c.text, c.holds)
		}
	}
	if calls := a.Brain.Resolve("stop", true).Calls; calls[0].Tool != assistant.StopTool {
		t.Errorf("with the radio off, stop is %v", calls)
	}

	say(t, a, "what's new on Plex", "I found Big Buck Bunny and Caminandes")
	for number, want := range map[int]string{1: "Playing Big Buck Bunny", -1: "Playing Caminandes", 3: "no such one"} {
		outcomes, _ := a.Brain.Dispatcher.Dispatch(t.Context(), tool.Caller{Origin: tool.Typed}, tool.Call{Tool: "media_play", Args: tool.Args{"number": number}})
		if !strings.Contains(outcomes[0].Reply, want) {
			t.Errorf("number %d gave %q", number, outcomes[0].Reply)
		}
	}

	testbed.Must(t, a.Gear.Remove(a.Gear.Units()[slices.IndexFunc(a.Gear.Units(), func(u gear.UnitStatus) bool { return u.Brand == "shield" })].Key))
	say(t, a, "set up the Shield in the bedroom", "the code is")
	say(t, a, "the code is "+strings.Join(strings.Split(h.shield.State().Code, ""), " "), "is set up.")
	say(t, a, "press back on the bedroom Shield", "Pressed.")

	testbed.Must(t, a.Profile.SetPIN("4711"))
	testbed.Must(t, a.Profile.Enter())
	turn, err := a.Chat(t.Context(), "unlock the front door", false)
	if testbed.Must(t, err); !strings.Contains(turn.Reply, "owner's approval") {
		t.Errorf("a guest at the door was told %q", turn.Reply)
	}
}

// BenchmarkOnTheWire gives the time from a routed call until its device has the command.
func BenchmarkOnTheWire(b *testing.B) {
	h, a := moveIn(b)
	say(b, a, "turn on the receiver", "")
	say(b, a, "turn on the TV", "")
	say(b, a, "play Barry White on Spotify", "")
	say(b, a, "continue watching", "")
	say(b, a, "pause Home theatre", "")
	for _, c := range []struct {
		name    string
		heardAt func() time.Time
		texts   [2]string
	}{
		{"hue", h.bridge.HeardAt, [2]string{"turn on the desk lamp", "turn off the desk lamp"}},
		{"denon", h.receiver.HeardAt, [2]string{"receiver volume 20", "receiver volume 21"}},
		{"webos", h.tv.HeardAt, [2]string{"TV volume 20", "TV volume 21"}},
		{"shield", h.shield.HeardAt, [2]string{"pause the Shield", "resume the Shield"}},
		{"unnamed", h.shield.HeardAt, [2]string{"pause", "resume"}},
		{"homeassistant", h.assistant.Calls.HeardAt, [2]string{"turn on the Bed Light", "turn off the Bed Light"}},
		{"plex", h.plex.HeardAt, [2]string{"resume Home theatre", "pause Home theatre"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var delays []time.Duration
			for b.Loop() {
				time.Sleep(100 * time.Millisecond) // Any faster, and Hue's budget is what is measured.
				calls := a.Brain.Resolve(c.texts[len(delays)%2], true).Calls
				routed := time.Now()
				outcomes, _ := a.Brain.Dispatcher.Dispatch(b.Context(), tool.Caller{Origin: tool.Typed}, calls...)
				if len(outcomes) != 1 || !outcomes[0].Call.OK || c.heardAt().Before(routed) {
					b.Fatalf("%v didn't arrive: %+v", calls, outcomes)
				}
				delays = append(delays, c.heardAt().Sub(routed))
			}
			slices.Sort(delays)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "ms-median")
			b.ReportMetric(delays[len(delays)*95/100].Seconds()*1000, "ms-p95")
		})
	}
}

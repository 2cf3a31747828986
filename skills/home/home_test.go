// These tests cover the volume, media and radio skills too, since all four share one home.
package home_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"jarvis/agent/tool"
	"jarvis/brain/grammar"
	"jarvis/home"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/internal/testbed"
	homeskill "jarvis/skills/home"
	"jarvis/skills/media"
	"jarvis/skills/radio"
	"jarvis/skills/volume"
)

type house struct {
	*testing.T
	home       *home.Home
	grammar    *grammar.Grammar
	dispatcher *tool.Dispatcher
	devices    map[string]*device
	last       tool.Outcome
}

func emptyHouse(t *testing.T) *house {
	h := &house{T: t, home: &home.Home{}, devices: map[string]*device{}}
	skills := []tool.Skill{radio.New(h.home), volume.New(h.home), media.New(h.home), homeskill.New(h.home)}
	var err error
	h.grammar, err = grammar.New(skills, "en", "jarvis")
	testbed.Must(t, err)
	h.dispatcher = tool.NewDispatcher(skills, time.Now, func(*tool.Approval) {})
	return h
}

func furnished(t *testing.T) *house {
	h := emptyHouse(t)
	layout := home.Layout{Rooms: []home.Room{{Name: "Office", Floor: "Upstairs"}, {Name: "Bedroom", Floor: "Upstairs"}}}
	add := func(id, name, room string, kind home.Kind, state home.State) {
		h.devices[id] = &device{state: state}
		layout.Devices = append(layout.Devices, home.Device{Name: name, Room: room, Kind: kind, Driver: h.devices[id]})
	}
	lit := home.State{On: true, Brightness: 50}
	add("hall", "Hall Light", "Hall", home.Light, lit)
	add("office", "Main Light", "Office", home.Light, home.State{Brightness: 30})
	add("bedroom", "Main Light", "Bedroom", home.Light, home.State{Brightness: 30})
	add("study lamp", "Study", "", home.Light, home.State{Brightness: 30})
	add("study heat", "Study", "", home.Thermostat, home.State{Setpoint: 18, Temperature: new(19.5)})
	add("kitchen", "Spots", "Kitchen", home.Light, lit)
	add("freezer", "Freezer", "Kitchen", home.Plug, home.State{On: true})
	add("kettle", "Kettle", "Kitchen", home.Plug, home.State{})
	add("relay", "Garage Relay", "Garage", home.Plug, home.State{})
	add("fan", "Ceiling Fan", "Bedroom", home.Fan, home.State{On: true, Speed: 25})
	add("curtain", "Curtains", "Bedroom", home.Blind, home.State{})
	add("gate", "Gate", "Garden", home.Door, home.State{})
	add("front", "Front Door", "Hall", home.Lock, home.State{Locked: true})
	add("back", "Back Door", "Kitchen", home.Lock, home.State{})
	add("rover", "Rover", "Hall", home.Vacuum, home.State{})
	add("tv", "TV", "Lounge", home.Player, home.State{On: true, Playing: true, Volume: 30})
	add("speaker", "Speaker", "Office", home.Player, home.State{Volume: 30})
	h.home.Set("test", layout)
	return h
}

func (h *house) match(text string) (grammar.Match, bool) {
	if h.last.Expects != nil {
		return h.grammar.Complete(h.last.Call, h.last.Expects, spoken.Words(text), time.Now())
	}
	return h.grammar.Exact(spoken.Words(text), grammar.Moment{Now: time.Now(), Last: h.last.Call})
}

func (h *house) states() map[string]home.State {
	states := map[string]home.State{}
	for id, d := range h.devices {
		states[id], _ = d.State(h.Context())
	}
	return states
}

// say runs a command, and lists the devices that it changed.
func (h *house) say(text string) (changed string) {
	h.Helper()
	match, ok := h.match(text)
	before := h.states()
	outcomes, approval := h.dispatcher.Dispatch(h.Context(), tool.Caller{Origin: tool.Voice}, match.Calls...)
	if !ok || approval != nil {
		h.Fatalf("%q matched %v, and waits for %v", text, match.Calls, approval)
	}
	h.last = outcomes[len(outcomes)-1]
	after := h.states()
	maps.DeleteFunc(after, func(id string, state home.State) bool { return reflect.DeepEqual(state, before[id]) })
	return strings.Join(slices.Sorted(maps.Keys(after)), ", ")
}

func (h *house) expect(text, changed, reply string) {
	h.Helper()
	if got := h.say(text); got != changed || !strings.Contains(h.last.Reply, reply) {
		h.Errorf("%q changed [%s] and said %q, want [%s] and %q", text, got, h.last.Reply, changed, reply)
	}
}

func TestACommandChangesOnlyWhatItNamesAndCanBeUndone(t *testing.T) {
	for _, c := range [][3]string{
		{"turn on study light", "study lamp", "Turned on."},
		{"turn on the office main light", "office", "Turned on."},
		{"turn the lights on upstairs", "bedroom, office", "Turned on."},
		{"turn on the office and bedroom lights", "bedroom, office", "Turned on."},
		{"turn off the kitchen", "freezer, kitchen", "Turned off."},
		{"turn on the kitchen", "", "Turned on."},
		{"turn off everything except the freezer", "fan, hall, kitchen, tv", "Turned off."},
		{"turn everything off but the freezer and the TV", "fan, hall, kitchen", "Turned off."},
		{"turn off everything except the hall light and the ceiling fan and the TV and the freezer", "kitchen", "Turned off."},
		{"turn off all the lights except in the kitchen", "hall", "Turned off."},
		{"turn off the sealing fan", "fan", "Turned off."},
		{"dim the hall light", "hall", "Brightness set."},
		{"set the office to 70%", "office", "Brightness set."},
		{"make the study light blue", "study lamp", "Colour set."},
		{"set the study to 21 degrees", "study heat", "Temperature set."},
		{"set the fan to 80 percent", "fan", "Speed set."},
		{"open the bedroom curtains", "curtain", "Opening."},
		{"vacuum the kitchen", "rover", "Cleaning."},
		{"louder", "tv", "Volume set."},
		{"mute the speaker in the office", "speaker", "Muted"},
		{"volume up in the office", "speaker", "Volume set."},
		{"pause", "tv", "Paused."},
		{"play Barry White in the office", "speaker", "Playing barry white."},
		{"play Radio Nova in the office", "speaker", "Playing radio nova."},
	} {
		h := furnished(t)
		before := h.states()
		h.expect(c[0], c[1], c[2])
		if c[1] != "" {
			testbed.Must(t, h.last.Undo(t.Context()))
		}
		if !reflect.DeepEqual(before, h.states()) {
			t.Errorf("undoing %q left %v", c[0], h.states())
		}
	}
}

func TestAQuestionReadsAndSwitchesNothing(t *testing.T) {
	h := furnished(t)
	h.expect("Is the hall light on?", "", "Hall Light is on.")
	h.expect("which lights are on upstairs", "", "Main Light in Office and Main Light in Bedroom are off.")
	h.expect("are all the doors locked", "", "Front Door is locked. Back Door is unlocked.")
	h.expect("what's the temperature", "", "Study is at 19.5 degrees.")
}

func TestAnAmbiguousNameGetsAQuestion(t *testing.T) {
	h := furnished(t)
	h.expect("turn on the main light", "", "Which one, Main Light in Office or Main Light in Bedroom?")
	h.expect("the one in the bedroom", "bedroom", "Turned on.")
	h.expect("turn on study", "", "Which one, the Study light or the Study thermostat?")
	h.expect("the light", "study lamp", "Turned on.")
	h.expect("set the main light to 10%", "", "Which one")
	h.expect("both", "bedroom, office", "Brightness set.")
	h.expect("turn off the plug in the kitchen", "", "Which one, Freezer or Kettle?")
}

func TestFollowUps(t *testing.T) {
	h := furnished(t)
	h.expect("turn on the office lights", "office", "")
	h.expect("and the bedroom too", "bedroom", "")
	h.expect("make it blue", "bedroom", "")
	h.expect("a bit brighter", "bedroom", "")
	if got := h.states()["bedroom"]; got.Brightness != 50 || got.Color.RGB != 0x0000ff {
		t.Errorf("the light is %+v", got)
	}
	h.expect("turn it off", "bedroom", "")
}

func TestABareCommandMeansTheMicrophonesRoom(t *testing.T) {
	h := furnished(t)
	h.expect("turn off the lights in here", "", "Which one")
	h.expect("the kitchen", "kitchen", "")
	h.expect("set the lights to 10% in here", "", "Which one")
	h.last = tool.Outcome{}
	h.home.SetHere("Office")
	h.expect("lights on", "office", "")
	h.expect("turn on the main light", "", "Turned on.")
	h.expect("turn off all the lights", "hall, office", "")
}

func TestAFailureIsNamed(t *testing.T) {
	h := furnished(t)
	h.devices["hall"].refusal = problem.New("Pair the bridge again.")
	h.expect("turn off the hall light", "", "That failed for Hall Light. Pair the bridge again.")
	if h.last.Call.OK {
		t.Error("a refused call counts as done")
	}
	h.home.Set("other", home.Layout{Devices: []home.Device{
		{Name: "Porch Light", Kind: home.Light, Driver: &silent{}}, {Name: "Beacon", Kind: home.Light, Driver: readOnly{}},
	}})
	h.expect("turn off all the lights", "kitchen", "That failed for Porch Light and Hall Light.")
	h.expect("dim the beacon", "", "Beacon can't do that.")
	h.expect("turn off everything except the aquarium", "", "so I changed nothing")
	h.expect("turn on the attic light", "", "I can't find attic light")
}

func TestOpeningAWayInNeedsAHand(t *testing.T) {
	needsHand := func(h *house, text string) bool {
		match, _ := h.match(text)
		_, approval := h.dispatcher.Dispatch(t.Context(), tool.Caller{Origin: tool.Voice}, match.Calls...)
		if match.Calls == nil {
			t.Errorf("%q isn't understood", text)
		}
		if approval == nil {
			return false
		}
		_, err := h.dispatcher.Decide(t.Context(), approval.ID, tool.Caller{Origin: tool.Voice}, tool.Yes)
		return errors.Is(err, tool.ErrNeedsHand)
	}
	for text, want := range map[string]bool{
		"unlock the front door": true, "open the front door": true, "unlock all the doors": true, "open the gate": true, "set the gate to 10%": true,
		"turn on the garage relay": true, "open the curtains and the gate": true,
		"lock the back door": false, "close the gate": false, "open the curtains": false, "turn on the garage light": false,
	} {
		if needsHand(furnished(t), text) != want {
			t.Errorf("%q should need a hand: %v", text, want)
		}
		emptyHouse(t).expect(text, "", "isn't set up")
	}
	for _, text := range []string{"open the cellar door", "unlock the side door", "turn on the gate relay in the attic"} {
		furnished(t).expect(text, "", "I can't find")
	}
	if match, _ := furnished(t).match("open the front door"); match.Calls[0].Tool != "lock_set" {
		t.Errorf("opening a lock gave %v", match.Calls)
	}
	h := furnished(t)
	if !needsHand(h, "turn on everything") || needsHand(furnished(t), "turn on everything except the garage") {
		t.Error("a group needs a hand only while the relay is in it")
	}
	h = furnished(t)
	if h.expect("lock the back door", "back", "Back Door is now locked."); h.last.Undo != nil {
		t.Error("undoing would unlock a door unasked")
	}
	h.expect("lock the front door", "", "Front Door is already locked.")
	h.devices["gate"].state.Position = 100
	h.expect("close the gate", "gate", "Closing Gate.")
	h.expect("unlock the door", "", "Which one")
	if !needsHand(h, "the front one") {
		t.Error("the answer to a question skipped the confirmation")
	}
}

func TestCallsAreNamedWithNoDevice(t *testing.T) {
	h := emptyHouse(t)
	for text, want := range map[string]string{
		"please turn the lights off in the den":   "home_power map[on:false target:lights in den]",
		"switch on the Zorblat":                   "home_power map[on:true target:zorblat]",
		"plug one off":                            "home_power map[on:false target:plug one]",
		"make the living room light orange":       "light_set map[color:orange target:living room light]",
		"turn the desk lamp down by ten percent":  "light_set map[step:-10 target:desk lamp]",
		"set the curtains to 50% in the bedroom":  "cover_set map[position:50 target:curtains where:bedroom]",
		"are any windows open upstairs":           "home_state map[target:any windows upstairs]",
		"turn the volume down to 20 on the TV":    "volume_set map[level:20 target:tv]",
		"mute the TV in the kitchen":              "volume_set map[mute:true target:tv where:kitchen]",
		"skip this song":                          "media_control map[action:next]",
		"play the album Kind of Blue on Spotify":  "media_play map[kind:album query:kind of blue service:spotify]",
		"play Dancing in the Dark in the kitchen": "media_play map[query:dancing in the dark target:kitchen]",
		"tune in to 99.5":                         "radio_play map[station:99.5]",
	} {
		h.last = tool.Outcome{}
		if h.expect(text, "", "isn't set up yet."); fmt.Sprint(h.last.Call.Tool, " ", h.last.Call.Args) != want {
			t.Errorf("%q gave %v, want %s", text, h.last.Call, want)
		}
	}
}

func TestOtherTalkIsNoCommand(t *testing.T) {
	for _, h := range []*house{emptyHouse(t), furnished(t)} {
		for text := range strings.SplitSeq(`turn off my card alerts; turn on whisper mode; lock my account; open my email; close the deal;
			play a game; stop the payment; don't turn off the lights; never unlock the front door; why is the hall light on;
			should I turn on the fan; I left the lights on; she said lights off; turn off the lights at 7; turn on the fan in ten minutes;
			turn on the fan in thirty mins; lights off in five; dim the lights tonight; open the gate when I get home; play jazz at 7;
			play jazz in an hour; turn on the radio at seven; light blue; house red; bedroom 2; hall light; switch off;
			open a new window; is my check engine light on; turn off the lights but not yet; turn on bluetooth; make the bedroom warm`, ";") {
			if match, ok := h.match(text); ok {
				t.Errorf("%q gave %v", text, match.Calls)
			}
		}
	}
}

func TestAGroupWaitsOutThePause(t *testing.T) {
	h := furnished(t)
	for text, want := range map[string]bool{
		"turn off everything": true, "everything off": true, "turn all the lights off": true, "turn off the kitchen": true,
		"switch off the plugs": true, "lock the front door": true, "turn off the hall light": false, "pause": false,
	} {
		if match, ok := h.match(text); !ok || match.Wait != want {
			t.Errorf("%q gave %+v", text, match)
		}
	}
}

func TestBadArgumentsChangeNothing(t *testing.T) {
	h := furnished(t)
	before := h.states()
	for _, call := range []tool.Call{
		{Tool: "light_set", Args: tool.Args{"target": "hall light", "brightness": 101}},
		{Tool: "light_set", Args: tool.Args{"target": "hall light", "brightness": 10, "step": 5}},
		{Tool: "light_set", Args: tool.Args{"target": "hall light", "color": "plaid"}},
		{Tool: "home_power", Args: tool.Args{"target": strings.Repeat("hall ", 50), "on": false}},
		{Tool: "home_power", Args: tool.Args{"target": "?", "on": false}},
		{Tool: "home_power", Args: tool.Args{"target": "everything", "except": "冷凍庫", "on": false}},
		{Tool: "cover_set", Args: tool.Args{"target": "curtains", "position": -1}},
		{Tool: "volume_set"}, {Tool: "fan_set"}, {Tool: "climate_set"},
		{Tool: "media_control", Args: tool.Args{"action": "explode"}},
	} {
		outcomes, _ := h.dispatcher.Dispatch(t.Context(), tool.Caller{Origin: tool.Typed}, call)
		if !problem.Known(outcomes[0].Err) || !reflect.DeepEqual(before, h.states()) {
			t.Errorf("%v gave %+v", call, outcomes[0])
		}
	}
}

func TestTheBuiltInPlayersAloneMakeNoHome(t *testing.T) {
	h := emptyHouse(t).withRadio()
	h.devices["radio"].state.Volume = 100
	if h.home.Lacks(tool.Args{"target": "hall light"}) {
		t.Error("a name is taken for a mishearing")
	}
	for _, text := range []string{"turn on the hall light", "turn off everything", "turn on everything", "is the front door locked"} {
		h.expect(text, "", "isn't set up")
	}
	h.devices["radio"].state.On, h.devices["radio"].state.Playing = true, true
	h.expect("turn off the lights", "", "isn't set up")
	h.expect("shut down the computer", "", "I never shut down")
	h.expect("louder", "computer", "Volume set.")
	h.expect("quieter", "radio", "Volume set.")
	h.expect("louder", "radio", "Volume set.")
	h.expect("turn off everything", "radio", "Turned off.")

	h.devices["lamp"] = &device{}
	h.home.Set("test", home.Layout{Devices: []home.Device{{Name: "Lamp", Kind: home.Light, Driver: h.devices["lamp"]}}})
	h.expect("turn on everything", "lamp", "Turned on.")
}

// withRadio adds the built-in players, of which the computer has nothing to play.
func (h *house) withRadio() *house {
	h.devices["radio"], h.devices["computer"] = &device{state: home.State{Volume: 80}}, &device{state: home.State{On: true, Idle: true, Volume: 50}}
	computer := struct {
		home.Driver
		home.Amplifier
		home.Transport
	}{h.devices["computer"], h.devices["computer"], h.devices["computer"]}
	h.home.Set(home.BuiltIn, home.Layout{Devices: []home.Device{
		{ID: "radio", Name: "Radio", Kind: home.Player, Driver: h.devices["radio"]}, {ID: "computer", Name: "Computer", Kind: home.Player, Driver: computer},
	}})
	return h
}

func TestAButtonGoesToWhatIsInUse(t *testing.T) {
	h := furnished(t).withRadio()
	h.expect("pause", "tv", "Paused.")
	h.devices["speaker"].state.Playing = true
	h.expect("resume", "tv", "Resumed.")

	h.devices["speaker"].state, h.devices["tv"].state = home.State{}, home.State{}
	for _, text := range []string{"next", "resume", "pause"} {
		h.expect(text, "", "Nothing is playing.")
	}
	h.devices["speaker"].state = home.State{On: true, Title: "Paused by its own remote"}
	h.devices["tv"].state = home.State{On: true, Idle: true}
	h.expect("resume", "speaker", "Resumed.")
}

func TestTheRadioIsInTheMicrophonesRoom(t *testing.T) {
	h := furnished(t).withRadio()
	h.expect("play Radio Nova in the kitchen", "", "only on this computer")
	h.expect("pause the music in the kitchen", "", "no device for that in Kitchen")
	h.home.SetHere("Kitchen")
	h.expect("play Radio Nova in the kitchen", "radio", "Playing")
	h.devices["radio"].state.On = true
	h.expect("mute the kitchen TV", "", "I can't find")
	h.home.SetHere("Lounge") // Where the TV plays, too.
	h.expect("quieter", "radio", "Volume set.")
	h.expect("pause", "radio", "Paused.")
}

// A limited amplifier stops at 35.
type limited struct{ *device }

func (l limited) SetVolume(ctx context.Context, percent int) error {
	if percent > 35 {
		return problem.Wrap(home.VolumeLimit(35), "It is limited.")
	}
	return l.device.SetVolume(ctx, percent)
}

func TestAStepStopsAtTheLimitAndSaysSo(t *testing.T) {
	h := emptyHouse(t)
	h.devices["amp"] = &device{state: home.State{On: true, Volume: 30}}
	h.home.Set("test", home.Layout{Devices: []home.Device{{Name: "Amp", Kind: home.Player, Driver: limited{h.devices["amp"]}}}})
	h.expect("louder", "amp", "Volume set.")
	h.expect("louder", "", "It is limited.")
	h.expect("set the volume to 0", "amp", "Volume set.")
	h.expect("quieter", "", "no further")
}

func TestRepliesSayWhatHolds(t *testing.T) {
	h := furnished(t)
	h.home.SetHere("Office")
	h.devices["curtain"].state.Position = 40
	h.devices["tv"].state.Selected = map[home.Menu]string{home.Inputs: "HDMI 2"}
	for _, c := range [][3]string{
		{"which lights are on", "", "Hall Light and Spots are on. The rest are off."},
		{"which lights in here are on", "", "Main Light is off."},
		{"are the curtains open", "", "Curtains is 40 percent open."},
		{"is the garden open", "", "Gate is closed."},
		{"what input is the TV on", "", "TV is set to HDMI 2."},
		{"louder", "tv", "Volume set."},
		{"a bit more", "tv", "Volume set."},
		{"what's the volume", "", "TV is at volume 50."},
		{"close the front door", "", "Front Door is a lock, which can't do that."},
		{"turn the heating up", "study heat", "Temperature set to 19 degrees."},
		{"a bit warmer", "study heat", "Temperature set to 20 degrees."},
		{"start the vacuum", "rover", "Rover is starting."},
		{"send the vacuum home", "rover", "Rover is going home."},
	} {
		h.expect(c[0], c[1], c[2])
	}
	h.devices["front"].refusal = problem.New("It is jammed.")
	h.expect("lock up", "back", "That failed for Front Door. It is jammed. Back Door is now locked.")
}

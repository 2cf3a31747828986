package bench

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"jarvis/agent/tool"
	"jarvis/app"
	"jarvis/home"
	"jarvis/internal/spoken"
	"jarvis/internal/testbed"
	"jarvis/voice/audio"
	"jarvis/voice/prose"
	"jarvis/voice/voicetest"
)

// speakers say what the recordings lack.
var speakers = []string{"kokoro:am_michael", "kokoro:bf_emma", "piper:en_US-ljspeech-medium", "kokoro:af_heart", "piper:en_GB-cori-high", "kokoro:bm_lewis"}

// commands returns the recordings of commands that JARVIS has a skill for.
func commands(b *testing.B, a *app.App) []clip {
	return slices.DeleteFunc(clips(b, "commands/*/*.flac"), func(c clip) bool { return len(a.Brain.Explain(c.text, time.Now()).Calls) == 0 })
}

// reset leaves one timer for a command to act on, and no turn for it to follow up.
func reset(b *testing.B, a *app.App) {
	_, _ = a.Chat(b.Context(), "Never mind.", false)                   // It is a valid text.
	_, _ = a.Call(b.Context(), "timer_cancel", tool.Args{"all": true}) // There may be none.
	_, err := a.Call(b.Context(), "timer_set", tool.Args{"seconds": 1500})
	must(b, err)
}

// house has the rooms and devices that the recordings speak of. They have no drivers.
var house = home.Layout{
	Rooms: []home.Room{{Name: "Kitchen"}, {Name: "Office"}, {Name: "Bedroom"}},
	Devices: []home.Device{
		{Name: "Bed Light", Kind: home.Light, Room: "Bedroom"}, {Name: "Standing Light", Kind: home.Light, Room: "Office"},
		{Name: "Ceiling Light", Kind: home.Light, Room: "Kitchen"}, {Name: "Curtains", Kind: home.Blind, Room: "Office"},
		{Name: "Window", Kind: home.Window, Room: "Office"}, {Name: "Sliding Door", Kind: home.Door, Room: "Office"},
		{Name: "TV", Kind: home.Player, Room: "Office"}, {Name: "EcoBee", Kind: home.Thermostat, Room: "Office"},
		{Name: "Front Door", Kind: home.Lock}, {Name: "Outdoor Humidity", Kind: home.Sensor},
		{Name: "Mood Lighting", Kind: home.Scene}, {Name: "Party Time", Kind: home.Script},
	},
}

// acted reports whether the replay made the calls that the text stands for, on the same devices, and no others.
func acted(a *app.App, text string, replay app.Replay) bool {
	meaning := func(calls []tool.Call) (all string) {
		for _, call := range calls {
			args := maps.Clone(call.Args)
			target, _ := args["target"].(string)
			where, _ := args["where"].(string)
			if found, err := a.House.Find(home.Aim{Target: target, Where: where}, home.Any); err == nil && target != "" {
				args["target"], args["where"] = found.Devices, found.Unsure
			}
			all += fmt.Sprintln(call.Tool, args)
		}
		return all
	}
	var calls []tool.Call
	for _, turn := range replay.Turns {
		calls = append(calls, turn.Calls...)
	}
	return meaning(calls) == meaning(a.Brain.Explain(text, time.Now()).Calls)
}

// stages collects the times from the end of speech to the first sound.
type stages struct{ pause, hear, wait, think, speak, total []time.Duration }

func (s *stages) add(speechEnded time.Duration, turn app.SpokenTurn) {
	t := turn.Timing
	s.pause, s.hear, s.wait = append(s.pause, t.Hearing-speechEnded), append(s.hear, t.Heard-t.Hearing), append(s.wait, t.Ended-t.Heard)
	s.think, s.speak, s.total = append(s.think, t.Answered-t.Ended), append(s.speak, t.Audible-t.Answered), append(s.total, t.Audible-speechEnded)
}

func (s *stages) addPeer(speechEnded time.Duration, a peerAnswer) {
	pause := fromMs(a.Ended) - speechEnded
	s.pause, s.hear, s.think = append(s.pause, pause), append(s.hear, fromMs(a.Hear)), append(s.think, fromMs(a.Match))
	s.speak, s.total = append(s.speak, fromMs(a.Speak+a.Lead)), append(s.total, pause+a.work())
}

func (s *stages) print(name string) {
	row(name, "%5d %5d %5d %6d %5d %7d %5d", ms(s.pause, 50), ms(s.hear, 50), ms(s.wait, 50), ms(s.think, 50), ms(s.speak, 50), ms(s.total, 50), ms(s.total, 95))
}

func (s *stages) compare(name string, peer, ideal *stages) {
	times := func(other *stages, percent int) float64 {
		return float64(ms(other.total, percent)) / float64(ms(s.total, percent))
	}
	row(name, "%.1f times sooner (95th: %.1f); with the peer's pause at 700 ms, %.1f (%.1f)", times(peer, 50), times(peer, 95), times(ideal, 50), times(ideal, 95))
}

// A race runs JARVIS with each voice and the peer on the same recordings, in turn.
type race struct {
	names           []string
	ours            map[string]*stages
	peer, idealPeer stages
}

func (r *race) add(name string, speechEnded time.Duration, turn app.SpokenTurn) {
	if r.ours[name] == nil {
		r.names, r.ours[name] = append(r.names, name), &stages{}
	}
	r.ours[name].add(speechEnded, turn)
}

func (r *race) addPeer(speechEnded time.Duration, answer peerAnswer) {
	r.peer.addPeer(speechEnded, answer)
	answer.Ended = float64((speechEnded + peerPause).Milliseconds())
	r.idealPeer.addPeer(speechEnded, answer)
}

func (r *race) print(title string) {
	fmt.Printf("\n%-54s pause  hear  wait  think speak  median  95th\n", title)
	for _, name := range r.names {
		r.ours[name].print(name)
	}
	r.peer.print("The peer")
	r.idealPeer.print("The peer, with its pause at 700 ms")
	for _, name := range r.names {
		r.ours[name].compare(name, &r.peer, &r.idealPeer)
	}
}

// named puts the wake word before a command, in one breath.
func named(b *testing.B, name, command []float32) []float32 {
	from, _ := voiced(b, command)
	return slices.Concat(voicetest.Pause(0.4), level(b, words(b, name), command, 0), command[max(0, from-audio.HearingRate/20):])
}

func BenchmarkReply(b *testing.B) {
	piper, kokoro, peer := open(b, "piper", ""), open(b, "kokoro", ""), startPeer(b)
	names, r, right := clips(b, "wake/jarvis/*.flac"), race{ours: map[string]*stages{}}, map[string]*tally{}
	var understood tally
	single := race{ours: map[string]*stages{}}
	for i, c := range commands(b, piper) {
		if i%3 != 0 { // Each takes 17 s.
			continue
		}
		races := []*race{&r}
		if piper.Brain.Read(c.text, "") == spoken.Command {
			races = append(races, &single)
		}
		for _, run := range []struct {
			name  string
			app   *app.App
			sound []float32
			wake  bool
		}{{"Piper", piper, c.sound, false}, {"Kokoro", kokoro, c.sound, false}, {`Piper, after "Jarvis"`, piper, named(b, names[i].sound, c.sound), true}} {
			if reset(b, run.app); *laden {
				keepBuilding(b, run.app)
			}
			replay := listen(b, run.app, run.sound, app.ReplayOptions{Wake: run.wake})
			if right[run.name] == nil {
				right[run.name] = &tally{}
			}
			if !right[run.name].add(acted(run.app, c.text, replay)) {
				miss(c.name, replay)
			}
			for _, r := range races {
				if len(replay.Turns) > 0 {
					r.add(run.name, speechEnd(b, run.sound), replay.Turns[len(replay.Turns)-1])
				}
			}
		}
		answer := peer.ask("command", c.sound, "")
		for _, r := range races {
			r.addPeer(speechEnd(b, c.sound), answer)
		}
		understood.add(answer.Intent != "")
	}
	r.print("A direct command: end of speech to first sound, ms")
	single.print("The same without groups, which wait out the pause")
	fmt.Println()
	for _, name := range r.names {
		row(name+": right action", "%s", right[name])
	}
	row("The peer: matched any intent", "%s", understood)
	for _, check := range piper.Doctor(b.Context()) {
		if check.Check == "kernels" {
			row("Kernels", "%s", check.Detail)
		}
	}
}

var questions = []string{
	"Why is the sky blue?", "How far away is the moon?", "Who painted the Mona Lisa?", "What is the capital of Australia?",
	"How do aeroplanes stay in the air?", "When did the Roman Empire fall?", "What can I cook with eggs and rice?", "Is a tomato a fruit?",
	"Where do penguins live?", "How many legs does a spider have?", "Why do cats purr?", "What does an architect do all day?",
}

func BenchmarkQuestion(b *testing.B) {
	ollama := testbed.Ollama(b)
	apps, peer := []*app.App{open(b, "piper", ollama), open(b, "kokoro", ollama)}, startPeer(b)
	_, err := apps[0].Chat(b.Context(), "Say hello.", false) // Loads the model.
	must(b, err)
	r := race{ours: map[string]*stages{}}
	for i, text := range questions {
		sound := slices.Concat(voicetest.Pause(0.5), voicetest.SayAs(b, speakers[i%len(speakers)], text))
		var firstClause string
		for j, name := range []string{"Piper", "Kokoro"} {
			replay := listen(b, apps[j], sound, app.ReplayOptions{})
			if len(replay.Turns) != 1 || replay.Turns[0].ReplyAtMs == nil {
				b.Fatalf("%q gave %+v", text, replay.Turns)
			}
			turn := replay.Turns[0]
			thought := turn.Timing.Answered - turn.Timing.Ended
			turn.Timing.Answered, turn.Timing.Audible = turn.Timing.Ended, turn.Timing.Audible-thought
			r.add(name, speechEnd(b, sound), turn)
			firstClause = prose.Pieces("en", turn.Reply)[0]
		}
		r.addPeer(speechEnd(b, sound), peer.ask("command", sound, firstClause))
	}
	r.print("A question, less the model's time to its first clause")
}

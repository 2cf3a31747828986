package app

import (
	"fmt"
	"log/slog"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/testbed"
	"jarvis/voice"
	"jarvis/voice/audio"
	"jarvis/voice/models"
	"jarvis/voice/voicetest"
)

var must = testbed.Must

func init() { slog.SetDefault(slog.New(slog.DiscardHandler)) }

// open starts a JARVIS on the real speech models, with no language model.
func open(t testing.TB, config string) *App {
	t.Helper()
	home := Home(t.TempDir())
	config += fmt.Sprintf("\nmodel.host = %q", "http://"+testbed.FreeAddress(t))
	must(t, os.WriteFile(home.Path("config.toml"), []byte(config), 0o600))
	return openHome(t, home)
}

func openHome(t testing.TB, home Home) *App {
	a, err := Open(t.Context(), home, models.FromEnvironment(), time.Now)
	must(t, err)
	t.Cleanup(func() { must(t, a.Close()) })
	return a
}

const piper = `speaking.voice = "piper"`

// sound joins texts, which are spoken, seconds of silence, and samples.
func sound(t *testing.T, parts ...any) []float32 {
	all := voicetest.Pause(0.3)
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			all = append(all, voicetest.Say(t, part)...)
		case float64:
			all = append(all, voicetest.Pause(part)...)
		case []float32:
			all = append(all, part...)
		}
	}
	return all
}

func replay(t *testing.T, a *App, room voice.Room, options ReplayOptions) Replay {
	t.Helper()
	options.Fast = true
	replay, err := a.Replay(t.Context(), room, options)
	must(t, err)
	return replay
}

// calls sums up each turn.
func calls(r Replay) string {
	var turns []string
	for _, turn := range r.Turns {
		text := string(turn.Route)
		for _, call := range turn.Calls {
			text = fmt.Sprint(call.Tool, " ", call.Args)
		}
		turns = append(turns, text)
	}
	return strings.Join(turns, "; ")
}

func tune() []float32 {
	samples := voicetest.Pause(4)
	for i := range samples {
		pitch, at := []float64{220, 277, 330, 440}[i/4000%4], float64(i)/audio.HearingRate
		for overtone := 1.0; overtone < 6; overtone++ {
			samples[i] += float32(0.2 / overtone * math.Exp(-float64(i%4000)/2000) * math.Sin(2*math.Pi*pitch*overtone*at))
		}
	}
	return samples
}

func TestHearing(t *testing.T) {
	a := open(t, piper)
	talk := audio.Scaled(slices.Concat(
		voicetest.SayAs(t, "piper", "The committee met again on Tuesday, and agreed that the harbour wall should be repaired before the winter storms."),
		voicetest.SayAs(t, "piper", "Nobody could say where the money would come from, or who would do the work.")), 0.2)
	for name, c := range map[string]struct {
		wake  bool
		sound []float32
		want  string
	}{
		"silence":                {false, sound(t, 3.0), ""},
		"faint noise":            {false, voicetest.Noise(3, 0.003), ""},
		"loud noise":             {false, voicetest.Noise(3, 0.2), ""},
		"music":                  {false, tune(), ""},
		"a spoken thank you":     {false, sound(t, "Thank you."), "fast"},
		"a bare stop":            {false, sound(t, "Stop."), "assistant_stop map[]"},
		"a bare yes":             {false, sound(t, "Yeah."), "fast"},
		"one breath":             {true, sound(t, "Hey Jarvis pause the timer."), "timer_pause map[]"},
		"the name last":          {true, sound(t, "What time is it, Jarvis?"), "clock_now map[what:time]"},
		"the name alone":         {true, sound(t, "Jarvis.", 3.0, "What time is it?"), "clock_now map[what:time]"},
		"a mention":              {true, sound(t, "I told Jarvis about the harvest service."), ""},
		"a name that is near":    {true, sound(t, "Travis, what time is it?"), ""},
		"a pause to think":       {false, sound(t, "Set a timer for,", 0.9, "twelve minutes."), "timer_set map[seconds:720]"},
		"a question that halts":  {false, sound(t, "What is the capital of,", 0.9, "Australia?"), "fast"},
		"an order, not a song":   {true, sound(t, "Jarvis, pay the gas bill."), "fast"},
		"a question that rhymes": {true, sound(t, "Jarvis, what's the rate?"), "fast"},
		"a faint voice":          {true, audio.Scaled(sound(t, "Jarvis, what time is it?"), 0.02), "clock_now map[what:time]"},
		"over other talk":        {true, voicetest.Mix(talk, sound(t, 2.5, "Jarvis, set a timer for nine minutes.")), "timer_set map[seconds:540]"},
	} {
		_, err := a.Chat(t.Context(), "Never mind.", false) // No case may be heard as the answer to another's question.
		must(t, err)
		if got := replay(t, a, voice.Recording(c.sound), ReplayOptions{Wake: c.wake}); calls(got) != c.want {
			t.Errorf("%s: got %+v, want %q", name, got.Turns, c.want)
		}
	}
}

func TestSpeechAfterAnEarlyEndAmendsTheAction(t *testing.T) {
	a := open(t, piper)
	got := replay(t, a, voice.Recording(sound(t, "Set a timer for five minutes,", 0.8, "and thirty seconds.")), ReplayOptions{})
	timers, err := a.Timers.List(t.Context())
	must(t, err)
	history, err := a.Brain.Conversation.Recent(t.Context(), 9)
	must(t, err)
	if len(got.Turns) != 1 || got.Turns[0].Amended != 1 || len(timers) != 1 || timers[0].Seconds != 330 || len(history) != 1 {
		t.Errorf("got %+v, with the timers %+v and the history %+v", got.Turns, timers, history)
	}
}

// answering is a room in which more is heard so long after JARVIS has started to speak, or after it has finished.
func answering(first, then []float32, after time.Duration, finished bool) voice.Room {
	room, quietFor, spoke, answered := voice.Recording(first), time.Duration(0), false, false
	return func(played []float32) ([]float32, bool) {
		audible := audio.FirstAudible(played) >= 0
		if quietFor += audio.Duration(len(played), audio.SpeakingRate); audible && (finished || !spoke) {
			spoke, quietFor = true, 0
		}
		if spoke && !answered && quietFor >= after {
			room, answered = voice.Recording(then), true
		}
		heard, more := room(played)
		return heard, more || spoke && !answered
	}
}

func TestTheOwnersAnswerSurvivesTheEchoOfTheQuestion(t *testing.T) {
	a := open(t, piper)
	for _, seconds := range []int{300, 600} {
		_, err := a.Call(t.Context(), "timer_set", tool.Args{"seconds": seconds})
		must(t, err)
	}
	room := voicetest.Echo(answering(sound(t, "Jarvis, cancel the timer."), voicetest.Say(t, "Ten."), 400*time.Millisecond, true))
	got := replay(t, a, room, ReplayOptions{Wake: true, Echo: true})
	if timers, _ := a.Timers.List(t.Context()); len(got.Turns) != 2 || len(timers) != 1 || timers[0].Seconds != 300 {
		t.Errorf("got %+v, leaving %+v", got.Turns, timers)
	}
}

func TestAnAnswerMayFollowOnTheHeelsOfTheQuestion(t *testing.T) {
	a := open(t, piper)
	for _, label := range []string{"pasta", "rice"} {
		_, err := a.Call(t.Context(), "timer_set", tool.Args{"seconds": 600, "label": label})
		must(t, err)
	}
	var states []voice.State
	heard, answer := voice.Recording(sound(t, "Jarvis, cancel the timer.")), audio.Trim(voicetest.Say(t, "Pasta."), audio.HearingRate)
	got := replay(t, a, voicetest.Echo(func(played []float32) ([]float32, bool) {
		if answer != nil && slices.Contains(states, voice.Speaking) && states[len(states)-1] == voice.Listening {
			heard, answer = voice.Recording(answer), nil
		}
		return heard(played)
	}), ReplayOptions{Wake: true, Echo: true, OnLoop: func(l *voice.Loop) { l.OnState = func(s voice.State) { states = append(states, s) } }})
	if timers, _ := a.Timers.List(t.Context()); len(timers) != 1 || timers[0].Label != "rice" {
		t.Errorf("got %+v, leaving %+v", got.Turns, timers)
	}
}

func TestAReplyGoesOnThroughABangAndItsOwnEchoAndEndsAtStop(t *testing.T) {
	a := open(t, piper)
	lasts := func(interruption []float32) (string, float64) {
		room := voicetest.Echo(answering(sound(t, "Jarvis, why is the sky blue?"), interruption, 6*time.Second, false))
		got := replay(t, a, room, ReplayOptions{Wake: true, Echo: true})
		return calls(got), audio.Duration(len(audio.Trim(got.Played, audio.SpeakingRate)), audio.SpeakingRate).Seconds()
	}
	if got, seconds := lasts(voicetest.Noise(0.25, 0.3)); got != "fast" || seconds < 10 {
		t.Errorf("with a bang: %q, and %.1f s of the reply", got, seconds)
	}
	if got, seconds := lasts(voicetest.Say(t, "Stop.")); got != "fast; assistant_stop map[]" || seconds > 7.5 {
		t.Errorf("with a stop: %q, and %.1f s of the reply", got, seconds)
	}
}

func TestTheWakeWordCanBeChanged(t *testing.T) {
	a := open(t, piper+"\nlistening.wake_word = 'Friday'")
	for text, want := range map[string]string{"Friday, what time is it?": "clock_now map[what:time]", "Jarvis, what time is it?": ""} {
		if got := replay(t, a, voice.Recording(sound(t, text)), ReplayOptions{Wake: true}); calls(got) != want {
			t.Errorf("%q gave %+v", text, got.Turns)
		}
	}
}

func TestServersThatAreDownFallBackToThisComputer(t *testing.T) {
	a := open(t, fmt.Sprintf("speaking.voice = 'wyoming'\nspeaking.server = %q\nhearing.server = %[1]q", testbed.FreeAddress(t)))
	got := replay(t, a, voice.Recording(sound(t, "Cancel the timer.")), ReplayOptions{})
	if calls(got) != "timer_cancel map[]" || got.Turns[0].ReplyAtMs == nil || !strings.Contains(fmt.Sprint(a.Board.Status().Problems), "Wyoming") {
		t.Errorf("got %+v, with %q", got.Turns, a.Board.Status().Problems)
	}
}

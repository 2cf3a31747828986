package voice

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"jarvis/internal/spoken"
	"jarvis/voice/audio"
	"jarvis/voice/hearing"
	"jarvis/voice/vad"
)

// These tests are of turn-taking alone. A word is a third of a second at a level that stands for it.
var lexicon = strings.Fields("Jarvis, timer five more all stop why? ask tell chatter blurred mumbled faint")

const wordLevel, wordStep, hiss = 0.3, 0.01, 0.05

type levels struct{}

func (levels) Speech(frame []float32) (float32, error) { return 4 * audio.Peak(frame), nil }

func spell(_ context.Context, request hearing.Request) (hearing.Transcript, error) {
	var words []string
	brief := len(request.Samples) <= oneName*vad.Frame
	last, run := -1, 0
	for _, level := range request.Samples {
		word := int(math.Round((float64(level) - wordLevel) / wordStep))
		if run++; word != last {
			last, run = word, 0
		}
		if word >= 0 && run == vad.Frame/2 {
			words = append(words, lexicon[word])
		} else if word >= 0 && run == 21*vad.Frame/2 { // When slowed, one word is clear, and one is lost.
			words[len(words)-1] = strings.NewReplacer("mumbled", "five", "faint", "").Replace(lexicon[word])
		}
	}
	// The blurred word is the name, but is left out unless it is heard nearly alone.
	text := strings.ReplaceAll(strings.Join(words, " "), "blurred", map[bool]string{true: "Jarvis,"}[brief])
	return hearing.Transcript{Text: strings.Join(strings.Fields(text), " ")}, nil
}

func read(text string, _ bool) spoken.Reading {
	return map[string]spoken.Reading{
		"timer five": spoken.Command, "timer five more": spoken.Command, "ask": spoken.Command, "all": spoken.Cautious,
		"stop": spoken.Stop, "why?": spoken.Question, "tell": spoken.Request,
	}[text]
}

func links(word string) bool { return spoken.SetOf("to in 10")[word] }

// A scene is what came of a script of words, seconds of silence and actions.
type scene struct {
	requests []string
	endedAt  []float64 // Seconds from the last word to each request.
	said     []string
	sounded  float64 // Seconds of replies that were played.
	rang     bool
	chimed   bool
	written  []string
}

func play(t interface{ Fatal(...any) }, mode Mode, script string) *scene {
	s, settings := &scene{}, Defaults()
	settings.Mode = mode
	var now, lastWord int
	var locked bool
	var room float32
	l := New(Parts{
		Settings: settings, Language: "en", Detector: levels{}, Transcribe: spell, Read: read, Links: links, NoEcho: true, Locked: func() bool { return locked }, Openings: func() []string { return nil },
		Speak: func(_ context.Context, text string) ([]float32, error) {
			s.said = append(s.said, text)
			return slices.Repeat([]float32{0.9}, 2*audio.SpeakingRate), nil
		},
		Answer: func(_ context.Context, r Request, say func(string)) {
			s.requests = append(s.requests, map[bool]string{true: "+"}[r.Amends]+r.Text+map[bool]string{true: " by key"}[r.ByKey])
			s.endedAt = append(s.endedAt, (time.Duration(now-lastWord) * frameTime).Seconds())
			say(map[string]string{"stop": "", "ask": "Which?"}[r.Text] + map[bool]string{true: "Done."}[r.Text != "stop" && r.Text != "ask"])
		},
	})
	var notices sync.WaitGroup
	announce := func(notice Notice) func() {
		return func() {
			before := len(l.mouth.notices)
			notices.Go(func() { l.Announce(context.Background(), notice) })
			for queued := false; !queued; {
				l.change(func() { queued = len(l.mouth.notices) > before })
			}
		}
	}
	actions := map[string]func(){
		"DOWN": l.Press, "UP": l.Release, "HUSH": l.Hush, "NOTICE": announce(Notice{Text: "Notice."}), "RING": announce(Notice{Text: "Notice.", Ring: true}),
		"PRIVATE": announce(Notice{Text: "One secret. And another.", Private: true}), "LOCK": func() { locked = true },
		"HISS": func() { room = hiss },
		"LOSE": func() { l.change(func() { l.loseMicrophone(true) }) },
		"DICTATE": func() {
			_ = l.Dictate(func(heard string, last bool) (bool, error) {
				s.written = append(s.written, heard+map[bool]string{true: "END"}[last])
				return heard == "stop", nil
			})
		},
	}
	steps, sound := strings.Fields(script), []float32{}
	err := l.Replay(context.Background(), func(played []float32) ([]float32, bool) {
		if audio.Peak(played) > 0.8 {
			s.sounded += frameTime.Seconds()
		} else if audio.Peak(played) > 0.3 && s.sounded == 0 {
			s.rang = true
		} else if audio.Peak(played) > 0 {
			s.chimed = true
		}
		for ; len(sound) == 0 && len(steps) > 0; steps = steps[1:] {
			if seconds, err := strconv.ParseFloat(steps[0], 64); err == nil {
				sound = make([]float32, frames(time.Duration(seconds*float64(time.Second)))*vad.Frame)
			} else if word := slices.Index(lexicon, steps[0]); word >= 0 {
				sound = slices.Repeat([]float32{wordLevel + wordStep*float32(word)}, 10*vad.Frame)
			} else {
				actions[steps[0]]()
				l.jobs.Wait()
			}
		}
		frame := make([]float32, vad.Frame)
		if sound = sound[copy(frame, sound):]; frame[0] > 0 {
			lastWord = now + 1
		}
		now++
		if frame[0] == 0 {
			frame = slices.Repeat([]float32{room}, vad.Frame)
		}
		return frame, len(sound)+len(steps) > 0
	}, false)
	l.Close()
	if notices.Wait(); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWhichSpeechIsARequest(t *testing.T) {
	for _, c := range []struct {
		mode         Mode
		script, want string
	}{
		{Wake, "timer five", ""},
		{Wake, "Jarvis, timer five", "timer five"},
		{Wake, "timer five Jarvis,", "timer five"},
		{Wake, "timer 0.4 five 0.4 Jarvis,", "timer five"},
		{Wake, "chatter more Jarvis, chatter", ""},
		{Wake, "chatter more 0.5 Jarvis, timer five", "timer five"},
		{Wake, "blurred timer five", "timer five"},
		{Wake, "blurred chatter chatter", ""},
		{Wake, "chatter timer five", ""},
		{Wake, "Jarvis, 4 chatter", "chatter"},
		{Wake, "Jarvis, 6 timer five", ""},
		{Wake, "Jarvis, timer 1 five", "timer five"},
		{Wake, "Jarvis, timer five 0.9 more", "timer five|+timer five more"},
		{Wake, "Jarvis, timer five 4 why?", "timer five|why?"},
		{Wake, "Jarvis, timer five 4 chatter", "timer five"},
		{Wake, "Jarvis, timer five 9 why?", "timer five"},
		{Wake, "Jarvis, ask 3 chatter", "ask|chatter"},
		{Wake, "Jarvis, tell 1.5 timer five", "tell"},
		{Wake, "Jarvis, tell 1.5 stop", "tell|stop"},
		{Wake, "Jarvis, tell 1.5 Jarvis, why?", "tell|why?"},
		{Wake, "Jarvis, timer LOSE 4 five", ""},
		{Wake, "HISS 1 Jarvis, timer mumbled 2", "timer five"},
		{Wake, "HISS 1 Jarvis, tell mumbled 2", "tell mumbled"},
		{Wake, "HISS 1 Jarvis, timer mumbled 0.2 more 2", "timer five more"},
		{Wake, "HISS 1 Jarvis, timer five faint 2", "timer five faint"},
		{Wake, "1 Jarvis, timer mumbled", "timer mumbled"},
		{Always, "chatter 2 timer five 4 chatter more 9 tell", "timer five|tell"},
		{Push, "Jarvis, timer five", ""},
		{Push, "DOWN timer five 3 more UP chatter", "timer five more chatter by key"},
		{Push, "DOWN chatter 0.2 UP 3 timer five", "chatter by key"},
		{Push, "DOWN UP 3 chatter", "chatter by key"},
		{Push, "DOWN 1 UP 1 chatter", ""},
		{Open, "chatter 5 more", "chatter|more"},
	} {
		if got := strings.Join(play(t, c.mode, c.script).requests, "|"); got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.mode, c.script, got, c.want)
		}
	}
}

func TestTheReadySoundIsOnlyForTheNameAlone(t *testing.T) {
	for script, want := range map[string]bool{"Jarvis, 1 stop": true, "Jarvis, 0.2 stop": false} {
		if s := play(t, Wake, script); s.chimed != want || len(s.requests) != 1 {
			t.Errorf("%q: got %+v", script, s)
		}
	}
}

func TestOnlyStrayWordsAreCutFromACommand(t *testing.T) {
	for text, want := range map[string]string{
		"pause the timer he said":            "pause the timer he|pause the timer|pause the",
		"set the lights to yellows":          "set the lights to|set the",
		"a timer for 3 hours in 10 minutes.": "a timer for 3 hours in 10",
	} {
		if got := strings.Join(shortenings(text, links), "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOnlyAWholeCommandOrQuestionEndsEarly(t *testing.T) {
	for script, want := range map[string]float64{
		"stop": 0.1, "timer five": 0.2, "why?": 0.7, "timer": 1.2, "all": 1.2, "tell": 1.2, "DOWN tell 0.1 UP": 0.1,
	} {
		if got := play(t, Open, script).endedAt; len(got) != 1 || math.Abs(got[0]-want) > 0.06 {
			t.Errorf("%q ended after %v s, want %v", script, got, want)
		}
	}
}

func TestWhatCutsAReplyOff(t *testing.T) {
	const reply = "Jarvis, tell 1.5 " // By then, 0.3 s of its 2 s have played.
	for script, want := range map[string]float64{
		reply: 2, reply + "chatter": 2, reply + "DOWN UP": 0.3, reply + "HUSH": 0.3, reply + "stop": 0.7, reply + "Jarvis,": 0.7,
		"Jarvis, timer five 0.5 more": 2.35,
	} {
		if got := play(t, Wake, script).sounded; math.Abs(got-want) > 0.12 {
			t.Errorf("%q: %.2f s were played, want %v", script, got, want)
		}
	}
}

func TestWhatIsSaidAndInWhichOrder(t *testing.T) {
	for script, want := range map[string]string{
		"Jarvis, 0.5 timer NOTICE 1 five 4":                  "Done.|Notice.",
		"PRIVATE 6 LOCK PRIVATE 6 NOTICE 3":                  "One secret.|And another.|" + lockedOut + "|Notice.",
		"RING 9 stop 60":                                     "Notice.",
		"RING 16 DOWN UP 60":                                 "Notice.|Notice.",
		"Jarvis, 0.5 timer LOSE":                             "I lost the microphone.|Please say that again.",
		"Jarvis, " + strings.Repeat("chatter more 0.5 ", 54): "That went on for over 60 seconds,|so I stopped listening and did nothing.|Please say it in shorter parts.",
	} {
		if got := strings.Join(play(t, Wake, script).said, "|"); got != want {
			t.Errorf("%.40q: said %q, want %q", script, got, want)
		}
	}
}

func TestDictationTakesAllUntilItIsEnded(t *testing.T) {
	for script, want := range map[string]string{
		"timer five 1 Jarvis, chatter 1 stop 9 more": "timer five|Jarvis, chatter|stop|END",
		"chatter 1 DOWN UP more":                     "chatter|END",
		"chatter 70 more":                            "chatter|END",
	} {
		if s := play(t, Wake, "more 2 DICTATE "+script); strings.Join(s.written, "|") != want || s.requests != nil {
			t.Errorf("%q: wrote %q and asked %q, want %q", script, s.written, s.requests, want)
		}
	}
}

// lingering is a detector that is slow to let go.
type lingering struct{ left int }

func (d *lingering) Speech(frame []float32) (float32, error) {
	if d.left--; audio.Peak(frame) > 0 {
		d.left = 30
	}
	return float32(max(0, min(d.left, 1))), nil
}

type spelling struct{}

func (spelling) Transcribe(ctx context.Context, request hearing.Request) (hearing.Transcript, error) {
	return spell(ctx, request)
}

func TestARecordingIsTranscribedToItsVeryEnd(t *testing.T) {
	word := func(i float32) []float32 { return slices.Repeat([]float32{wordLevel + wordStep*i}, 10*vad.Frame) }
	got, err := Transcribe(t.Context(), &lingering{}, spelling{}, slices.Concat(word(1), make([]float32, 9*audio.HearingRate), word(2)))
	if got != "timer five" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDictationDoesNotHoldUpARing(t *testing.T) {
	if s := play(t, Wake, "more 2 DICTATE RING 10"); !s.rang || s.said != nil {
		t.Errorf("rang: %t, said %q", s.rang, s.said)
	}
}

func TestNothingIsARequestUntilJarvisIsAddressed(t *testing.T) {
	steps := slices.Concat(lexicon, strings.Fields("0.1 0.5 1.1 1.3 6 DOWN UP HUSH NOTICE LOSE"))
	rapid.Check(t, func(t *rapid.T) {
		script := rapid.SliceOfN(rapid.SampledFrom(steps), 0, 14).Draw(t, "script")
		s := play(t, Wake, strings.Join(script, " ")+" UP") // It must also come to an end.
		addressed := slices.Contains(script, "Jarvis,") || slices.Contains(script, "blurred") || slices.Contains(script, "DOWN")
		for i, request := range s.requests {
			if !addressed && !strings.HasPrefix(s.requests[0], "stop") || i == 0 && request[0] == '+' || request == "" {
				t.Fatalf("%q gave %q", script, s.requests)
			}
		}
	})
}

func TestJustAfterAReplyOnlyTheOpeningMayBeItsEcho(t *testing.T) {
	l := &Loop{mouth: mouth{said: []string{"She asks if one o'clock is fine."}}}
	for heard, want := range map[string]string{
		"o'clock is fine. Reply to her.":    "Reply to her.",
		"Reply saying one o'clock is fine.": "Reply saying one o'clock is fine.",
	} {
		if got := l.removeEcho(&utterance{nearOwn: true}, heard); got != want {
			t.Errorf("%q: got %q, want %q", heard, got, want)
		}
	}
}

func TestAQuestionIsGivenWithItsAnswerUnlessItAsksForConsent(t *testing.T) {
	for yes, want := range map[spoken.Reading]string{spoken.Unknown: "Shall I?", spoken.Consent: ""} {
		l := &Loop{Parts: Parts{Read: func(string, bool) spoken.Reading { return yes }}, mouth: mouth{said: []string{"Shall I?"}}}
		if got := l.questionFor(&utterance{invitation: invitation{kind: forAnswer}}); got != want {
			t.Errorf("where yes reads as %v: got %q, want %q", yes, got, want)
		}
	}
}

func TestASoftStartAfterAPauseIsNoMurmur(t *testing.T) {
	for soft, want := range map[int]bool{2: false, murmur: true} {
		l := &Loop{now: murmur}
		for at := range murmur {
			l.ear.tape.add(at, frame{speech: at >= murmur-soft}, 0)
		}
		if got := l.onlyMurmurs(&utterance{searched: -1}); got != want {
			t.Errorf("with %d soft frames: got %t", soft, got)
		}
	}
}

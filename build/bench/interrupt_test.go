package bench

import (
	"fmt"
	"iter"
	"slices"
	"testing"
	"time"

	"jarvis/app"

	"jarvis/voice"
	"jarvis/voice/audio"
	"jarvis/voice/vad"
	"jarvis/voice/voicetest"
)

const frame = vad.Frame * time.Second / audio.HearingRate

// A director runs a script beside a replay: each of its steps lets the room's time pass.
type director struct {
	yield    func([]float32) bool
	loop     *voice.Loop
	state    voice.State
	now      time.Duration
	playedAt time.Duration // When the speaker was last audible.
}

func (d *director) play(sound []float32) {
	for chunk := range slices.Chunk(sound, vad.Frame) {
		d.yield(voicetest.Mix(chunk, voicetest.Noise(frame.Seconds(), 0.0005)))
	}
}

func (d *director) wait(length time.Duration) { d.play(voicetest.Pause(length.Seconds())) }

func (d *director) waitForSound() bool {
	for start := d.now; d.now-start < 4*time.Second; d.wait(frame) {
		if d.playedAt > start {
			return true
		}
	}
	return false
}

func (d *director) waitForQuiet(length time.Duration) {
	for d.now-d.playedAt < length {
		d.wait(frame)
	}
}

func direct(b *testing.B, a *app.App, fast bool, script func(*director)) app.Replay {
	d := &director{}
	next, stop := iter.Pull(func(yield func([]float32) bool) {
		d.yield = yield
		script(d)
	})
	defer stop()
	room := voicetest.Echo(func(played []float32) ([]float32, bool) {
		for i, sample := range played {
			if max(sample, -sample) >= audio.Audible {
				d.playedAt = d.now + audio.Duration(i, audio.SpeakingRate)
			}
		}
		d.now += frame
		heard, more := next()
		return voicetest.Mix(heard, make([]float32, vad.Frame)), more
	})
	watch := func(l *voice.Loop) {
		tell := l.OnState
		d.loop, l.OnState = l, func(state voice.State) {
			d.state = state
			tell(state)
		}
	}
	replay, err := a.Replay(b.Context(), room, app.ReplayOptions{Wake: true, Echo: true, Fast: fast || *rushed, OnLoop: watch})
	must(b, err)
	return replay
}

func utter(b *testing.B, speaker, text string) []float32 {
	return words(b, voicetest.SayAs(b, speaker, text))
}

// BenchmarkEcho is one long run in a room where the microphone hears the speaker.
func BenchmarkEcho(b *testing.B) {
	const replies = 200
	a := open(b, "piper", "")
	asks := []string{"Jarvis, what's the date?", "Jarvis, timer status.", "Jarvis, what time is it in Tokyo?", "Jarvis, why is the sky blue?", "Jarvis, cancel the timer."}
	var asked, stops int
	var stopped tally
	replay := direct(b, a, true, func(d *director) {
		for i := range replies {
			speaker := speakers[i%len(speakers)]
			if d.play(utter(b, speaker, asks[i%len(asks)])); !d.waitForSound() {
				continue
			}
			if asked++; i%len(asks) == 3 { // This reply is a long one.
				d.wait(2 * time.Second)
				d.play(utter(b, speaker, "Stop."))
				said := d.now
				if d.waitForQuiet(time.Second); stopped.add(d.playedAt-said < time.Second) {
					stops++
				}
			}
			d.waitForQuiet(2 * time.Second)
		}
	})
	fmt.Println("\nIn a room with a loud echo")
	if *detail && len(replay.Turns) != asked+stops {
		miss("all", replay)
	}
	row("Replies, and turns beyond those that were asked for", "%d, and %d", asked, len(replay.Turns)-asked-stops)
	row(`A spoken "stop" worked`, "%s", stopped)
}

func BenchmarkInterrupt(b *testing.B) {
	a := open(b, "piper", "")
	var key, stop, resume []time.Duration
	direct(b, a, false, func(d *director) {
		measure := func(request string, after time.Duration, into *[]time.Duration, interrupt func() time.Duration) {
			if d.play(utter(b, voicetest.Owner, request)); d.waitForSound() {
				d.wait(after)
				at := interrupt()
				d.waitForQuiet(400 * time.Millisecond)
				*into = append(*into, max(0, d.playedAt-at))
			}
			d.wait(1500 * time.Millisecond)
			d.loop.Hush()
			d.wait(time.Second)
		}
		for i := range 8 {
			after := 2*time.Second + time.Duration(i)*130*time.Millisecond
			measure("Jarvis, why is the sky blue?", after, &key, func() time.Duration {
				d.loop.Press()
				d.loop.Release()
				return d.now
			})
			measure("Jarvis, why is the sky blue?", after, &stop, func() time.Duration {
				d.play(utter(b, speakers[i%len(speakers)], "Stop."))
				return d.now - 50*time.Millisecond
			})
			measure("Jarvis, set a timer for five minutes,", time.Duration(i+1)*60*time.Millisecond, &resume, func() time.Duration {
				at, rest := d.now+50*time.Millisecond, utter(b, voicetest.Owner, "and thirty seconds.")
				d.play(rest)
				playedAt := d.playedAt
				d.wait(3 * time.Second) // The amended reply is not the one that is timed.
				d.playedAt = playedAt
				return at
			})
		}
	})
	fmt.Println("\nA reply stops, in a room with a loud echo: median and worst, ms")
	row("After the hotkey", "%d, %d", ms(key, 50), ms(key, 100))
	row(`After the end of a spoken "stop"`, "%d, %d", ms(stop, 50), ms(stop, 100))
	row("When the speaker goes on after an early end", "%d, %d", ms(resume, 50), ms(resume, 100))
}

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"jarvis/agent/tool"
	"jarvis/voice"
)

// BenchmarkAnswers gives a word or two in answer to JARVIS's questions, in a room with a loud echo.
func BenchmarkAnswers(b *testing.B) {
	a := open(b, "piper", "")
	a.House.Set("recordings", house)
	pairs := [][2]string{{"pasta", "rice"}, {"eggs", "bread"}, {"tea", "beans"}, {"wash", "pie"}, {"soup", "cake"}, {"fish", "peas"}}
	fmt.Println("\nShort answers that are taken")
	for _, gap := range []time.Duration{100 * time.Millisecond, 700 * time.Millisecond} {
		var taken tally
		for i, speaker := range speakers {
			labels := pairs[i%len(pairs)]
			for _, c := range []struct{ request, answer, outcome string }{
				{"set a timer", "Five minutes.", "seconds:300"},
				{"cancel the timer", labels[0] + ".", labels[0]}, {"cancel the timer", labels[1] + ".", labels[1]},
				{"cancel the timer", "The " + labels[0] + " one.", labels[0]},
				{"please unlock the front door", "Yes.", "hotkey"}, {"please unlock the front door", "No.", "I won't"},
			} {
				reset(b, a)
				for _, label := range labels {
					_, err := a.Call(b.Context(), "timer_set", tool.Args{"seconds": 900, "label": label})
					must(b, err)
				}
				replay := direct(b, a, true, func(d *director) {
					d.wait(time.Second)
					d.play(utter(b, speaker, "Jarvis, "+c.request+"."))
					d.waitForSound()
					for d.state == voice.Thinking || d.state == voice.Speaking || d.now-d.playedAt < gap {
						d.wait(frame)
					}
					d.play(utter(b, speaker, c.answer))
				})
				if turns := replay.Turns; !taken.add(len(turns) == 2 && strings.Contains(fmt.Sprint(turns[1].Calls, turns[1].Reply), c.outcome)) {
					miss(speaker+" "+c.answer, replay)
				}
			}
		}
		row(fmt.Sprintf("%v after the question", gap), "%s", taken)
	}
}

// Package bench measures the voice loop beside Home Assistant's local pipeline. docs/performance.md gives the method.
package bench

import (
	"flag"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"jarvis/app"
	"jarvis/internal/testbed"
	"jarvis/voice"
	"jarvis/voice/audio"
	"jarvis/voice/models"
	"jarvis/voice/vad"
	"jarvis/voice/voicetest"
)

var (
	data   = flag.String("data", "", "the folder of recordings")
	detail = flag.Bool("detail", false, "print each miss")
	only   = flag.String("background", "", "quiet, kitchen, talk or music; without it, all")
	rushed = flag.Bool("rushed", false, "pace nothing: for tuning only, since times then leave out all computing")
)

var must = testbed.Must

func init() { slog.SetDefault(slog.New(slog.DiscardHandler)) }

// open starts a JARVIS with the default settings, but for the voice and the model's address.
func open(b *testing.B, voice, ollama string) *app.App {
	b.Helper()
	home := app.Home(b.TempDir())
	if ollama == "" {
		ollama = "http://" + testbed.FreeAddress(b)
	}
	config := fmt.Sprintf("speaking.voice = %q\nmodel.host = %q\nmodel.name = %q\n", voice, ollama, testbed.TinyModel)
	if *laden {
		config += busyTeam(b)
	}
	must(b, os.WriteFile(home.Path("config.toml"), []byte(config), 0o600))
	a, err := app.Open(b.Context(), home, models.FromEnvironment(), time.Now)
	must(b, err)
	b.Cleanup(func() { must(b, a.Close()) })
	if *laden {
		lade(b, a, home.Path("vault"))
	}
	return a
}

// A clip is a recording with its words.
type clip struct {
	name, text string
	sound      []float32
}

// clips reads the files that match a pattern in the data. Their names stand for their words.
func clips(b *testing.B, pattern string) (all []clip) {
	b.Helper()
	paths, _ := filepath.Glob(filepath.Join(*data, pattern))
	if len(paths) == 0 {
		b.Fatalf("no recordings match %s in %q; give the folder as DATA", pattern, *data)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		all = append(all, clip{name, name, voicetest.Read(b, path)})
	}
	return all
}

// voiced finds the speech offline: from the first to the last 10 ms that the detector takes for speech
// and that are within 30 dB of the loudest and 6 dB over the quietest tenth.
func voiced(b *testing.B, sound []float32) (from, to int) {
	b.Helper()
	const step = audio.HearingRate / 100
	detector, speech := vad.New(), []bool{}
	for frame := range slices.Chunk(slices.Concat(sound, make([]float32, 3*vad.Frame-len(sound)%vad.Frame)), vad.Frame) {
		probability, err := detector.Speech(frame)
		must(b, err)
		speech = append(speech, probability >= 0.5)
	}
	var levels []float64
	for moment := range slices.Chunk(sound, step) {
		levels = append(levels, audio.Level(moment))
	}
	floor := max(slices.Max(levels)-30, min(percentile(levels, 10)+6, slices.Max(levels)-15))
	from = -1
	for i, level := range levels {
		if frame := i * step / vad.Frame; level > floor && slices.Contains(speech[frame:frame+3], true) {
			if to = min(len(sound), (i+1)*step); from < 0 {
				from = i * step
			}
		}
	}
	if from < 0 {
		return 0, len(sound)
	}
	return from, to
}

// words returns the speech of a recording, with 50 ms at each end.
func words(b *testing.B, sound []float32) []float32 {
	const edge = audio.HearingRate / 20
	from, to := voiced(b, sound)
	return sound[max(0, from-edge):min(len(sound), to+edge)]
}

func speechEnd(b *testing.B, sound []float32) time.Duration {
	_, to := voiced(b, sound)
	return audio.Duration(to, audio.HearingRate)
}

// level returns a sound scaled to so many decibels from the speech of another.
func level(b *testing.B, sound, speech []float32, decibels float64) []float32 {
	return audio.Scaled(sound, float32(math.Pow(10, (audio.Level(words(b, speech))+decibels-audio.Level(sound))/20)))
}

// listen plays a sound to JARVIS. It cuts the reply off once the sound and a full pause are over, to save time.
func listen(b *testing.B, a *app.App, sound []float32, options app.ReplayOptions) app.Replay {
	b.Helper()
	var loop *voice.Loop
	options.Fast, options.OnLoop = options.Fast || *rushed, func(l *voice.Loop) { loop = l }
	room, after, sounded := voice.Recording(sound), 0, false
	replay, err := a.Replay(b.Context(), func(played []float32) ([]float32, bool) {
		heard, more := room(played)
		if !more {
			after++
		}
		if sounded && after > 50 {
			loop.Hush()
		}
		sounded = sounded || !more && audio.FirstAudible(played) >= 0
		return heard, more
	}, options)
	must(b, err)
	return replay
}

func percentile[T float64 | time.Duration](values []T, percent int) T {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[(len(values)*percent+99)/100-1]
}

func ms(values []time.Duration, percent int) int64 { return percentile(values, percent).Milliseconds() }

// A tally counts how often something held.
type tally struct{ yes, of int }

func (t *tally) add(held bool) bool {
	if t.of++; held {
		t.yes++
	}
	return held
}

func (t tally) String() string {
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(t.yes)/float64(t.of), t.yes, t.of)
}

func row(name, format string, args ...any) {
	fmt.Printf("  %-52s %s\n", name, fmt.Sprintf(format, args...))
}

func miss(what string, replay app.Replay) {
	if *detail {
		fmt.Printf("    %s: woke %t", what, replay.Woke)
		for _, turn := range replay.Turns {
			fmt.Printf(", %q at %d", turn.Heard, turn.Timing.Ended.Milliseconds())
		}
		fmt.Println()
	}
}

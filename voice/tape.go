package voice

import (
	"slices"
	"time"

	"jarvis/voice/audio"
	"jarvis/voice/vad"
)

// longestTurn is the most that one request may last.
const longestTurn = 60 * time.Second

var (
	// preRoll is kept from before speech is detected, so that the first sound of it is whole.
	preRoll    = frames(300 * time.Millisecond)
	tapeLength = frames(longestTurn) + frames(10*time.Second)
)

// A tape holds the microphone's latest frames, by their number. It is the only copy, and only in memory.
type tape struct {
	first  int
	frames []frame
}

type frame struct {
	samples []float32
	level   float64
	// voice says that someone speaks, and speech that it counts as part of the utterance.
	voice, speech bool
	owners        bool // It was part of a request.
}

// add puts frame number now on the tape, and forgets those before keep.
func (t *tape) add(now int, f frame, keep int) {
	if now != t.first+len(t.frames) { // The microphone was away.
		t.first, t.frames = now, nil
	}
	t.frames = append(t.frames, f)
	if drop := max(keep, now-tapeLength) - t.first; drop > 0 {
		clear(t.frames[:drop])
		t.first, t.frames = t.first+drop, t.frames[drop:]
	}
}

func (t *tape) span(from, to int) []frame {
	clamp := func(at int) int { return max(0, min(at-t.first, len(t.frames))) }
	return t.frames[clamp(from):clamp(max(from, to))]
}

// sound has silence for the frames before the tape began. Whisper misses a word at the very start of its window.
func (t *tape) sound(from, to int) []float32 {
	samples := make([]float32, max(0, min(t.first-from, preRoll))*vad.Frame)
	for _, f := range t.span(from, to) {
		samples = append(samples, f.samples...)
	}
	return samples
}

// onsets lists the frames of a span at which a voice passes a level, after a pause under it.
func (t *tape) onsets(from, to int, level float64) (onsets []int) {
	last := from - preRoll
	for i, f := range t.span(from, to) {
		if at := max(from, t.first) + i; f.voice && !f.owners && f.level > level {
			if at-last >= preRoll {
				onsets = append(onsets, at)
			}
			last = at
		}
	}
	return onsets
}

// claim marks a span as the owner's.
func (t *tape) claim(from, to int) {
	span := t.span(from, to)
	for i := range span {
		span[i].owners = true
	}
}

// loudness is the level of the vowels in a span, and voiced how many of its frames hold speech.
func (t *tape) loudness(from, to int) (level float64, voiced int) {
	return t.vowels(from, to, func(f frame) bool { return f.speech })
}

// talk is loudness for the speech that wasn't meant for JARVIS.
func (t *tape) talk(from, to int) (level float64, voiced int) {
	return t.vowels(from, to, func(f frame) bool { return f.voice && !f.owners })
}

// floor is the level of a span's quiet moments.
func (t *tape) floor(from, to int) float64 {
	levels := t.levels(from, to, func(frame) bool { return true })
	return levels[len(levels)/10]
}

func (t *tape) vowels(from, to int, counts func(frame) bool) (level float64, voiced int) {
	levels := t.levels(from, to, counts)
	if len(levels) == 0 {
		return audio.Level(nil), 0
	}
	return levels[len(levels)*9/10], len(levels)
}

// levels are in rising order.
func (t *tape) levels(from, to int, counts func(frame) bool) (levels []float64) {
	for _, f := range t.span(from, to) {
		if counts(f) {
			levels = append(levels, f.level)
		}
	}
	slices.Sort(levels)
	return levels
}

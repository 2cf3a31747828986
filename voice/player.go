package voice

import (
	"math"
	"sync"
	"time"

	"jarvis/voice/audio"
)

// fade is how many samples a sound takes to stop or go on without a click: 5 ms.
const fade = audio.SpeakingRate / 200

// A player is the queue of sound for the speaker. It has a lock of its own, since the speaker can't wait for the loop.
type player struct {
	mu    sync.Mutex
	queue []float32
	held  bool
	gain  float32
}

func (p *player) add(samples []float32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.queue) == 0 {
		p.gain = 1
	}
	p.queue = append(p.queue, samples...)
}

// mix lays a sound over what is about to be played.
func (p *player) mix(samples []float32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = append(p.queue, make([]float32, max(0, len(samples)-len(p.queue)))...)
	for i, sample := range samples {
		p.queue[i] += sample
	}
}

// hold pauses the sound, or lets it go on.
func (p *player) hold(held bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held = held
}

func (p *player) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = p.queue[:min(len(p.queue), int(p.gain*fade))]
	for i := range p.queue {
		p.queue[i] *= 1 - float32(i)/float32(len(p.queue))
	}
	p.held = false
}

func (p *player) queued() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return audio.Duration(len(p.queue), audio.SpeakingRate)
}

func (p *player) fill(out []float32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(out)
	step := float32(1) / fade
	if p.held {
		step = -step
	}
	for i := range min(len(out), len(p.queue)) {
		if p.gain = max(0, min(p.gain+step, 1)); p.gain == 0 {
			return
		}
		out[i], p.queue = p.queue[0]*p.gain, p.queue[1:]
	}
}

func silence(d time.Duration) []float32 { return make([]float32, audio.Samples(d, audio.SpeakingRate)) }

var (
	// readySound says that JARVIS is listening.
	readySound = bell(0.12, 60*time.Millisecond, 90*time.Millisecond, 880, 1318.5)
	ringSound  = sync.OnceValue(func() []float32 {
		return bell(0.3, 160*time.Millisecond, 500*time.Millisecond, 1046.5, 1318.5, 1568, 2093)
	})
)

// bell strikes the pitches in turn, each dying away over its length.
func bell(volume float64, step, length time.Duration, pitches ...float64) []float32 {
	samples := silence(step*time.Duration(len(pitches)-1) + length)
	for n, pitch := range pitches {
		note := samples[audio.Samples(step*time.Duration(n), audio.SpeakingRate):][:audio.Samples(length, audio.SpeakingRate)]
		for i := range note {
			envelope := min(1, float64(i)/fade) * math.Pow(1-float64(i)/float64(len(note)), 2)
			note[i] += float32(volume * envelope * math.Sin(2*math.Pi*pitch*float64(i)/audio.SpeakingRate))
		}
	}
	return samples
}

// Package vad tells speech from other sound, with the Silero network.
package vad

import (
	"context"
	"slices"
	"sync"

	"jarvis/internal/native"
	"jarvis/internal/onnx"
	"jarvis/voice/audio"
)

const (
	// Frame is how many samples, at audio.HearingRate, are judged at a time: 32 ms.
	Frame = 512
	// overlap is how much of the frame before it the network sees with each frame.
	overlap = 64
	memory  = 128
	// settled is how many frames it takes to get used to a room: a second.
	settled = 32
)

// network is small, holds no state, and serves every stream for the life of the process.
var network = sync.OnceValues(func() (*onnx.Model, error) {
	if err := onnx.Start(); err != nil {
		return nil, err
	}
	path := native.Path("silero.onnx")
	model, err := onnx.Open(path, 1, []string{"input", "h", "c"}, []string{"speech_probs", "hn", "cn"})
	if err != nil {
		return nil, native.Damaged(err, path)
	}
	return model, nil
})

// Start loads the network ahead of its first use.
func Start() error {
	_, err := network()
	return err
}

// A Detector follows one stream of sound.
type Detector struct {
	input, hidden, cell []float32
	// levels are those of the latest frames, and calm counts the frames since anything like speech.
	levels [settled]float64
	calm   int
}

// New starts a stream.
func New() *Detector {
	return &Detector{input: make([]float32, overlap+Frame), hidden: make([]float32, memory), cell: make([]float32, memory)}
}

// Speech is the probability that the stream's next frame holds speech.
func (d *Detector) Speech(frame []float32) (float32, error) {
	model, err := network()
	if err != nil {
		return 0, err
	}
	copy(d.input[:overlap], d.input[Frame:])
	copy(d.input[overlap:], frame)
	if d.hearsOnlyTheRoom(audio.Level(frame)) {
		return 0, nil
	}
	outputs, err := model.Run(context.Background(),
		onnx.Tensor(d.input, 1, overlap+Frame), onnx.Tensor(d.hidden, 1, 1, memory), onnx.Tensor(d.cell, 1, 1, memory))
	if err != nil {
		return 0, err
	}
	d.hidden, d.cell = outputs[1], outputs[2]
	if d.calm++; outputs[0][0] > 0.1 {
		d.calm = 0
	}
	return outputs[0][0], nil
}

// hearsOnlyTheRoom spares the network a quiet room's steady hum, once it has had a second to get used to that.
func (d *Detector) hearsOnlyTheRoom(level float64) bool {
	const quiet, wobble = -50, 4 // In decibels.
	copy(d.levels[:], d.levels[1:])
	d.levels[settled-1] = level
	sorted := d.levels
	slices.Sort(sorted[:])
	hum := sorted[settled/4] // The least would be thrown by a dropout, or by a rumble's troughs.
	return d.calm >= settled && level < min(quiet, hum+wobble)
}

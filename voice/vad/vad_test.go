package vad_test

import (
	"slices"
	"testing"

	"jarvis/internal/testbed"
	"jarvis/voice/audio"
	"jarvis/voice/vad"
	"jarvis/voice/voicetest"
)

func probabilities(t *testing.T, d *vad.Detector, sound []float32) (all []float32) {
	for frame := range slices.Chunk(sound[:len(sound)/vad.Frame*vad.Frame], vad.Frame) {
		probability, err := d.Speech(frame)
		testbed.Must(t, err)
		all = append(all, probability)
	}
	return all
}

func TestAQuietRoomSparesTheNetworkAndFaintSpeechDoesNot(t *testing.T) {
	hiss, rumble := voicetest.Noise(5, 0.0005), voicetest.Noise(5, 0.0003)
	for i := 1; i < len(rumble); i++ {
		rumble[i] += 0.97 * rumble[i-1]
	}
	speech := voicetest.Say(t, "Jarvis, what time is it?")
	speech = audio.Scaled(speech, 0.01/audio.Peak(speech))
	for name, room := range map[string][]float32{"hiss": hiss, "rumble": rumble} {
		d := vad.New()
		probabilities(t, d, slices.Concat(voicetest.Pause(2), room[:2*audio.HearingRate])) // A microphone may start with zeros.
		all := probabilities(t, d, room)
		// The network never gives exactly zero.
		if judged := slices.DeleteFunc(slices.Clone(all), func(p float32) bool { return p == 0 }); len(judged) > len(all)/10 {
			t.Errorf("%s: the network judged %d frames of %d", name, len(judged), len(all))
		}
		const halfASecond = 16
		if start := probabilities(t, d, voicetest.Mix(speech, room))[:halfASecond]; slices.Max(start) < 0.5 {
			t.Errorf("%s: speech began with %.2f", name, start)
		}
	}
}

//go:build full

package app

import (
	"strings"
	"testing"

	"jarvis/voice"
	"jarvis/voice/audio"
	"jarvis/voice/voicetest"
)

func TestFullItalianIsHeardAndSpoken(t *testing.T) {
	a := open(t, `language = "it"`)
	question := voicetest.SayAs(t, "kokoro:im_nicola", "Jarvis, perché il cielo è blu?")
	got := replay(t, a, voice.Recording(sound(t, question)), ReplayOptions{Wake: true})
	if len(got.Turns) != 1 || !strings.Contains(strings.ToLower(got.Turns[0].Heard), "cielo") {
		t.Errorf("got %+v", got.Turns)
	}
	command := voicetest.SayAs(t, "kokoro:im_nicola", "Jarvis, imposta un timer di venticinque minuti.")
	got = replay(t, a, voice.Recording(sound(t, command)), ReplayOptions{Wake: true})
	if len(got.Turns) != 1 || got.Turns[0].Reply != "Timer avviato per 25 minuti, signore." {
		t.Errorf("got %+v", got.Turns)
	}
	samples, err := a.Speech(t.Context(), "Buonasera, la cena è pronta in cucina.")
	must(t, err)
	if text, err := a.Transcribe(t.Context(), audio.WAV(samples, audio.SpeakingRate)); err != nil || !strings.Contains(text, "pronta in cucina") {
		t.Errorf("heard %q, %v", text, err)
	}
}

package voice

import (
	"slices"
	"time"

	"jarvis/internal/spoken"
	"jarvis/voice/audio"
	"jarvis/voice/hearing"
)

// In noise, Whisper errs differently when the same sound is played a little slower or faster. So a short
// request that is no command is heard again, in the pause that it must wait out anyway.

// clearBy is how far under the speech, in decibels, the quiet moments of a room without noise are.
const clearBy = 28.0

var (
	// stretches make a sound so many times as long, for each further hearing.
	stretches    = []float64{1.1, 0.9}
	longestAgain = frames(5 * time.Second)
	// againPause is longer than the gaps between words, and lastAgain the latest that leaves time for a hearing.
	againPause, lastAgain = frames(300 * time.Millisecond), frames(950 * time.Millisecond)
)

// mayBeMisheard reports whether another hearing is due, now or once the pause is long enough.
func (l *Loop) mayBeMisheard(u *utterance) bool {
	if u.again == len(stretches) || u.text == "" || u.sent != "" || u.reading >= spoken.Cautious || u.end-u.start > longestAgain || l.now-u.end > lastAgain {
		return false
	}
	level, voiced := l.ear.tape.loudness(u.start, u.end)
	return voiced >= u.shortest() && l.ear.tape.floor(u.start, u.end) > level-clearBy
}

// againAfter is the silence that the next hearing waits for. It takes that in too, where a last soft word may be.
func (u *utterance) againAfter() int { return (u.again + 1) * againPause }

func (l *Loop) hearAgain(u *utterance) {
	samples := l.ear.tape.sound(u.start, min(l.now, u.end+u.againAfter()))
	samples = audio.Resample(samples, audio.HearingRate, int(stretches[u.again]*audio.HearingRate))
	u.again++
	l.transcribeSound(u, hearing.Request{Samples: samples, Name: u.name, Judge: l.judge(u, l.readSentences)}, func(t hearing.Transcript) {
		text, _ := l.request(u, t.Text)
		text, reading := l.read(u, text)
		before, now := spoken.Words(firstSentence(u.text)), spoken.Words(text)
		cutShort := len(now) < len(before) && slices.Equal(now, before[:len(now)]) // The rest may be an exception.
		if (reading == spoken.Command || reading == spoken.Cautious) && len(now) > 1 && !cutShort {
			u.text, u.reading = text, reading
		}
	})
}

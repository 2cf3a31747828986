package voice

import (
	"regexp"
	"strings"
	"time"

	"jarvis/internal/spoken"
	"jarvis/voice/hearing"
)

// A radio or a conversation never pauses for the owner, and is speech to the detector. All that
// tells the two apart is that the owner is louder. Levels are in decibels.
const (
	// standsOut is how far over the talk's vowels a new voice must be.
	standsOut = 5.5
	// softest is how far under their loudest the owner's stressed vowels go.
	softest = 10.0
)

var (
	// enoughTalk is how much speech must have been overheard to know its level.
	enoughTalk = frames(900 * time.Millisecond)
	// talkPause is the least pause over talk, where only the owner's vowels count as speech.
	talkPause = frames(380 * time.Millisecond)
	// murmur is how long speech may stay soft before it is suspected of being someone else's.
	murmur = frames(800 * time.Millisecond)
)

// talk is other speech in the room.
type talk struct {
	known bool
	floor float64 // Only what is louder is the owner's.
}

// talkUnder returns the talk of the last seconds, if a voice of this level stands out from it.
func (l *Loop) talkUnder(level float64) talk {
	vowels, voiced := l.ear.tape.talk(l.now-memory, l.now-preRoll)
	return talk{voiced >= enoughTalk && level > vowels+standsOut, vowels + 2}
}

func (u *utterance) pause(inQuiet int) int {
	if u.talk.known {
		return talkPause
	}
	return inQuiet
}

// strays is how many words of the talk may be heard before the owner's first.
func (u *utterance) strays() int {
	if u.talk.known {
		return 4
	}
	return 0
}

// shortest is the least speech that may be a word.
func (u *utterance) shortest() int {
	if u.talk.known {
		return 2
	}
	return shortestPhrase
}

// onlyMurmurs reports whether speech has gone on softly. A word that starts softly after a pause is no murmur.
func (l *Loop) onlyMurmurs(u *utterance) bool {
	if u.talk.known || l.ear.key.down || l.now-u.loudEnd < murmur || u.loudEnd-u.start > longestCommand {
		return false
	}
	_, soft := l.ear.tape.loudness(l.now-murmur, l.now)
	return soft >= murmur/2 && (u.searched < u.loudEnd || u.cancel != nil)
}

// searchMurmur finds talk that began too late to be known: if the loud part holds a command, and the
// soft part doesn't continue it, that is someone else. Otherwise it is the owner trailing off.
func (l *Loop) searchMurmur(u *utterance) {
	if u.cancel != nil {
		return
	}
	u.searched = l.now
	opening := func(u *utterance, text string) (string, spoken.Reading) {
		if l.Read(text, u.sent != "") < spoken.Cautious {
			text = firstSentence(text)
		}
		return l.readSentences(u, text)
	}
	l.transcribe(u, u.start, hearing.Request{Name: u.name, Judge: l.judge(u, opening)}, func(t hearing.Transcript) {
		text, _ := l.request(u, t.Text)
		if text, reading := opening(u, text); reading >= spoken.Command {
			u.talk = talk{true, u.peak - softest}
			u.text, u.reading, u.end, u.heardTo = text, reading, u.loudEnd, u.loudEnd
		}
	})
}

var sentence = regexp.MustCompile(`\S.*?(?:[.?!]+"?(?:\s+|$)|$)`)

func firstSentence(text string) string { return strings.TrimSpace(sentence.FindString(text)) }

// sentences lists each run of a text's sentences but the whole, longest first.
func sentences(text string) (runs []string) {
	const most = 8
	all := sentence.FindAllString(text, most)
	for count := len(all) - 1; count > 0; count-- {
		for from := 0; from+count <= len(all); from++ {
			runs = append(runs, strings.TrimSpace(strings.Join(all[from:from+count], "")))
		}
	}
	return runs
}

// shortenings lists a text without its last word or few, unless those may be more of it: "… in ten minutes".
func shortenings(text string, links func(word string) bool) (texts []string) {
	words := strings.Fields(text)
	for keep := len(words) - 1; keep >= max(2, len(words)-3); keep-- {
		if !links(words[keep]) {
			texts = append(texts, strings.Join(words[:keep], " "))
		}
	}
	return texts
}

package voice

import (
	"slices"
	"strings"
	"time"

	"jarvis/internal/spoken"
	"jarvis/voice/hearing"
)

// quieterBy is how far under the owner's last request, in decibels, speech is taken for someone else's.
const quieterBy = 6.0

var (
	// phrasePause ends a phrase: the unit in which overheard speech is searched for the name.
	phrasePause = frames(120 * time.Millisecond)
	// shortestPhrase is less than any word, and more than most clicks.
	shortestPhrase = frames(120 * time.Millisecond)
	longestPhrase  = frames(8 * time.Second)
	// peekAfter is when the start of a first phrase is searched, so that the face wakes while the owner still speaks.
	peekAfter  = frames(1200 * time.Millisecond)
	nameLength = frames(time.Second)
	// nameWait is how long JARVIS listens after its name alone, or a tap of the key.
	nameWait = frames(5 * time.Second)
	// longestLead is the longest request that the name may follow.
	longestLead = frames(12 * time.Second)
)

// A phrase is overheard speech, which is kept only while the name may still follow it.
type phrase struct {
	start int
	text  string
	level float64
	trace hearing.Trace
}

// isChatter reports whether it has gone on without the name, and stands out from nothing.
func (u *utterance) isChatter() bool { return len(u.phrases) > 1 && !u.talk.known }

// overhear searches each phrase once, for the name or a request that was invited.
func (l *Loop) overhear(u *utterance) {
	if u.cancel != nil {
		return
	}
	quiet := l.now - u.end
	if u.heardTo >= u.end {
		u.phraseStart = max(u.phraseStart, l.now-preRoll)
		if quiet >= l.fullPause() {
			l.dropUtterance()
		}
		return
	}
	from, to, end := u.phraseStart, l.now, u.end
	if u.talk.known { // Whisper keeps to the voice that it hears first.
		if onsets := l.ear.tape.onsets(from, to, u.peak-softest); len(onsets) > 0 {
			from = max(from, onsets[0]-onsetLead)
		}
	}
	level, voiced := l.ear.tape.loudness(from, to)
	request := hearing.Request{Name: hearing.AtEitherEnd, Overheard: u.isChatter()}
	switch {
	case quiet >= u.pause(phrasePause) && voiced < u.shortest():
		u.heardTo = end
	case quiet >= u.pause(phrasePause) || to-from >= longestPhrase:
		request.Judge = l.judge(u, l.readSentences)
		l.transcribe(u, from, request, func(t hearing.Transcript) {
			u.heardTo, u.phraseStart = end, to
			if end == to { // Cut in mid-speech, perhaps through the name.
				u.phraseStart -= nameLength
			}
			l.overheard(u, phrase{from, t.Text, level, t.Trace}, t)
		})
	case !u.peeked && len(u.phrases) == 0 && quiet == 0 && voiced >= peekAfter:
		u.peeked, request.Overheard = true, true
		l.transcribe(u, from, request, func(t hearing.Transcript) {
			if _, after, named := l.cutName(u, t.Text); named && after != "" {
				l.wake(u, from, hearing.KnownToOpenIt)
			}
		})
	}
}

func (l *Loop) overheard(u *utterance, p phrase, t hearing.Transcript) {
	before, after, named := l.cutName(u, t.Text)
	if named && after != "" {
		l.wake(u, p.start, hearing.KnownToOpenIt)
		l.understand(u, t)
		return
	}
	p.text = before
	u.phrases = slices.DeleteFunc(append(u.phrases, p), func(old phrase) bool { return old.start < l.now-longestLead })
	if len(u.phrases) == 0 {
		return
	}
	whole := u.phrases[0].start == u.start
	u.start = u.phrases[0].start
	start, text, reading := l.lastRequest(u, named)
	switch {
	case named:
		if reading == spoken.Unknown && (!whole || u.talk.known || len(spoken.Words(text)) < 3) {
			l.wake(u, p.start, hearing.KnownToOpenIt)
			u.chime, u.nameEnd = true, u.phraseStart
			return
		}
		l.wake(u, u.phraseStart, hearing.AsAnyWord)
		u.text, u.reading = text, reading
	case text != "" && l.invites(u, p, reading, whole && start == u.start):
		l.address(u, start, hearing.AsAnyWord)
		u.text, u.reading = text, reading
	case !u.own && !l.name.In(p.text) && !l.giveBenefitOfDoubt(u): // A name that was heard was only a mention.
		l.lookAgain(u, p)
	}
}

func joined(phrases []phrase) string {
	var texts []string
	for _, p := range phrases {
		texts = append(texts, p.text)
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}

// lastRequest joins as many of the last phrases as make a request, or else all that are in the last one's voice.
func (l *Loop) lastRequest(u *utterance, named bool) (start int, text string, reading spoken.Reading) {
	if !named && u.invitation.until == 0 {
		return 0, "", spoken.Unknown
	}
	first := len(u.phrases) - 1
	for first > 0 && u.phrases[first-1].level > u.phrases[len(u.phrases)-1].level-quieterBy {
		first--
	}
	for from := first; from < len(u.phrases); from++ {
		if text, reading := l.read(u, joined(u.phrases[from:])); reading != spoken.Unknown {
			return u.phrases[from].start, text, reading
		}
	}
	return u.phrases[first].start, joined(u.phrases[first:]), spoken.Unknown
}

// invites reports whether speech without the name is taken. whole says that no other speech ran into it.
func (l *Loop) invites(u *utterance, p phrase, reading spoken.Reading, whole bool) bool {
	invited := u.invitation
	inOwnersVoice := p.level > l.ear.ownerLevel-quieterBy || l.ear.ownerLevel == 0
	switch {
	case invited.until == 0:
		return false
	case reading == spoken.Stop:
		return l.mouth.reply != nil || l.ringing() || whole
	case invited.kind == forCommands:
		return reading >= spoken.Cautious && l.ringing()
	case invited.kind == forAnswer:
		return reading >= spoken.Cautious || inOwnersVoice && !u.own
	case reading == spoken.Command:
		return inOwnersVoice || l.Mode == Always
	}
	const longestFollowUp = 25 // In words. A longer speech is for someone else.
	return reading != spoken.Unknown && whole && len(strings.Fields(p.text)) <= longestFollowUp && !u.own && (inOwnersVoice || l.Mode == Always)
}

func (l *Loop) wake(u *utterance, start int, name hearing.Expectation) {
	l.OnWake()
	l.interrupt()
	l.address(u, start, name)
	l.ear.invitation = u.awaitRequest()
}

// awaitRequest lets the request follow the name after any pause.
func (u *utterance) awaitRequest() invitation {
	return invitation{until: u.end + nameWait, kind: forAnything, talk: u.talk}
}

func (l *Loop) address(u *utterance, start int, name hearing.Expectation) {
	u.addressed, u.start, u.name, u.phrases = true, start, name, nil
	u.heardTo = min(u.heardTo, u.end)
}

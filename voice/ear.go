package voice

import (
	"context"
	"time"

	"jarvis/internal/spoken"
	"jarvis/voice/audio"
	"jarvis/voice/hearing"
)

const (
	// Speech starts when the detector is this sure, and goes on until it is less sure than that.
	speechStarts, speechStops = 0.5, 0.35
	// fadedBy is how far under the speaker's vowels, in decibels, a sound is no longer their speech.
	// The detector alone takes a tenth of a second more to let go.
	fadedBy = 32.0
)

var (
	// memory is how much is kept while nobody speaks.
	memory = frames(6 * time.Second)
	// echoDelay is how long after JARVIS stops a sound that begins may still be its own.
	echoDelay = frames(150 * time.Millisecond)
)

// A speechGate turns the detector's probabilities into verdicts.
type speechGate bool

func (g *speechGate) passes(probability float32) bool {
	*g = probability >= speechStarts || *g && probability >= speechStops
	return bool(*g)
}

// ear is the listening half of the loop's state.
type ear struct {
	tape tape
	// live says that the microphone has given more than zeros.
	live       bool
	gate       speechGate
	utterance  *utterance
	invitation invitation
	key        key
	// ownerLevel is the loudness of the owner's last request.
	ownerLevel float64
	dictation  *dictation
}

func (e *ear) attending() bool {
	return e.key.down || e.dictation != nil || e.utterance != nil && e.utterance.addressed
}

// An invitation lets speech that starts in time go without the wake word.
type invitation struct {
	until int
	kind  invitationKind
	byKey bool
	talk  talk // What the name stood out from.
}

type invitationKind int

const (
	forCommands invitationKind = iota // Something rings, or JARVIS is speaking.
	forRequests                       // A reply has just ended, or the mode is Always.
	forAnswer                         // JARVIS has asked something.
	forAnything                       // The owner has said its name, or pressed the key.
)

// open reports whether JARVIS is waiting for the owner in particular.
func (i invitation) open(now int) bool { return now < i.until && i.kind >= forAnswer }

// An utterance is speech up to the next full pause. It is overheard until it proves to be addressed to JARVIS.
type utterance struct {
	// start is the first frame to transcribe, and end follows the last one that held speech.
	start, end int
	// peak is its loudest level, and loudEnd follows the last frame that was near that.
	peak       float64
	loudEnd    int
	talk       talk
	invitation invitation
	// own says that it began while JARVIS was speaking and may be the echo, and nearOwn that it may only open with that.
	own, nearOwn bool

	// cancel is set while it is being transcribed. Its speech has been transcribed up to heardTo.
	cancel  context.CancelFunc
	heardTo int

	// While it is overheard:
	phrases     []phrase
	phraseStart int
	peeked      bool

	// Once it is addressed:
	addressed bool
	name      hearing.Expectation
	text      string
	reading   spoken.Reading
	timing    Timing
	sent      string // The text that was handed over, if any.
	sentEnd   int    // And where its speech ended.
	fresh     int    // Frames of speech since then.
	closed    bool   // It takes no more speech.
	nameEnd   int    // The frame after a name that came alone.
	searched  int    // When a murmur was last searched for a command.
	again     int    // How often its present speech has been heard again.
	chime     bool   // The name came alone, and hasn't been acknowledged.
}

func (l *Loop) hear(samples []float32, masked bool) {
	e := &l.ear
	probability, err := l.Detector.Speech(samples)
	if err != nil {
		l.OnError(err)
	}
	e.live = e.live || audio.Peak(samples) > 0
	f := frame{samples: samples, level: audio.Level(samples), voice: e.gate.passes(probability) && !masked}
	if f.voice {
		l.noteVoice(f.level)
	}
	keep := l.now - memory
	if u := e.utterance; u != nil {
		keep, f.speech = min(keep, u.start), f.voice && !u.closed && u.takes(f.level)
		if f.speech {
			u.extend(l.now, f.level)
			l.noteOutlasting(u)
		}
	}
	e.tape.add(l.now, f, keep)
}

// noteVoice begins an utterance if there is none, or if a louder voice has broken into overheard talk.
func (l *Loop) noteVoice(level float64) {
	e := &l.ear
	u := e.utterance
	if u != nil && (u.addressed || u.talk.known) {
		return
	}
	talk := l.talkUnder(level)
	if l.now < e.invitation.until && e.invitation.talk.known {
		talk = e.invitation.talk
	}
	if u == nil && (!talk.known || level > talk.floor) || u != nil && talk.known && level > talk.floor {
		l.dropUtterance()
		l.beginUtterance(l.now-preRoll, talk)
	}
}

func (u *utterance) takes(level float64) bool {
	return level > u.peak-fadedBy && (!u.talk.known || level > max(u.talk.floor, u.peak-softest))
}

func (u *utterance) extend(now int, level float64) {
	u.end, u.peak, u.fresh, u.again = now+1, max(u.peak, level), u.fresh+1, 0
	if level > u.peak-softest {
		u.loudEnd = u.end
	}
}

func (l *Loop) beginUtterance(start int, talk talk) {
	e := &l.ear
	invited := e.invitation
	switch {
	case e.key.down:
		invited = invitation{until: l.now + 1, kind: forAnything, byKey: true}
	case l.Mode == Open && l.mouth.reply == nil, e.dictation != nil:
		invited = invitation{until: l.now + 1, kind: forAnything}
	case l.now < invited.until:
	case l.Mode == Push:
		return
	case l.Mode == Always || l.Mode == Open:
		invited = invitation{until: l.now + 1, kind: forRequests}
	case l.mouth.reply != nil || l.ringing():
		invited = invitation{until: l.now + 1, kind: forCommands}
	default:
		invited = invitation{}
	}
	sinceOwn := l.now - l.mouth.soundedAt
	e.utterance = &utterance{
		start: start, end: l.now, heardTo: l.now, phraseStart: start, peak: audio.Level(nil), talk: talk,
		invitation: invited, addressed: invited.kind == forAnything,
		own: !l.NoEcho && sinceOwn <= echoDelay, nearOwn: !l.NoEcho && sinceOwn <= 3*preRoll,
	}
}

func (l *Loop) dropUtterance() {
	if u := l.ear.utterance; u != nil {
		if u.stopHearing(); u.addressed {
			l.ear.tape.claim(u.start, u.end)
		}
	}
	l.ear.utterance = nil
	l.holdReply(false)
}

func (u *utterance) stopHearing() {
	if u.cancel != nil {
		u.cancel()
		u.cancel = nil
	}
}

// deafen ends the turn when there is no microphone. Half a request is not acted on.
func (l *Loop) deafen() {
	l.dropUtterance()
	l.endDictation()
	l.ear = ear{ownerLevel: l.ear.ownerLevel}
}

func (l *Loop) advanceEar() {
	switch u := l.ear.utterance; {
	case l.ear.dictation != nil:
		l.takeDictation(l.ear.dictation, u)
	case u == nil:
	case u.addressed:
		l.follow(u)
	default:
		l.overhear(u)
	}
}

// transcribe hears the utterance from a frame until now, and applies the result unless it is dropped meanwhile.
func (l *Loop) transcribe(u *utterance, from int, request hearing.Request, apply func(hearing.Transcript)) {
	l.transcribeSpan(u, from, min(l.now, u.end+preRoll), request, apply)
}

func (l *Loop) transcribeSpan(u *utterance, from, to int, request hearing.Request, apply func(hearing.Transcript)) {
	request.Samples = l.ear.tape.sound(from, to)
	l.transcribeSound(u, request, apply)
}

func (l *Loop) transcribeSound(u *utterance, request hearing.Request, apply func(hearing.Transcript)) {
	var ctx context.Context
	ctx, u.cancel = context.WithCancel(l.ctx)
	request.Strays, request.Question = u.strays(), l.questionFor(u)
	began, end := l.clock(), u.end
	l.background(ctx, func() func() {
		transcript, err := l.Transcribe(ctx, request)
		return func() {
			u.stopHearing()
			if err != nil {
				l.OnError(err)
				l.dropUtterance()
				return
			}
			u.timing = Timing{SpeechEnded: time.Duration(end) * frameTime, Hearing: began, Heard: l.clock()}
			apply(transcript)
		}
	})
}

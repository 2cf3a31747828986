package voice

import (
	"context"
	"time"

	"jarvis/voice/audio"
)

const (
	// ahead is how much speech is made before it is due. More would be wasted on a reply that is cut off.
	ahead = 6 * time.Second
	// ownPieces is how many of the last pieces may still be in the air.
	ownPieces = 4
)

// mouth is the speaking half of the loop's state.
type mouth struct {
	reply   *reply
	notices []*notice
	// said holds the last pieces that were queued, and soundedAt the last frame in which a reply was audible.
	said      []string
	soundedAt int
}

// A reply is one thing that JARVIS is saying.
type reply struct {
	ctx    context.Context
	cancel context.CancelFunc
	script script
	pieces []string // Not yet made into sound.
	pause  []float32
	last   string // The last piece.

	writing, making, queued, audible bool
	// held pauses it while the speaker goes on with the request that it answers.
	held bool
	// mute lets it be written to its end though the voice has failed, or may not say it.
	mute bool

	request *Timing // Set if it answers the owner's voice.
	notice  *notice
}

// Say speaks what write hands to say, in the place of any reply. It returns when write has.
// The context that write gets ends when the reply is cut off.
func (l *Loop) Say(write func(ctx context.Context, say func(string))) {
	written := make(chan struct{})
	started := false
	l.change(func() {
		l.interrupt()
		started = true
		l.startReply(func(ctx context.Context, say func(string)) {
			defer close(written)
			write(ctx, say)
		})
	})
	if started {
		<-written
	}
}

func (l *Loop) startReply(write func(ctx context.Context, say func(string))) *reply {
	l.cutReply()
	r := &reply{script: newScript(l.Language, l.Openings()), writing: true}
	r.ctx, r.cancel = context.WithCancel(withPrivacy(l.ctx))
	l.mouth.reply = r
	l.background(r.ctx, func() func() {
		l.answering.Lock()
		defer l.answering.Unlock()
		write(r.ctx, func(text string) { l.change(func() { r.pieces = append(r.pieces, r.script.add(text)...) }) })
		return func() { r.pieces, r.writing = append(r.pieces, r.script.end()...), false }
	})
	return r
}

// tell starts a reply of the loop's own.
func (l *Loop) tell(text string) {
	l.startReply(func(_ context.Context, say func(string)) { say(text) })
}

func (l *Loop) cutReply() {
	if r := l.mouth.reply; r != nil {
		r.cancel()
	}
	l.mouth.reply = nil
	l.player.cut()
}

func (l *Loop) holdReply(held bool) {
	if r := l.mouth.reply; r != nil {
		r.held = held
		l.player.hold(held)
	}
}

// interrupt is the owner taking over. It reports whether JARVIS was making a sound, or about to.
func (l *Loop) interrupt() bool {
	busy := l.mouth.reply != nil
	l.cutReply()
	return l.acknowledgeNotices() || busy
}

func (l *Loop) advanceMouth() {
	l.ringThrough()
	r := l.mouth.reply
	switch {
	case r == nil:
		l.advanceNotices()
	case r.making || r.held:
	case len(r.pieces) > 0 && !r.mute:
		if l.player.queued() < ahead {
			l.makeSound(r)
		}
	case !r.writing && l.player.queued() == 0:
		r.cancel()
		l.mouth.reply = nil
		if r.notice != nil {
			r.notice.given(l.now)
		} else if r.request != nil && r.last != "" {
			l.inviteFollowUp(r.last)
		}
	}
}

func (l *Loop) makeSound(r *reply) {
	piece := r.pieces[0]
	if r.request != nil && r.last == "" {
		r.request.Answered = l.clock()
	}
	r.pieces, r.last, r.making = r.pieces[1:], piece, true
	l.background(r.ctx, func() func() {
		withheld := IsPrivate(r.ctx) && l.Locked != nil && l.Locked()
		if withheld {
			piece = lockedOut
		}
		samples, err := l.Speak(r.ctx, piece)
		return func() {
			if r.making, r.mute = false, withheld; err != nil {
				r.mute = true
				l.OnError(err)
				return
			}
			if l.player.queued() > 0 { // If not, the wait for this piece was pause enough.
				l.player.add(r.pause)
			}
			l.player.add(samples)
			r.pause, r.queued = pauseAfter(piece), true
			l.mouth.said = append(l.mouth.said[max(0, len(l.mouth.said)+1-ownPieces):], piece)
		}
	})
}

func (l *Loop) notePlayed(played []float32) {
	r, first := l.mouth.reply, audio.FirstAudible(played)
	if r == nil || !r.queued || first < 0 {
		return
	}
	l.mouth.soundedAt = l.now
	if !r.audible && r.request != nil {
		r.request.Audible = time.Duration(l.now)*frameTime + audio.Duration(first, audio.SpeakingRate)
		l.OnReply(*r.request)
	}
	r.audible = true
}

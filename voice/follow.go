package voice

import (
	"context"
	"fmt"
	"strings"
	"time"

	"jarvis/internal/spoken"
	"jarvis/voice/hearing"
)

var (
	// guessPause is the silence at which a request is transcribed, in case it has ended. A long
	// one is no direct command, and costs more to hear, so it waits for longGuessPause.
	guessPause, longGuessPause = frames(90 * time.Millisecond), frames(300 * time.Millisecond)
	longestCommand             = frames(7 * time.Second)
	// The silence after which a whole command or question ends the turn.
	commandPause, questionPause = frames(190 * time.Millisecond), frames(670 * time.Millisecond)
	// chimePause is the silence after the name alone that gets the ready sound.
	chimePause = frames(350 * time.Millisecond)
	// lateAmendment allows for the faint edges of words, which lengthen a pause as the detector sees it.
	lateAmendment = frames(200 * time.Millisecond)
	// resumed is how much speech after an early end pauses the reply.
	resumed = frames(60 * time.Millisecond)
)

func (l *Loop) fullPause() int { return frames(time.Duration(l.Pause * float64(time.Second))) }

// follow decides when an addressed utterance is a request. One that ended early stays open until
// the full pause: if the owner goes on, the whole of it is sent again as an amendment.
func (l *Loop) follow(u *utterance) {
	quiet := l.now - u.end
	if u.end-u.start > frames(longestTurn) {
		l.dropUtterance()
		l.ear.key, l.ear.invitation = key{}, invitation{}
		l.tell(fmt.Sprintf("That went on for over %.0f seconds, so I stopped listening and did nothing. Please say it in shorter parts.", longestTurn.Seconds()))
		return
	}
	u.closed = u.closed || l.ear.key.releasedBy(l.now, quiet)
	if u.sent != "" && u.fresh >= resumed && u.heardTo < u.end {
		l.holdReply(true)
	}
	if u.heardTo < u.end {
		l.keepUp(u, quiet)
		return
	}
	over := u.closed || quiet >= l.fullPause()
	switch {
	case l.ear.key.down || u.cancel != nil:
		return
	case l.mayBeMisheard(u):
		if quiet >= u.againAfter() || u.closed {
			l.hearAgain(u)
		}
		return
	case u.text == "" || sameWords(u.text, u.sent):
		l.holdReply(false)
		if u.chime && quiet >= chimePause {
			u.chime = false
			l.player.add(readySound)
		}
	case over || quiet >= earlyPause(u.reading):
		l.send(u)
		u.closed = u.closed || u.reading >= spoken.Cautious && u.reading < spoken.Command // It may not be possible to undo.
	}
	if over && (u.closed || u.sent == "" || quiet >= l.fullPause()+lateAmendment) {
		l.dropUtterance()
	}
}

func earlyPause(reading spoken.Reading) int {
	switch reading {
	case spoken.Stop:
		return 0
	case spoken.Command:
		return commandPause
	case spoken.Question:
		return questionPause
	default:
		return frames(longestTurn)
	}
}

// keepUp transcribes the utterance at each pause, and gives that up when the speech goes on.
func (l *Loop) keepUp(u *utterance, quiet int) {
	wait := u.pause(guessPause)
	if u.end-u.start > longestCommand {
		wait = max(wait, longGuessPause)
	}
	switch _, voiced := l.ear.tape.loudness(u.start, l.now); {
	case quiet < wait && !u.closed && l.onlyMurmurs(u):
		l.searchMurmur(u)
	case quiet < wait && !u.closed:
		if quiet == 0 {
			u.stopHearing()
		}
	case voiced < u.shortest():
		u.heardTo = u.end
	case u.cancel == nil:
		end := u.end
		l.transcribe(u, u.start, hearing.Request{Name: u.name, Judge: l.judge(u, l.readSentences)}, func(t hearing.Transcript) {
			u.heardTo = end
			l.understand(u, t)
		})
	}
}

func sameWords(a, b string) bool {
	return strings.Join(spoken.Words(a), " ") == strings.Join(spoken.Words(b), " ")
}

func (l *Loop) send(u *utterance) {
	request := Request{Text: u.text, Amends: u.sent != "", ByKey: u.invitation.byKey}
	u.sent, u.sentEnd, u.fresh, u.chime = u.text, u.end, 0, false
	l.ear.ownerLevel, _ = l.ear.tape.loudness(u.start, u.end)
	l.ear.invitation = invitation{}
	l.interrupt()
	l.mouth.said = nil
	timing := u.timing
	timing.Ended = l.clock()
	l.startReply(func(ctx context.Context, say func(string)) { l.Answer(ctx, request, say) }).request = &timing
}

package voice

import (
	"strings"
	"time"

	"jarvis/internal/spoken"
)

var (
	// People answer on the heels of a question, or up to overlap before its end.
	overlap = frames(300 * time.Millisecond)
	// longestEcho is how long after JARVIS's last sound its echo has died away.
	longestEcho = frames(380 * time.Millisecond)
)

func (l *Loop) awaitsConsent() bool { return l.Read("yes", false) == spoken.Consent }

// inviteFollowUp takes the last piece of a reply.
func (l *Loop) inviteFollowUp(last string) {
	wait := frames(time.Duration(l.FollowUp * float64(time.Second)))
	switch {
	case strings.HasSuffix(last, "?") || l.awaitsConsent():
		l.ear.invitation = invitation{until: l.now + max(wait, nameWait), kind: forAnswer}
	case l.Mode != Push:
		l.ear.invitation = invitation{until: l.now + wait, kind: forRequests}
	}
}

// noteOutlasting takes a phrase for one that follows the reply, if it began as that ended and has outlasted any echo.
func (l *Loop) noteOutlasting(u *utterance) {
	ended := l.mouth.soundedAt
	if !u.own || l.mouth.reply != nil || u.cancel != nil || u.isChatter() || u.phraseStart+preRoll < ended-overlap || u.end <= ended+longestEcho {
		return
	}
	if u.own = false; !u.addressed && l.now < l.ear.invitation.until {
		u.invitation, u.start, u.phrases = l.ear.invitation, u.phraseStart, nil
	}
}

// questionFor gives the question that an utterance may answer. One that asks for consent
// is withheld, so that it never tilts the recogniser towards a "yes".
func (l *Loop) questionFor(u *utterance) string {
	said := strings.Join(l.mouth.said, " ")
	if u.own || u.invitation.kind < forAnswer || u.start > l.mouth.soundedAt+nameWait || !strings.HasSuffix(said, "?") || l.awaitsConsent() {
		return ""
	}
	return said
}

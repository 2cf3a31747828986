package voice

import (
	"context"
	"slices"
	"time"
)

var (
	// ringGap is the silence between rings, in which the owner can be heard.
	ringGap = frames(1500 * time.Millisecond)
	// ringPatience is how long a ring waits for a turn to end.
	ringPatience = frames(8 * time.Second)
	// ringLimit is how long something rings with nobody there.
	ringLimit = frames(5 * time.Minute)
)

// ringsPerText is how often the words are repeated.
const ringsPerText = 5

// A Notice is something that JARVIS says unasked.
type Notice struct {
	Text string
	// Ring keeps it sounding until the owner responds.
	Ring    bool
	Private bool
}

// A notice is one that waits, or is being given.
type notice struct {
	Notice
	done chan struct{}

	times      int // How often it was started.
	first, due int
	waited     int // Since when, while it hasn't been started.
	// over says that the owner has had it. It is let go only once their turn has ended, so that
	// "stop the timer" still finds the one that rang.
	over bool
}

// Announce says a notice once the owner isn't speaking or being answered, and returns when they have
// had it or ctx ends.
func (l *Loop) Announce(ctx context.Context, what Notice) {
	n := &notice{Notice: what, done: make(chan struct{})}
	l.change(func() { n.waited, l.mouth.notices = l.now, append(l.mouth.notices, n) })
	select {
	case <-n.done:
	case <-l.ctx.Done():
	case <-ctx.Done():
		l.change(func() {
			if n.over = true; l.mouth.reply != nil && l.mouth.reply.notice == n {
				l.cutReply()
			}
		})
	}
}

func (n *notice) given(now int) {
	n.due = now + ringGap
	n.over = !n.Ring || now-n.first > ringLimit
}

func (l *Loop) ringing() bool {
	return slices.ContainsFunc(l.mouth.notices, func(n *notice) bool { return n.Ring && n.times > 0 && !n.over })
}

// acknowledgeNotices ends those that the owner has begun to hear, and reports whether one was ringing.
func (l *Loop) acknowledgeNotices() bool {
	ringing := l.ringing()
	for _, n := range l.mouth.notices {
		n.over = n.over || n.times > 0
	}
	return ringing
}

// ringThrough sounds the bell alone over a long reply or dictation. The words come afterwards.
func (l *Loop) ringThrough() {
	for _, n := range l.mouth.notices {
		if speaking := l.ear.utterance != nil && l.ear.attending(); n.Ring && n.times == 0 && !n.over && l.now-n.waited >= ringPatience && !speaking {
			n.waited = l.now
			l.player.mix(ringSound())
		}
	}
}

// advanceNotices runs while there is no reply.
func (l *Loop) advanceNotices() {
	e := &l.ear
	if len(l.mouth.notices) == 0 || e.attending() || e.invitation.open(l.now) {
		return
	}
	l.mouth.notices = slices.DeleteFunc(l.mouth.notices, func(n *notice) bool {
		if n.over {
			close(n.done)
		}
		return n.over
	})
	if u := e.utterance; u != nil && u.invitation.until > 0 && l.now-u.start < longestPhrase {
		return // That may be the owner, too.
	}
	var next *notice
	for _, n := range l.mouth.notices {
		if n.due <= l.now && (next == nil || n.due < next.due) {
			next = n
		}
	}
	if next != nil {
		l.give(next)
	}
}

func (l *Loop) give(n *notice) {
	if n.times == 0 {
		n.first = l.now
	}
	text := n.Text
	if n.times%ringsPerText != 0 {
		text = ""
	}
	n.times++
	r := l.startReply(func(ctx context.Context, say func(string)) {
		if n.Private {
			Confide(ctx)
		}
		say(text)
	})
	r.notice, r.audible = n, n.Ring
	if n.Ring {
		l.player.add(ringSound())
	}
}

package tool

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"jarvis/internal/problem"
)

const (
	approvalLife = 2 * time.Minute
	// spokenLife covers the read-back and a moment's thought.
	spokenLife = 30 * time.Second
	// maxWaiting is how many approvals one client may have waiting.
	maxWaiting = 4
	// longestReadOut is the most characters of a guest's question that are spoken.
	longestReadOut = 300
	readOutGap     = time.Minute
)

var (
	// ErrNeedsHand leaves the approval waiting.
	ErrNeedsHand = problem.New("For that I need you to hold the hotkey as you say yes, or to click Approve.")
	// ErrRejected is the error of each call in a batch that the owner said no to.
	ErrRejected = problem.New("The owner said no, so nothing was done.")
	// ErrNotWaiting is for an approval that can no longer be decided.
	ErrNotWaiting = problem.New("That request has expired or was already answered; ask me again.")

	errUnheard = problem.New("I haven't read that request out to you; look at it in the window, and answer there.")
	errGuest   = problem.New("Only the owner can answer that.")
	errTooMany = problem.New("%d of your requests wait for the owner already; try again when they are answered.", maxWaiting)
	errExpired = problem.New("The owner didn't answer in time, so nothing was done.")
)

// An Approval is a batch of calls that waits for the owner's word.
type Approval struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	Calls    []Call `json:"calls"`
	Client   string `json:"client,omitempty" doc:"The client that asked, if it wasn't the owner's own computer."`
	Always   bool   `json:"always" doc:"Whether it offers to allow these tools always."`

	caller Caller
	batch  []prepared
	asked  time.Time
	// read is when the owner was given the question. It is zero for a guest's, until ReadOut.
	read    time.Time
	settled chan []Outcome
	expiry  *time.Timer
}

// ByGuest reports whether the question went to a remote guest, so that the owner has yet to be told.
func (a *Approval) ByGuest() bool { return a.caller.Client.Guest }

// NeedsHand reports whether a spoken "yes" won't do.
func (a *Approval) NeedsHand() bool {
	return slices.ContainsFunc(a.batch, func(p prepared) bool { return p.tool.ByHand })
}

func (a *Approval) is(other *Approval) bool { return a == other }

// An Answer is the owner's word on an approval.
type Answer string

// The answers.
const (
	No     Answer = "no"
	Yes    Answer = "yes"
	Always Answer = "always" // Yes, and where the approval offers it, don't ask again for these tools.
)

func newApproval(caller Caller, batch []prepared, now time.Time) *Approval {
	a := &Approval{ID: rand.Text(), Client: caller.Client.Name, caller: caller, batch: batch, asked: now, settled: make(chan []Outcome, 1)}
	var readBacks []string
	for _, p := range batch {
		if p.err == nil {
			a.Calls, a.Always, readBacks = append(a.Calls, p.call), a.Always || p.firstUse(), append(readBacks, p.readBack())
		}
	}
	if a.Question = "Shall I " + strings.Join(readBacks, ", and ") + "?"; a.Always {
		a.Question = "This needs your leave, once or always. " + a.Question
	}
	if !a.ByGuest() {
		a.read = now
	}
	return a
}

func (p prepared) readBack() string {
	if args, ok := p.args.(ReadBacker); ok {
		return args.ReadBack()
	}
	if plan, ok := p.args.(Plan); ok {
		return p.readBackSteps(plan)
	}
	return fmt.Sprintf("run %s with %s", p.call.Tool, p.arguments())
}

func (p prepared) arguments() string {
	var args strings.Builder
	encoder := json.NewEncoder(&args)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(p.call.Args) // They came from JSON.
	return strings.TrimSpace(args.String())
}

// hold lets a batch wait. In a conversation, a new request takes the place of the same client's last;
// over MCP and from triggers, calls come side by side. No client's request displaces another's.
func (d *Dispatcher) hold(ctx context.Context, caller Caller, batch []prepared) ([]Outcome, *Approval) {
	approval := newApproval(caller, batch, d.now())
	same := func(a *Approval) bool { return a.Client == approval.Client }
	converses := func(c Caller) bool { return c.Origin != MCP && c.Origin != Trigger }
	if converses(caller) {
		d.drop(ctx, func(a *Approval) bool { return same(a) && converses(a.caller) }, Withdrawn, ErrNotWaiting)
	}
	d.mu.Lock()
	room := len(slices.DeleteFunc(slices.Clone(d.waiting), func(a *Approval) bool { return !same(a) })) < maxWaiting
	if room {
		d.record(ctx, caller, batch, Held, "")
		d.waiting = append(d.waiting, approval)
		approval.expiry = time.AfterFunc(approvalLife, func() { d.drop(ctx, approval.is, Expired, errExpired) })
	}
	d.mu.Unlock()
	if !room {
		d.record(ctx, caller, batch, Refused, problem.Sentence(errTooMany))
		return failed(batch, errTooMany), nil
	}
	d.onChange(approval)
	return nil, approval
}

// take removes the approvals that match, so that each is settled once.
func (d *Dispatcher) take(matches func(*Approval) bool) (taken []*Approval) {
	d.mu.Lock()
	d.waiting = slices.DeleteFunc(d.waiting, func(a *Approval) bool {
		match := matches(a)
		if match {
			a.expiry.Stop()
			taken = append(taken, a)
		}
		return match
	})
	d.mu.Unlock()
	if taken != nil {
		d.onChange(nil)
	}
	return taken
}

func (d *Dispatcher) drop(ctx context.Context, matches func(*Approval) bool, verdict Verdict, why error) {
	for _, a := range d.take(matches) {
		d.record(ctx, a.caller, a.batch, verdict, "")
		a.settled <- failed(a.batch, why)
	}
}

func (a *Approval) expired(now time.Time) bool {
	age := now.Round(0).Sub(a.asked.Round(0))
	slept := age-now.Sub(a.asked) > time.Second // The monotonic clock stands still while the computer sleeps.
	return slept || age >= approvalLife
}

// Waiting lists the approvals that wait, oldest first.
func (d *Dispatcher) Waiting() []*Approval {
	now := d.now()
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(append([]*Approval{}, d.waiting...), func(a *Approval) bool { return a.expired(now) })
}

// StartReadOut reports whether a guest's question may be put to the owner aloud: only
// if a "yes" couldn't be meant for another, which waits too or was read just before.
func (d *Dispatcher) StartReadOut(approval *Approval) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.waiting) > 1 || d.now().Sub(d.lastReadOut) < readOutGap || utf8.RuneCountInString(approval.Question) > longestReadOut {
		return false
	}
	d.lastReadOut = d.now()
	return true
}

// ReadOut notes that the owner has just heard a guest's question, so that a spoken "yes" may answer it.
func (d *Dispatcher) ReadOut(approval *Approval) {
	d.mu.Lock()
	defer d.mu.Unlock()
	approval.read, d.lastReadOut = d.now(), d.now()
}

// admits says why a "yes" that came this way doesn't count.
func (a *Approval) admits(origin Origin, now time.Time) error {
	switch {
	case origin != Voice && origin != Hotkey:
		return nil
	case a.read.IsZero():
		return errUnheard
	case origin == Voice && (now.Sub(a.read) > spokenLife || a.NeedsHand()):
		return ErrNeedsHand
	}
	return nil
}

// Decide runs or drops a waiting approval. It can be decided once, and never by a guest or a model.
func (d *Dispatcher) Decide(ctx context.Context, id string, by Caller, answer Answer) ([]Outcome, error) {
	if d.Admit(by).Client.Guest || by.ByModel {
		return nil, errGuest
	}
	now, refusal, approves := d.now(), ErrNotWaiting, answer == Yes || answer == Always
	d.drop(ctx, func(a *Approval) bool { return a.expired(now) }, Expired, errExpired)
	taken := d.take(func(a *Approval) bool {
		if a.ID != id {
			return false
		}
		refusal = a.admits(by.Origin, now)
		return refusal == nil || !approves // Anyone in the room may say no.
	})
	if taken == nil {
		return nil, refusal
	}
	a := taken[0]
	if !approves {
		d.record(ctx, a.caller, a.batch, Rejected, "by "+by.String())
		a.settled <- failed(a.batch, ErrRejected)
		return nil, nil
	}
	if answer == Always {
		if err := d.allow(ctx, a.batch); err != nil {
			d.record(ctx, a.caller, a.batch, Failed, problem.Sentence(err))
			a.settled <- failed(a.batch, err)
			return nil, err
		}
	}
	d.record(ctx, a.caller, a.batch, Approved, "by "+by.String())
	outcomes := d.run(ctx, a.caller, a.batch)
	a.settled <- a.caller.shown(outcomes)
	// The arguments now join the owner's conversation, with the marks of the text behind them.
	for i := range outcomes {
		if outcomes[i].Marks |= a.caller.Marks; a.ByGuest() {
			outcomes[i].Marks |= Untrusted
		}
	}
	return outcomes, nil
}

// Await gives the one who asked what came of an approval. Ending ctx withdraws it, unless it has been approved.
func (d *Dispatcher) Await(ctx context.Context, approval *Approval) []Outcome {
	defer context.AfterFunc(ctx, func() { d.drop(ctx, approval.is, Withdrawn, ErrNotWaiting) })()
	return <-approval.settled
}

package tool

import (
	"context"

	"jarvis/internal/problem"
)

// seatedName can be no token's, since it has a space.
const seatedName = "guest profile"

var (
	// ErrGuestProfile refuses what the guest profile doesn't leave open.
	ErrGuestProfile = problem.New("That isn't open to a guest. The owner's PIN ends guest mode.")

	errOwnerAway = problem.New("That needs the owner's approval, which can't be given in guest mode.")
)

// Confine turns the guest profile on: every caller keeps to the named skills and tools, and what waits for
// approval is withdrawn. nil turns it off.
func (d *Dispatcher) Confine(open []string) {
	d.mu.Lock()
	d.confined = open
	d.mu.Unlock()
	if open != nil {
		d.drop(context.Background(), func(*Approval) bool { return true }, Withdrawn, ErrNotWaiting)
	}
}

// Admit gives the caller as the present profile has it. Under the guest profile, whoever would be the owner is the
// seated guest, and no client sees private data, since its token may lie on this computer.
func (d *Dispatcher) Admit(c Caller) Caller {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.confined == nil {
		return c
	}
	if c.confined, c.Client.Private = d.confined, false; !c.Client.Guest {
		c.Client = Client{Name: seatedName, Guest: true, Seated: true}
	}
	return c
}

// Package profile is the skill of handing JARVIS to a guest, and keeps the PIN that takes it back.
package profile

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/internal/wholefile"
)

const (
	// After so many wrong PINs, each try waits twice as long as the last, from firstWait up to longestWait.
	freeTries   = 5
	firstWait   = time.Minute
	longestWait = 64 * time.Minute
)

var (
	errNoPIN    = problem.New("Guest mode needs a PIN to leave it with; set one in Settings, under Guest mode, or with: jarvis profile pin")
	errWrongPIN = problem.New("That isn't the PIN; try again.")
	errIsGuest  = problem.New("The PIN can't be changed in guest mode; leave that first with: jarvis profile owner")
)

// A Profile says who has the computer. It has a file of its own, so that no backup holds the PIN and no restore changes it.
type Profile struct {
	Path string
	Now  func() time.Time
	// OnChange is told whether the guest profile is on, at Load and after each change.
	OnChange func(guest bool)

	mu    sync.Mutex // Held from reading the file to writing it, so that tries come one at a time.
	guest atomic.Bool
}

type state struct {
	Guest     bool      `json:"guest"`
	PIN       *lock     `json:"pin"`
	Wrong     int       `json:"wrong"`
	LastWrong time.Time `json:"last_wrong,omitzero"`
}

// read takes a file that can't be read as a guest's.
func (p *Profile) read() (s state, _ error) {
	data, err := os.ReadFile(p.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return state{Guest: true}, problem.Wrap(err, "%s can't be read, so guest mode stays on; quit JARVIS and delete that file.", p.Path)
	}
	return s, nil
}

func (p *Profile) write(s state) error {
	data, err := json.Marshal(s)
	if err == nil {
		err = wholefile.Write(p.Path, data, 0o600)
	}
	if err != nil {
		return problem.Wrap(err, "%s can't be written; check its folder.", p.Path)
	}
	return nil
}

// change stores the state, and only then puts it into effect.
func (p *Profile) change(s state) error {
	err := p.write(s)
	if err == nil && p.guest.Swap(s.Guest) != s.Guest {
		p.OnChange(s.Guest)
	}
	return err
}

// Load takes up the stored profile.
func (p *Profile) Load() {
	s, _ := p.read() // Leave names the fault.
	p.guest.Store(s.Guest)
	p.OnChange(s.Guest)
}

// IsGuest reports whether the guest profile is on.
func (p *Profile) IsGuest() bool { return p.guest.Load() }

// SetPIN replaces the owner's PIN.
func (p *Profile) SetPIN(pin string) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.IsGuest() {
		return errIsGuest
	}
	var s state
	if s.PIN, err = newLock(pin); err != nil {
		return err
	}
	return p.change(s)
}

// Enter turns the guest profile on, now and after a restart.
func (p *Profile) Enter() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	s, err := p.read()
	switch {
	case err != nil:
		return err
	case s.PIN == nil:
		return errNoPIN
	}
	s.Guest = true
	return p.change(s)
}

// Leave turns the guest profile off, for the owner's PIN.
func (p *Profile) Leave(pin string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	s, err := p.read()
	switch wait := s.wait(p.Now()); {
	case err != nil, !p.IsGuest():
		return err
	case s.PIN == nil:
		return problem.New("%s has no PIN any more; quit JARVIS and delete that file.", p.Path)
	case wait > 0:
		return problem.New("There were too many wrong PINs; try again in %s.", spoken.SayDuration((wait + time.Second - 1).Truncate(time.Second)))
	}
	// The try is stored before it is judged, so that neither a kill nor a full disk makes it free.
	s.Wrong, s.LastWrong = s.Wrong+1, p.Now()
	if err := p.write(s); err != nil {
		return err
	}
	if !s.PIN.opens(pin) {
		return errWrongPIN
	}
	return p.change(state{PIN: s.PIN})
}

// wait is how long the next try has still to wait.
func (s state) wait(now time.Time) time.Duration {
	if s.Wrong < freeTries {
		return 0
	}
	wait := firstWait
	for n := freeTries; n < s.Wrong && wait < longestWait; n++ {
		wait *= 2
	}
	return s.LastWrong.Add(wait).Sub(now)
}

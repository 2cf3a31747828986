package home

import (
	"context"
	"slices"
	"strings"

	"jarvis/internal/problem"
)

// A Purpose says what a player is wanted for.
type Purpose int

// The purposes.
const (
	// ToControl is for a remote's keys, which mean something also while nothing plays.
	ToControl Purpose = iota + 1
	// ToPress is for any of a Transport's buttons but the one that is ToResume.
	ToPress
	ToResume
	ToPlay
	ToHear
	// ToHearMore is ToHear for a rise, which passes over a player that is at its loudest.
	ToHearMore
)

func (p Purpose) isSound() bool { return p == ToHear || p == ToHearMore }

// ErrNothingPlays is the error of a button that no player has a use for.
var ErrNothingPlays = problem.New("Nothing is playing.")

// among gives the found devices that are able, and whether they are still a choice for the owner.
func (h *Home) among(ctx context.Context, order Order, found Found, isAble func(Device) bool) (able []Device, unsure bool, err error) {
	able = keep(found.Devices, isAble)
	if able == nil && order.Purpose == ToPlay { // What is played "on the TV" may come from the box under it.
		found = Found{h.reach(ctx, keep(h.Devices(Player), func(d Device) bool { return sharesRoom(d, found.Devices) })), true}
		able = keep(found.Devices, isAble)
	}
	switch {
	case able == nil:
		return nil, false, unable(order, found.Devices)
	case !found.Unsure:
		return able, false, nil
	case order.Kinds != Player:
		return found.Devices, true, nil
	case len(able) > 1:
		if able = h.likeliest(ctx, order, found.Devices, able); able == nil {
			return nil, false, ErrNothingPlays
		}
	}
	apart := slices.ContainsFunc(able, func(d Device) bool { return !sharesRoom(d, able[:1]) })
	return able, len(able) > 1 && (apart || !order.Together), nil
}

// likeliest narrows the able players by each sign in turn. The others may show where the sound is.
func (h *Home) likeliest(ctx context.Context, order Order, all, able []Device) []Device {
	if !order.Purpose.isSound() {
		all = able
	}
	s := &survey{here: h.Here(), last: h.lastPlayer.Load()}
	s.ask(ctx, keep(all, func(d Device) bool { return !d.IsBuiltIn() }))
	if !s.settles(order.Purpose, able) { // The built-in players don't answer from memory.
		s.ask(ctx, keep(all, Device.IsBuiltIn))
	}
	favoured := func(d Device) bool { return order.Favours == nil || order.Favours(d) }
	switch order.Purpose {
	case ToControl:
		return narrow(able, s.answers, s.plays, s.isOn, s.isHere, s.wasLast, s.hasTitle)
	case ToPress, ToResume:
		return s.inUse(able, order.Purpose == ToResume)
	case ToPlay:
		return narrow(able, favoured, s.isHere, s.answers, s.plays, s.isOn, s.wasLast)
	case ToHear, ToHearMore:
		return s.heard(able, order.Purpose == ToHearMore)
	}
	return narrow(able, favoured, s.isHere, s.answers, s.plays, s.isOn)
}

// A survey is what the players that answered have said of themselves.
type survey struct {
	here    string
	last    *Device
	players []Device
	states  []State
}

func (s *survey) ask(ctx context.Context, players []Device) {
	for i, state := range Glance(ctx, players) {
		if state != nil {
			s.players, s.states = append(s.players, players[i]), append(s.states, *state)
		}
	}
}

func (s *survey) state(d Device) State {
	if at := slices.IndexFunc(s.players, d.Is); at >= 0 {
		return s.states[at]
	}
	return State{}
}

func (s *survey) answers(d Device) bool  { return slices.ContainsFunc(s.players, d.Is) }
func (s *survey) isOn(d Device) bool     { return s.state(d).On }
func (s *survey) plays(d Device) bool    { return s.state(d).Playing }
func (s *survey) hasTitle(d Device) bool { return s.state(d).Title != "" }
func (s *survey) hasApp(d Device) bool   { return s.state(d).Selected[Apps] != "" }

// wasLast also holds for the players of a library, which passes its commands on.
func (s *survey) wasLast(d Device) bool {
	return s.last != nil && (s.last.Is(d) || is[Library](s.last.Driver) && s.last.Source == d.Source)
}

// mayHold reports whether a player has something to play on with, or can't tell.
func (s *survey) mayHold(d Device) bool {
	return s.plays(d) || s.hasTitle(d) || s.isOn(d) && !s.state(d).Idle
}

func (s *survey) wasPaused(d Device) bool { return s.wasLast(d) && s.mayHold(d) && !s.plays(d) }

// isHere counts the players that are in no room only while they are what the owner last put on.
func (s *survey) isHere(d Device) bool {
	if d.IsBuiltIn() {
		return s.last != nil && s.last.IsBuiltIn() && s.plays(*s.last)
	}
	if d.Room == "" {
		return s.wasLast(d) && s.plays(d)
	}
	return strings.EqualFold(d.Room, s.here)
}

// settles reports whether no other player could come before those that were asked.
func (s *survey) settles(purpose Purpose, able []Device) bool {
	switch {
	case purpose == 0, s.last != nil && s.last.IsBuiltIn():
		return false
	case purpose == ToResume && slices.ContainsFunc(able, s.wasPaused):
		return true
	}
	return slices.ContainsFunc(keep(s.players, s.plays), s.isHere) && slices.ContainsFunc(keep(able, s.isOn), s.isHere)
}

// inUse gives the players that a button may mean. Several that are merely on aren't worth a question.
func (s *survey) inUse(able []Device, resuming bool) []Device {
	if resuming {
		// A radio that was stopped comes back on its station.
		if last := keep(able, func(d Device) bool { return s.wasPaused(d) || s.wasLast(d) && isRadio(d) && !s.plays(d) }); last != nil {
			return last
		}
	}
	if playing := keep(able, s.plays); playing != nil {
		return narrow(playing, s.isHere, s.wasLast)
	}
	isOwned := func(d Device) bool { return !d.IsBuiltIn() }
	holding := narrow(keep(able, s.mayHold), s.wasLast, s.hasTitle, s.isHere, s.hasApp, isOwned)
	if len(holding) > 1 && !s.hasTitle(holding[0]) {
		return nil
	}
	return holding
}

// heard gives the players whose volume is that of what plays.
func (s *survey) heard(able []Device, rising bool) []Device {
	sounding := narrow(keep(s.players, s.plays), s.isHere, s.wasLast)
	if sounding == nil { // Not every player tells that it plays.
		sounding = keep(keep(s.players, s.wasLast), s.isOn)
	}
	isSounding := func(d Device) bool { return slices.ContainsFunc(sounding, d.Is) }
	isBeside := func(d Device) bool {
		return isSounding(d) || s.isOn(d) && (sharesRoom(d, sounding) || d.IsBuiltIn() && slices.ContainsFunc(sounding, Device.IsBuiltIn))
	}
	canMove := func(d Device) bool { return !rising || s.answers(d) && s.state(d).Volume < 100 }
	isReceiver := func(d Device) bool { return s.isOn(d) && d.Options(SoundModes) != nil }
	isNoIdleRadio := func(d Device) bool { return !isRadio(d) || s.isOn(d) }
	return narrow(able, isNoIdleRadio, s.answers, isBeside, s.isHere, canMove, isReceiver, isSounding, s.isOn)
}

func isRadio(d Device) bool { return d.IsBuiltIn() && is[Tuner](d.Driver) }

// narrow passes over a sign that none has.
func narrow(devices []Device, signs ...func(Device) bool) []Device {
	for _, sign := range signs {
		if kept := keep(devices, sign); kept != nil {
			devices = kept
		}
	}
	return devices
}

func sharesRoom(d Device, others []Device) bool {
	return d.Room != "" && slices.ContainsFunc(others, func(other Device) bool { return strings.EqualFold(other.Room, d.Room) })
}

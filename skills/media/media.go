// Package media is the skill that plays music and video on the home's players, and presses their buttons.
package media

import (
	"cmp"
	"context"
	"embed"
	"sync/atomic"

	"jarvis/agent/tool"
	"jarvis/home"
	"jarvis/internal/problem"
)

//go:embed *.toml
var phrasings embed.FS

type tools struct {
	*home.Home
	// listed are the titles that the library last gave, which a number picks from.
	listed *atomic.Pointer[[]string]
}

// New declares the tools.
func New(h *home.Home) tool.Skill {
	t := tools{h, new(atomic.Pointer[[]string])}
	return tool.Skill{
		Name: "media", Does: "play music", Many: h.Many, Check: h.Check(home.Player, "Playback"),
		Tools: []tool.Tool{
			tool.New("media_control", tool.Act, "Pause, resume, stop, skip, shuffle or repeat what is playing.", t.control),
			tool.New("media_play", tool.Act, "Find and play music, a podcast, a book or a video.", t.play),
			tool.New("media_select", tool.Act, "Switch a receiver's or TV's input, surround mode or preset, open an app on a TV, or choose the sound output.", t.choose),
			tool.New("media_key", tool.Act, "Press a key of a TV's remote control.", t.key),
			tool.New("media_status", tool.Read, "Say what is playing.", t.status),
			tool.New("media_continue", tool.Act, "Continue watching a film or series from where it was left.", t.carryOn),
			tool.New("media_browse", tool.Read, "Search the Plex library, or list what is new or unfinished there.", t.browse),
		},
		Phrasings: phrasings,
		Slots:     slots(h),
		Openings:  []string{"Playback isn't set up yet.", "Paused.", "Resumed.", "Stopped.", "Skipped.", "Nothing is playing."},
	}
}

func order(aim home.Aim) home.Order {
	return home.Order{Aim: aim, Kinds: home.Player, Subject: "Playback", Purpose: home.ToControl}
}

var buttons = map[home.Button]struct {
	done     string
	opposite home.Button
}{
	home.Pause: {"Paused.", home.Resume}, home.Resume: {"Resumed.", home.Pause}, home.Stop: {"Stopped.", home.Resume},
	home.Next: {"Skipped.", home.Previous}, home.Previous: {"Going back.", home.Next}, home.Restart: {done: "From the start."},
	home.ShuffleOn: {"Shuffle is on.", home.ShuffleOff}, home.ShuffleOff: {"Shuffle is off.", home.ShuffleOn},
	home.RepeatOn: {"Repeat is on.", home.RepeatOff}, home.RepeatOff: {"Repeat is off.", home.RepeatOn},
	home.Forward: {done: "Going forward."}, home.Rewind: {done: "Going back."}, home.Eject: {done: "Ejected."},
}

type controlArgs struct {
	home.Aim
	Action home.Button `json:"action" jsonschema:"pause, resume, stop, next, previous, restart, forward, rewind, eject, shuffle_on, shuffle_off, repeat_on or repeat_off"`
}

func (t tools) control(ctx context.Context, a controlArgs) (tool.Result, error) {
	button, known := buttons[a.Action]
	if !known {
		return tool.Result{}, problem.New("A player has no such button; try pause, resume, stop, next or previous.")
	}
	o := order(a.Aim)
	switch a.Action {
	case home.Resume:
		o.Purpose = home.ToResume
	case home.Eject: // A disc comes out also while something else plays.
		o.Target = cmp.Or(o.Target, "disc player")
	default:
		o.Purpose = home.ToPress
	}
	return home.Change(ctx, t.Home, o, func(ctx context.Context, player home.Transport, before home.State) (home.Undo, error) {
		undo := func(ctx context.Context) error { return player.Press(ctx, button.opposite) }
		if button.opposite == "" || button.opposite == home.Resume && !before.Playing || button.opposite == home.Pause && before.Playing {
			undo = nil
		}
		return undo, player.Press(ctx, a.Action)
	}, home.Say("%s", button.done))
}

type playArgs struct {
	home.Aim
	home.Item
	Number int `json:"number,omitempty" jsonschema:"its place in the list that the library just gave; -1 is the last"`
}

func (t tools) play(ctx context.Context, a playArgs) (tool.Result, error) {
	a, err := t.picked(a)
	if err != nil {
		return tool.Result{}, err
	}
	if t.ownsFilm(ctx, a) {
		a.Kind, a.Service = "video", "plex"
	}
	return home.Start(ctx, t.Home, orderFor(a), func(ctx context.Context, player home.Jukebox) (string, error) {
		return player.Play(ctx, a.Item)
	})
}

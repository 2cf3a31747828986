package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"jarvis/agent/tool"
	"jarvis/app/desktop/autostart"
	"jarvis/app/desktop/hotkey"
	"jarvis/internal/problem"
	"jarvis/internal/settings"
	"jarvis/skills/setup"
	"jarvis/voice"
)

const deskName = "desktop"

// A Desk is JARVIS's side of the tray, the global keys and the set-up, whichever computer the window is on.
type Desk struct {
	Setup *setup.Setup

	app                 *App
	settings            *settings.Section[deskSettings]
	dictating, noPortal atomic.Bool
}

type deskSettings struct {
	InterruptKey  string   `toml:"interrupt_key" doc:"Cuts off a reply, a ring or a dictation. Empty means no key."`
	DictateKey    string   `toml:"dictate_key" doc:"Starts and ends dictation. A mouse's button is Mouse3, Mouse4 or Mouse5."`
	ShowKey       string   `toml:"show_key" doc:"Raises the window."`
	QuickCommands []string `toml:"quick_commands" doc:"Requests for the tray's menu, as you would say them."`
	Notifications bool     `toml:"notifications" doc:"Shows timers, reminders and approvals as the system's notifications."`
	StartAtSignIn bool     `toml:"start_at_sign_in" doc:"Starts JARVIS in the tray when you sign in."`
}

func deskDefaults() deskSettings {
	return deskSettings{InterruptKey: "Ctrl+Alt+H", DictateKey: "Ctrl+Alt+G", ShowKey: "Ctrl+Alt+Shift+J", Notifications: true}
}

func (s *deskSettings) Validate() error {
	const mostCommands = 30
	for _, key := range []string{s.InterruptKey, s.DictateKey, s.ShowKey} {
		if _, err := hotkey.Parse(key); key != "" && err != nil {
			return errors.New("under [desktop], " + strings.TrimSuffix(problem.Sentence(err), "."))
		}
	}
	if len(s.QuickCommands) > mostCommands {
		return fmt.Errorf("desktop.quick_commands can hold %d", mostCommands)
	}
	return nil
}

// Hotkeys are the global keys. Each is empty when there is none.
type Hotkeys struct {
	Talk      string `json:"talk"`
	Interrupt string `json:"interrupt"`
	Dictate   string `json:"dictate"`
	Show      string `json:"show"`
}

// Controls are what the tray and the keys offer. The guest profile gets none of the lists.
type Controls struct {
	Keys          Hotkeys    `json:"keys"`
	Notifications bool       `json:"notifications"`
	Mode          voice.Mode `json:"mode"`
	Persona       string     `json:"persona"`
	Personas      []string   `json:"personas,omitempty"`
	QuickCommands []string   `json:"quick_commands,omitempty"`
	Routines      []string   `json:"routines,omitempty"`
}

// A KeyReport says what came of registering the keys.
type KeyReport struct {
	Talk     string `json:"talk" doc:"The talk key, if it works."`
	Problem  string `json:"problem" maxLength:"2000"`
	NoPortal bool   `json:"no_portal" doc:"Whether the desktop grants no program a global key."`
}

// A Notification is a notice, as it is about to be said.
type Notification struct {
	Text    string `json:"text"`
	Private bool   `json:"private"`
}

func (a *App) deskSkills() []tool.Skill {
	d := &a.Desk
	d.app, d.settings, d.Setup = a, settings.Of(deskDefaults), a.newSetup()
	return []tool.Skill{personal(d.Setup.Skill()), {Name: deskName, Settings: d.settings, Run: d.announceChanges, Trial: tool.Trial{Run: a.tryKeys}}}
}

func (d *Desk) announceChanges(ctx context.Context) {
	for ctx.Err() == nil {
		own, listening := d.settings.Changed(), d.app.Config.Listening.Changed()
		d.app.Board.Publish(Event{Controls: true})
		select {
		case <-own:
		case <-listening:
		case <-ctx.Done():
		}
	}
}

// Controls are as the settings stand.
func (d *Desk) Controls() Controls {
	a, own := d.app, d.settings.Get()
	listening := a.Config.Listening.Get()
	c := Controls{
		Keys:          Hotkeys{listening.Hotkey, own.InterruptKey, own.DictateKey, own.ShowKey},
		Notifications: own.Notifications, Mode: listening.Mode, Persona: a.manner.Persona().Name,
	}
	if a.Board.guestSeated() {
		return c
	}
	c.QuickCommands = own.QuickCommands
	for _, p := range a.manner.Cast.All() {
		c.Personas = append(c.Personas, p.Name)
	}
	for _, r := range a.Routines.List() {
		if r.Fault == "" {
			c.Routines = append(c.Routines, r.Name)
		}
	}
	return c
}

// ReportKeys shows the talk key, and why any key doesn't work.
func (d *Desk) ReportKeys(r KeyReport) {
	var fault error
	if r.Problem != "" {
		fault = problem.New("%s", r.Problem)
	}
	d.noPortal.Store(r.NoPortal)
	d.app.Board.report(partHotkey, fault)
	d.app.Board.update(func(f *facts) { f.hotkey = r.Talk })
}

// KeepSignIn follows the switch for starting at sign-in from now on. Only a JARVIS with a window does that.
func (d *Desk) KeepSignIn() {
	apply := func(_ context.Context, on bool) {
		program, err := os.Executable()
		if err == nil {
			err = autostart.Set(on, program)
		}
		d.app.Board.report(deskName, err)
	}
	d.app.tasks.Go(func() {
		settings.Follow(d.app.ctx, func() bool { return d.settings.Get().StartAtSignIn }, apply, d.settings)
	})
}

// dictate is Live's, and notes for how long it lasts.
func (d *Desk) dictate(write voice.Scribe) error {
	err := d.app.Live.dictate(func(heard string, last bool) (bool, error) {
		if last {
			d.dictating.Store(false)
		}
		return write(heard, last)
	})
	d.dictating.Store(err == nil)
	return err
}

// Dictate starts dictation, or ends it.
func (d *Desk) Dictate(ctx context.Context, client tool.Client) error {
	if d.endDictation() {
		return nil
	}
	_, err := d.app.CallAs(ctx, client, "dictation_start", tool.Args{})
	return err
}

// Interrupt cuts off a reply, a ring or a dictation.
func (d *Desk) Interrupt() {
	d.endDictation()
	d.app.Live.Hush()
}

// endDictation taps the talk key, which does that.
func (d *Desk) endDictation() (ended bool) {
	if ended = d.dictating.Swap(false); ended {
		d.app.Live.Key(true)
		d.app.Live.Key(false)
	}
	return ended
}

// Package app wires JARVIS together, as the typed services that the window, the API and the command line share.
package app

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/app/access"
	"jarvis/app/backup"
	"jarvis/app/terminal"
	"jarvis/brain"
	"jarvis/brain/persona"
	"jarvis/home"
	"jarvis/home/gear"
	"jarvis/internal/download"
	"jarvis/internal/schedule"
	"jarvis/internal/settings"
	"jarvis/internal/store"
	"jarvis/memory"
	"jarvis/memory/index"
	"jarvis/memory/vault"
	"jarvis/plans/pipeline"
	"jarvis/plans/staging"
	"jarvis/skills/assistant"
	"jarvis/skills/connections"
	"jarvis/skills/holograms"
	"jarvis/skills/keepass"
	modelskill "jarvis/skills/models"
	"jarvis/skills/proactive"
	"jarvis/skills/profile"
	"jarvis/skills/routines"
	"jarvis/skills/timer"
	"jarvis/voice/models"
)

// An App is JARVIS at work on one Home, which the caller has claimed.
type App struct {
	Config   Config
	Settings *Settings
	Board    *Board
	Brain    *brain.Brain
	House    home.Home
	Gear     Gear
	Timers   *timer.Timers
	Live     *Live
	Tokens   *access.Tokens
	Models   *llm.Models
	Vault    *vault.Vault
	Index    *index.Index
	Memory   *memory.Memory
	Daily    Daily

	Connections *connections.Connections
	Profile     *profile.Profile
	Routines    *routines.Routines
	Pipelines   *pipeline.Pipelines
	Plans       *staging.Plans
	Terminal    *terminal.Terminal
	Holograms   *holograms.Archive
	Phones      *access.Phones
	Desk        Desk
	// Restart, if set, ends the process and starts it again.
	Restart func()

	home    Home
	now     func() time.Time
	db      *store.DB
	engines *engines
	manner  *assistant.Manner
	aliases *memory.Aliases
	keepass *keepass.Safe

	ctx   context.Context
	quit  context.CancelFunc
	tasks sync.WaitGroup
	// replays counts the recordings that are being listened to.
	replays atomic.Int32
}

// Open is quick: it loads no model and touches no device. The demo gives stand-ins, which look things up in its simulators.
func Open(ctx context.Context, home Home, modelStore models.Store, now func() time.Time, standIns ...gear.Brand) (_ *App, err error) {
	if err := backup.Finish(ctx, string(home), now()); err != nil {
		return nil, err
	}
	a := &App{Config: newConfig(), Board: newBoard(), home: home, now: now}
	if a.db, err = store.Open(ctx, home.Path("jarvis.db")); err != nil {
		return nil, err
	}
	a.ctx, a.quit = context.WithCancel(context.WithoutCancel(ctx))
	a.Tokens = &access.Tokens{DB: a.db, Now: now}
	a.Phones = a.newPhones()
	a.Gear = a.newGear(Brands(standIns...))
	a.Live = &Live{app: a, scheduler: schedule.New(now), unasked: settings.Of(proactive.Defaults)}
	a.Timers = &timer.Timers{
		DB: a.db, Scheduler: a.Live.scheduler, Now: now, Notify: a.Live.notifyAnyone,
		OnChange: func(timers []timer.Timer) { a.Board.Publish(Event{Timers: &TimerList{timers}}) },
	}
	if err := a.wire(ctx, modelStore); err != nil {
		return nil, errors.Join(err, a.db.Close())
	}
	return a, nil
}

func (a *App) wire(ctx context.Context, modelStore models.Store) (err error) {
	a.openModels()
	a.openVault()
	a.openRuns()
	a.aliases = &memory.Aliases{Vault: a.Vault}
	a.manner = &assistant.Manner{
		Settings: settings.Empty[assistant.Settings](), DB: a.db, Cast: persona.In(a.home.Path("personas")), Language: a.Config.language, OnPersona: a.changePersona,
	}
	skills := a.skills()
	if err := a.openSettings(skills); err != nil {
		return err
	}
	a.Index.Reconfigure(a.Config.Vault.Get())
	if err := a.manner.Load(ctx); err != nil {
		return err
	}
	a.showPersona()
	modelStore.OnProgress = a.Board.progress
	a.engines = newEngines(a.ctx, &localVoice{config: &a.Config, store: modelStore, manner: a.manner, skills: skills, brain: func() *brain.Brain { return a.Brain }}, a.Board)
	a.Brain, err = brain.New(ctx, brain.Parts{
		Dispatcher: a.newDispatcher(skills),
		Model:      a.Models, Conversation: a.Memory.Journal.Conversation, Now: a.now,
		Recall: a.Memory.Recall, Busy: a.Memory.Journal.Pause, AwaitTools: a.AwaitTools,
		Name: a.Config.Listening.Get().WakeWord, Language: a.Config.language(),
		Aliases: a.aliases, Persona: a.manner.Persona,
		OwnSkill: assistant.Name, StopTool: assistant.StopTool, Remedy: modelskill.Remedy,
		HoldsPIN: a.Profile.HoldsPIN,
		OnTurn:   a.showTurn,
		OnText:   func(id, text string, of tool.Client) { a.Board.publishOf(of, Event{Delta: &Delta{id, text}}) },
	})
	if err == nil {
		a.Profile.Load()
		a.Gear.Load(a.ctx)
	}
	return err
}

func (a *App) changePersona() {
	a.showPersona()
	a.Live.changeVoice()
}

func (a *App) showPersona() {
	id := a.manner.Persona().ID
	a.Board.update(func(f *facts) { f.persona = id })
}

// Close ends all work in the background, and frees the models. No call may be under way.
func (a *App) Close() error {
	_ = a.Pipelines.Engine.Close() // It only waits.
	a.quit()
	a.tasks.Wait()
	a.Gear.Close()
	a.Connections.Close()
	a.Terminal.Close()
	a.engines.close()
	return errors.Join(a.Models.Close(), a.Index.Close(), a.db.Close())
}

// Wait returns when the work in the background has ended by itself, or ctx has.
func (a *App) Wait(ctx context.Context) {
	defer context.AfterFunc(ctx, a.quit)()
	a.tasks.Wait()
}

func (a *App) background(name string, work func(context.Context, func(download.Progress)) tool.Notice) {
	a.tasks.Go(func() {
		notice := work(a.ctx, a.Board.progress)
		a.Board.progress(download.Progress{Name: name})
		if notice.Awaited = true; notice.Text != "" && a.ctx.Err() == nil {
			a.Live.notify(a.ctx, notice)
		}
	})
}

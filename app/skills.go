package app

import (
	"context"
	"os"
	"slices"

	"jarvis/agent/tool"
	"jarvis/internal/secrets"
	"jarvis/internal/typing"
	"jarvis/internal/wake"
	"jarvis/skills/assistant"
	"jarvis/skills/clock"
	"jarvis/skills/connections"
	"jarvis/skills/dictation"
	homeskill "jarvis/skills/home"
	"jarvis/skills/media"
	"jarvis/skills/reminder"
	"jarvis/skills/screen"
	"jarvis/skills/timer"
	"jarvis/skills/volume"
)

// skills lists the narrower ones first, since the earlier phrasing wins a tie: "turn on the radio" tunes it.
func (a *App) skills() []tool.Skill {
	house := &a.House
	book := &reminder.Book{DB: a.db, Scheduler: a.Live.scheduler, Now: a.now, Notify: a.Live.notify, Wake: wake.At, SnoozeOther: a.snoozeTimer}
	eyes := screen.New(a.Models)
	return slices.Concat([]tool.Skill{
		a.Timers.Skill(),
		clock.New(a.now),
		a.assistantSkill(),
		a.modelSkill(),
		a.dictationSkill(),
		book.Skill(),
		a.systemSkill(),
		a.radioSkill(),
		volume.New(house),
		media.New(house),
		homeskill.New(house),
		a.connectionSkill(),
	},
		a.gearSkills(),
		a.dailySkills(book),
		a.memorySkills(),
		a.developerSkills(),
		a.knowingSkills(),
		a.desktopSkills(eyes),
		a.studioSkills(),
		a.reachSkills(book, eyes),
		a.planSkills(),
		a.pipelineSkills(),
		a.hologramSkills(),
		a.profileSkills(),
		a.deskSkills(),
	)
}

func (a *App) assistantSkill() tool.Skill {
	return assistant.New(assistant.Parts{
		Hush: a.Live.Hush, Mute: a.Live.Mute, Aliases: a.aliases, Manner: a.manner,
		LastReply: func() (string, tool.Marks) { return a.Brain.LastReply() },
		Undo:      func(ctx context.Context) error { return a.Brain.Undo(ctx) },
		Skills:    a.seatedSkills,
	})
}

func (a *App) dictationSkill() tool.Skill {
	return dictation.New(dictation.Parts{
		Listen: a.Desk.dictate, Type: typing.Type, Vault: a.Vault, Language: a.Config.language, Now: a.now, CheckMicrophone: a.checkMicrophone,
	})
}

func (a *App) connectionSkill() tool.Skill {
	a.Connections = connections.New(connections.Parts{
		Path: a.home.Path("connections.json"),
		Variable: func(name string) string {
			if value := os.Getenv(name); value != "" { // It stays there, for when the server starts again.
				return value
			}
			return secrets.Get(name)
		},
		OnFault: func(err error) { a.Board.report(connections.Name, err) },
	})
	return a.Connections.Skill()
}

// snoozeTimer gives more time to a timer that rings.
func (a *App) snoozeTimer(ctx context.Context, seconds int) (tool.Result, error) {
	timers, err := a.Timers.List(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	if !slices.ContainsFunc(timers, func(t timer.Timer) bool { return t.State == timer.Ringing }) {
		return tool.Result{}, reminder.ErrNothingRings
	}
	o := a.asOwner(ctx, tool.Call{Tool: "timer_adjust", Args: tool.Args{"seconds": seconds}})
	return o.Result, o.Err
}

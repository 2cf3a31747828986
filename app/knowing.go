package app

import (
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/process"
	"jarvis/skills/accounting"
	"jarvis/skills/apps"
	"jarvis/skills/clipboard"
	"jarvis/skills/keepass"
	"jarvis/skills/screen"
	"jarvis/skills/sums"
	"jarvis/skills/web"
)

func (a *App) knowingSkills() []tool.Skill {
	internet := web.New(process.Open)
	a.Pipelines.Web = func() *tool.Dispatcher {
		apart := tool.NewDispatcher([]tool.Skill{internet.Apart().Skill()}, a.now, nil)
		apart.IsOff = func(skill string) bool { return a.Config.isOff(skill) }
		return apart
	}
	return []tool.Skill{sums.New(), internet.Skill(), personal(accounting.New(a.home.Path("statements"), a.now).Skill())}
}

func (a *App) desktopSkills(eyes screen.Eyes) []tool.Skill {
	var board clipboard.Clipboard
	a.keepass = keepass.New(a.now, board.CopySecret)
	lastReply := func() (string, tool.Marks) { return a.Brain.LastReply() }
	return []tool.Skill{personal(apps.New(a.now)), personal(board.Skill(lastReply)), personal(eyes.Skill()), a.keepass.Skill()}
}

// UnlockKeePass takes a typed password, outside any turn.
func (a *App) UnlockKeePass(password string) (until time.Time, _ error) {
	if a.Config.isOff(keepass.Name) { // Nothing would lock it again.
		return until, tool.SwitchedOff(keepass.Name)
	}
	if !a.Live.Running() {
		return until, problem.New("KeePass stays unlocked only while JARVIS runs; start JARVIS first.")
	}
	return a.keepass.Unlock(password)
}

// LockKeePass also takes its password off the clipboard.
func (a *App) LockKeePass() { a.keepass.Lock() }

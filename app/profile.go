package app

import (
	"context"
	"slices"

	"jarvis/agent/tool"
	"jarvis/skills/assistant"
	modelskill "jarvis/skills/models"
	"jarvis/skills/profile"
	"jarvis/skills/routines"
	"jarvis/voice"
)

// openToGuests are the skills and single tools that the guest profile may use. All else is refused.
var openToGuests = []string{
	"timer", "clock", "home", "volume", "media", "radio", "sums", profile.Name, "weather_get", "news_get",
	assistant.StopTool, "assistant_mute", "assistant_repeat", "assistant_undo", "assistant_help",
	"briefing_give", routines.RunTool, "later_set", "later_list", "later_cancel", // Each step is checked again.
}

func (h Home) profile() *profile.Profile { return &profile.Profile{Path: h.Path("profile.json")} }

func (a *App) profileSkills() []tool.Skill {
	a.Profile = a.home.profile()
	a.Profile.Now, a.Profile.OnChange = a.now, a.seat
	return []tool.Skill{a.Profile.Skill()}
}

// seatedSkills are those of which whoever is seated has some use. A guest may question a model, but not manage them.
func (a *App) seatedSkills() []tool.Skill {
	caller := a.Brain.Dispatcher.Admit(tool.Caller{})
	return slices.DeleteFunc(a.Brain.Dispatcher.Skills(), func(skill tool.Skill) bool {
		open := func(t tool.Tool) bool { return caller.May(skill.Name, t) }
		return skill.Name != modelskill.Name && !open(tool.Tool{}) && !slices.ContainsFunc(skill.Tools, open)
	})
}

// seat gives the microphone, the window and the command line to a guest, or back to the owner.
func (a *App) seat(guest bool) {
	if guest {
		a.Brain.Dispatcher.Confine(openToGuests)
	} else {
		a.Brain.Dispatcher.Confine(nil)
	}
	a.Brain.ForgetGuests()
	if a.Board.seatGuest(guest); !guest {
		a.Live.sayWithheld()
	}
}

// whileOwnerSeated ends a dictation that the guest profile has overtaken.
func (l *Live) whileOwnerSeated(write voice.Scribe) voice.Scribe {
	return func(heard string, last bool) (bool, error) {
		if l.app.Board.guestSeated() {
			return true, nil
		}
		return write(heard, last)
	}
}

// notify gives the owner a notice. Under the guest profile it goes into the history and is said afterwards; one that
// rings does so now, without its words.
func (l *Live) notify(ctx context.Context, notice tool.Notice) {
	notice.Text = l.app.Brain.Translate(notice.Text)
	l.app.Brain.Note(ctx, notice.Text, notice.Marks)
	switch {
	case !l.withhold(notice):
		l.sayNotice(ctx, notice)
	case notice.Ring:
		l.notifyAnyone(ctx, tool.Notice{Text: "An alarm or a reminder of the owner's is due.", Ring: true})
	}
}

// notifyAnyone gives a notice to whoever is seated.
func (l *Live) notifyAnyone(ctx context.Context, notice tool.Notice) {
	brain := l.app.Brain
	notice.Text = brain.Translate(notice.Text)
	brain.NoteFor(ctx, brain.Dispatcher.Admit(tool.Caller{}), notice.Text, notice.Marks)
	l.sayNotice(ctx, notice)
}

func (l *Live) withhold(notice tool.Notice) bool {
	const mostSaid = 10 // The history has them all.
	l.mu.Lock()
	defer l.mu.Unlock()
	guest := l.app.Board.guestSeated()
	if guest {
		l.withheld = append(l.withheld[max(0, len(l.withheld)-mostSaid+1):], notice)
	}
	return guest
}

func (l *Live) sayWithheld() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, notice := range l.withheld {
		// Marked as private, in case the guest profile is back by its turn.
		l.app.tasks.Go(func() {
			l.sayNotice(l.app.ctx, tool.Notice{Text: "While you were away: " + notice.Text, Awaited: true, Marks: tool.Private})
		})
	}
	l.withheld = nil
}

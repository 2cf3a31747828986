package app

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/app/access"
	"jarvis/app/phone"
	"jarvis/app/telegram"
	"jarvis/brain"
	"jarvis/brain/persona"
	"jarvis/internal/outbox"
	"jarvis/internal/secrets"
	"jarvis/memory"
	"jarvis/memory/contacts"
	"jarvis/plans"
	"jarvis/plans/staging"
	"jarvis/skills/email"
	"jarvis/skills/n8n"
	twilio "jarvis/skills/phone"
	"jarvis/skills/reminder"
	"jarvis/skills/screen"
	"jarvis/voice"
)

// leftovers is the job that sees to what the last run left open.
type leftovers struct{}

// reachSkills are those that reach other people, and the owner away from home.
func (a *App) reachSkills(book *reminder.Book, eyes screen.Eyes) []tool.Skill {
	people, sends := &contacts.Book{Folder: a.home.Path("contacts"), Vault: a.Vault}, &outbox.Outbox{DB: a.db, Now: a.now}
	bot := a.telegramBot(eyes)
	a.Timers.Notify, book.Notify = bot.IfUnanswered(a.Timers.Notify), bot.IfUnanswered(book.Notify)
	tell := func(notice tool.Notice) { a.tasks.Go(func() { bot.Also(a.Live.notify)(a.ctx, notice) }) }

	mail := email.New(email.Parts{Contacts: people, Outbox: sends, Now: a.now, Secret: secrets.Get, Keep: secrets.Set}).Skill()
	line := phone.New(phone.Parts{
		Phone: twilio.New(twilio.Parts{Contacts: people, Outbox: sends, Secret: secrets.Get, History: memory.Conversation{DB: a.db}, Now: a.now}),
		Model: a.Models, Persona: func() persona.Persona { return a.manner.Persona() }, Now: a.now, Tell: tell,
		OnFault: func(err error) { a.Board.report(twilio.Name, err) },
	}).Skill()
	flows := n8n.New(n8n.Parts{Outbox: sends, Now: a.now, Secret: secrets.Get, Lend: a.lendToken}).Skill()
	// This is no skill's Start, since the skill that sent may be switched off by now.
	a.Live.scheduler.At(leftovers{}, time.Time{}, func(ctx context.Context) {
		cut, err := sends.Interrupted(ctx)
		for _, text := range cut {
			tell(tool.Notice{Text: text, Marks: tool.Private})
		}
		if err = errors.Join(err, a.recallTokens(ctx)); err != nil && ctx.Err() == nil {
			slog.Warn("looking for sends and tasks that were left open", "cause", err)
		}
	})
	return []tool.Skill{personal(mail), personal(line), personal(flows), bot.Skill()}
}

func (a *App) telegramBot(eyes screen.Eyes) (bot *telegram.Bot) {
	silently := func(string) {}
	bot = telegram.New(telegram.Parts{
		DB: a.db, Now: a.now, Secret: secrets.Get, Pictures: a.Pictures(),
		GuestSeated: a.Board.guestSeated, Transcribe: a.Transcribe, Look: eyes.Photo,
		IsOff:   func() bool { return a.Config.isOff(telegram.Name) },
		Choices: func(ctx context.Context, text string) []telegram.Choice { return planChoices(ctx, a.Plans, text) },
		Note: func(ctx context.Context, caller tool.Caller, text string, marks tool.Marks) {
			a.Brain.NoteFor(ctx, caller, text, marks)
		},
		Answer: func(ctx context.Context, text string, caller tool.Caller) memory.Turn {
			return a.Brain.Answer(ctx, brain.Request{Text: text, Caller: caller}, silently)
		},
		Decide: func(ctx context.Context, approval string, answer tool.Answer, caller tool.Caller) memory.Turn {
			return a.Brain.Decide(ctx, approval, answer, brain.Request{Caller: caller}, silently)
		},
		Waiting: func() []*tool.Approval { return a.Brain.Dispatcher.Waiting() },
		Speak: func(ctx context.Context, text string, marks tool.Marks) ([]float32, error) {
			speak := a.engines.speaker.Speak
			if marks&tool.Private != 0 {
				speak = a.engines.speaker.chain().discreet.Speak
			}
			return voice.Render(a.Config.language(), text, func(piece string) ([]float32, error) { return speak(ctx, piece) })
		},
		Watch: func(ctx context.Context) {
			for ctx.Err() == nil { // The board drops one who falls behind.
				for event := range a.Board.Subscribe(ctx) {
					if event.Turn != nil {
						bot.Saw(ctx, *event.Turn)
					} else if event.Status != nil {
						bot.Offer(ctx)
					}
				}
			}
		},
		OnFault: func(err error) { a.Board.report(telegram.Name, err) },
	})
	return bot
}

// planChoices are the next steps for the one open plan that a text names. Proceeding is offered only beside the plan's steps.
func planChoices(ctx context.Context, all *staging.Plans, text string) []telegram.Choice {
	open, _ := all.List(ctx, plans.Filter{Open: true}) // The text says what to type.
	open = slices.DeleteFunc(open, func(p staging.Plan) bool {
		return !all.Describes(text, p.ID) && !strings.Contains(text, all.Label(p.ID)+"”")
	})
	if len(open) != 1 {
		return nil
	}
	choice := func(label, verb string) telegram.Choice {
		return telegram.Choice{Label: label, Command: verb + " " + open[0].ID}
	}
	switch p := open[0]; {
	case p.Phase == staging.Tested:
		return []telegram.Choice{choice("Approve", "approve"), choice("Cancel", "cancel")}
	case p.Phase == staging.Proposed && all.Describes(text, p.ID):
		return []telegram.Choice{choice("Proceed", "proceed with"), choice("Cancel", "cancel")}
	case p.Phase == staging.Proposed:
		return []telegram.Choice{choice("Show", "show")}
	}
	return nil
}

// A loan is the name of a token with which n8n reports on one task.
type loan string

const (
	loanPrefix = "n8n-task-"
	loanLife   = 24 * time.Hour
)

func (a *App) lendToken(ctx context.Context) (token string, revoke func(), err error) {
	name := loanPrefix + rand.Text()[:6]
	if token, err = a.Tokens.Add(ctx, access.Grant{Name: name, Scope: access.Events}); err == nil {
		err = a.recallTokens(ctx)
	}
	return token, func() { a.recallToken(name) }, err
}

// recallTokens has each lent token revoked when its time is up.
func (a *App) recallTokens(ctx context.Context) error {
	grants, err := a.Tokens.List(ctx)
	for _, g := range grants {
		if strings.HasPrefix(g.Name, loanPrefix) {
			a.Live.scheduler.At(loan(g.Name), g.Added.Add(loanLife), func(context.Context) { a.recallToken(g.Name) })
		}
	}
	return err
}

func (a *App) recallToken(name string) {
	a.Live.scheduler.Cancel(loan(name))
	if err := a.Tokens.Revoke(a.ctx, name); err != nil {
		slog.Warn("ending a task's token", "cause", err)
	}
}

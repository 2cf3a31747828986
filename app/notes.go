package app

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/app/backup"
	"jarvis/internal/problem"
	"jarvis/internal/schedule"
	"jarvis/memory"
	memoryskill "jarvis/skills/memory"
	"jarvis/skills/notes"
	"jarvis/skills/reminder"
	"jarvis/voice"
)

const (
	partJournal = "journal"
	// journalEvery is how often the journal looks for work that is left over.
	journalEvery = 30 * time.Second
)

var errNoLocalModel = errors.New("no local model")

func (a *App) memorySkills() []tool.Skill {
	journal := &memory.Journal{Vault: a.Vault, Now: a.now, Conversation: memory.Conversation{DB: a.db, OnSave: func() { a.tasks.Go(a.logTurns) }}}
	a.Memory = &memory.Memory{
		Facts: &memory.Facts{Vault: a.Vault}, Journal: journal, Index: a.Index, Now: a.now,
		IsOff:    func(skill string) bool { return a.Config.isOff(skill) },
		IsSecret: func(text string) bool { return a.Brain.Cues().In("secret", text) },
	}
	write := func(ctx context.Context, instructions, text string) (string, error) {
		defer journal.Pause()()
		return a.write(ctx, "", instructions, llm.Message{Text: text})
	}
	return []tool.Skill{
		personal(memoryskill.New(memoryskill.Parts{Memory: a.Memory, Erase: a.erase, Spared: a.spared, Blind: a.Board.guestSeated, Run: a.keepJournal})),
		personal(notes.New(notes.Parts{Memory: a.Memory, Vault: a.Vault, Write: write})),
	}
}

// logTurns finishes even while JARVIS closes, so that a single command is logged too.
func (a *App) logTurns() {
	log := a.Memory.Journal.Log
	if a.Memory.IsOff(memory.Skill) {
		log = a.Memory.Journal.Skip
	}
	a.Board.report(partJournal, log(context.WithoutCancel(a.ctx)))
}

func (a *App) keepJournal(ctx context.Context) {
	a.tasks.Go(func() { a.pauseJournalInTurns(ctx) })
	for ctx.Err() == nil {
		a.logTurns()
		a.Memory.Facts.Warm(ctx)
		if schedule.Sleep(ctx, journalEvery) {
			_ = a.summarise(ctx) // With no model, that is simply for later.
		}
	}
}

func (a *App) pauseJournalInTurns(ctx context.Context) {
	for ctx.Err() == nil { // The board drops a subscriber that falls behind.
		for event := range a.Board.Subscribe(ctx) {
			if s := event.Status; event.Turn != nil || s != nil && slices.Contains([]voice.State{voice.Listening, voice.Thinking, voice.Speaking}, s.State) {
				a.Memory.Journal.Pause()()
			}
		}
	}
}

func (a *App) summarise(ctx context.Context) error {
	return a.Memory.Journal.Summarise(ctx, func(ctx context.Context, instructions, text string) (string, error) {
		if a.Models.Gaming(ctx) {
			return "", errNoLocalModel
		}
		model, err := a.Models.Local(ctx) // A request by name has no fallback.
		if err != nil {
			return "", err
		}
		return a.write(ctx, model, instructions, llm.Message{Text: text, Marks: tool.Private})
	})
}

func (a *App) write(ctx context.Context, model, instructions string, request llm.Message) (string, error) {
	request.Role = llm.User
	response, err := a.Models.Chat(ctx, llm.Request{Model: model, Messages: []llm.Message{{Role: llm.System, Text: instructions}, request}}, nil)
	return response.Text, err
}

// erase forgets in the brain's recent turns, the audit log, jarvis.log, and the snapshots that migrations took.
func (a *App) erase(ctx context.Context, clues memory.Clues) error {
	a.Brain.Erase(clues.InTurn)
	files, err := os.ReadDir(string(a.home))
	for _, file := range files {
		switch name := file.Name(); {
		case strings.HasPrefix(name, "jarvis.db.format"):
			err = errors.Join(err, os.Remove(a.home.Path(name)))
		case strings.HasPrefix(name, "jarvis.log"):
			err = errors.Join(err, eraseLines(a.home.Path(name), clues))
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return problem.Wrap(err, "The logs in %s can't be rewritten; fix their permissions, and ask again.", a.home)
	}
	return a.Brain.Dispatcher.Unlog(ctx, clues.In)
}

func (a *App) spared(ctx context.Context, clues memory.Clues) (places []string) {
	upcoming, _ := a.Daily.Book.Upcoming(ctx) // The same database has just been rewritten.
	if slices.ContainsFunc(upcoming, func(u reminder.Upcoming) bool { return clues.In(u.Text) }) {
		places = append(places, "a reminder that is still set")
	}
	if backups, _ := os.ReadDir(backup.Kept(string(a.home))); len(backups) > 0 {
		places = append(places, "any backup that was made meanwhile")
	}
	return places
}

// eraseLines writes in place, which needs no room on the disk.
func eraseLines(path string, clues memory.Clues) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Collect(bytes.Lines(data)), func(line []byte) bool { return clues.In(string(line)) })
	return os.WriteFile(path, bytes.Join(kept, nil), 0o600)
}

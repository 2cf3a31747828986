// Package notes is the skill of the owner's notes and documents.
package notes

import (
	"context"
	"embed"
	"slices"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/spoken"
	"jarvis/memory"
	"jarvis/memory/vault"
)

//go:embed *.toml
var phrasings embed.FS

// Parts are what the skill works with.
type Parts struct {
	*memory.Memory
	Vault *vault.Vault
	// Write asks a model, which is shown nothing private.
	Write memory.Writer
}

// New makes the skill.
func New(p Parts) tool.Skill {
	// A model could carry private text to another in the topic; it gives its own outline instead.
	fromTopic := tool.New("mindmap_topic", tool.Act, "Have a model outline a topic, as a mind map.", memory.Privately(p.mapTopic))
	fromTopic.OwnerOnly, fromTopic.Limit = true, 3*time.Minute
	return tool.Skill{
		Name: memory.NotesSkill, Does: "keep your notes", Phrasings: phrasings, Slots: p.slots(), Check: p.check,
		Tools: []tool.Tool{
			tool.New("note_read", tool.Read, "Read one of the owner's notes, or a section of it.", memory.Privately(p.read)),
			tool.New("note_list", tool.Read, "List the owner's notes: the latest, or by tag or folder.", memory.Privately(p.list)),
			tool.New("note_search", tool.Read, "Search the owner's notes.", memory.Privately(p.searchNotes)),
			tool.New("note_links", tool.Read, "List a note's links and backlinks.", memory.Privately(p.links)),
			tool.New("note_create", tool.Act, "Create a new note.", memory.Privately(p.create)),
			tool.New("note_append", tool.Act, "Add text to a note, or to today's daily note.", memory.Privately(p.add)),
			tool.New("note_edit", tool.Act, "Rewrite one section of a note. Read it first.", memory.Privately(p.edit)),
			tool.New("document_search", tool.Read, "Search the owner's documents and files (PDF, Word, text) to answer a question.", memory.Privately(p.searchDocuments)),
			tool.New("mindmap_create", tool.Act, "Draw a mind map of a topic, from an outline that you write.", memory.Privately(p.mapOutline)),
			tool.New("mindmap_notes", tool.Act, "Draw a mind map of an existing note, or of the notes with a tag.", memory.Privately(p.mapNotes)),
			fromTopic,
		},
	}
}

func (p Parts) check(context.Context) (string, error) {
	_, _, err := p.Vault.Children("")
	return p.Vault.Folder(), err
}

var (
	// "Make a note to call Ann" is a reminder, and "take note of this song" a pointer.
	noText = spoken.SetOf("to of for on in about this it called named titled that saying")
	// "My daily note" and "the last note" give no name.
	noName = spoken.SetOf("my the a an daily today's new last latest first next this that some all voice pad book app")
)

func (p Parts) slots() map[string]tool.Slot {
	return map[string]tool.Slot{
		"words":     p.Slot(func([]string, string) bool { return true }),
		"statement": p.Slot(func(words []string, _ string) bool { return len(words) > 1 && !noText[words[0]] }),
		"name":      p.Slot(func(words []string, _ string) bool { return !noName[words[0]] && !slices.Contains(words, "list") }),
		"title": p.Slot(func(words []string, _ string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return word == "says" || word == "saying" || word == "containing" })
		}),
		"topic": p.Slot(func(words []string, _ string) bool {
			return !slices.Contains(words, "note") && !slices.Contains(words, "notes")
		}),
		"date": func(words []string, now time.Time) (any, bool) {
			day, ok := dayOf(words, now)
			return day.Format(time.DateOnly), ok
		},
	}
}

// Package memory is the skill of remembering facts, looking back at conversations, and forgetting.
package memory

import (
	"context"
	"embed"
	"fmt"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/memory"
	"jarvis/memory/index"
)

const mostFacts, mostNotes = 8, 3

//go:embed *.toml
var phrasings embed.FS

// Parts are what the skill works with.
type Parts struct {
	*memory.Memory
	// Erase removes what mentions a subject from the records that aren't memory's own, such as the logs.
	Erase func(context.Context, memory.Clues) error
	// Spared names the places that may still hold a subject, and that forgetting leaves alone.
	Spared func(context.Context, memory.Clues) []string
	// Blind, if any, shuts the slots that match by what is remembered. Otherwise a guest could guess at a fact, and
	// tell a hit by its being refused.
	Blind func() bool
	// Run is the work in the background.
	Run func(context.Context)
}

// New makes the skill.
func New(p Parts) tool.Skill {
	forget := tool.Resolving(memory.ForgetTool, "Forget a fact or a subject for good: erase it from memory and past conversations.", p.find, p.forget)
	forget.Limit = 3 * time.Minute
	return tool.Skill{
		Name: memory.Skill, Does: "remember things for you", Phrasings: phrasings, Slots: p.slots(), Check: p.check, Run: p.Run,
		Openings: []string{"Noted,"},
		Tools: []tool.Tool{
			tool.New("memory_remember", tool.Act, "Remember a fact about the owner's life, when asked to, or correct one.", memory.Privately(p.remember)),
			tool.New("memory_recall", tool.Read, "Look up what you remember about a person or subject in the owner's life.", memory.Privately(p.recall)),
			tool.New("memory_conversations", tool.Read, "Look up what we talked about in past conversations, by day or by subject.", memory.Privately(p.conversations)),
			tool.New("memory_missed", tool.Read, "Say again what JARVIS announced in the last day, for an owner who was away.", p.missed),
			forget,
		},
	}
}

func (p Parts) check(context.Context) (string, error) {
	facts, err := p.Facts.List()
	return fmt.Sprintf("%s in %s", spoken.Count(len(facts), "fact"), p.Facts.Vault.Locate(memory.FactsNote)), err
}

// quoted names the first few texts.
func quoted(texts []string, most int) string {
	var items []string
	for _, text := range texts[:min(len(texts), most)] {
		items = append(items, "“"+tool.Shorten(tool.Redact(strings.TrimSuffix(text, ".")), 200)+"”")
	}
	return spoken.ListOf(items, len(texts), "and")
}

type factArgs struct {
	Text string `json:"text" jsonschema:"one whole sentence, in the owner's own words: My sister's birthday is 3 May"`
}

func (p Parts) remember(_ context.Context, a factArgs) (tool.Result, error) {
	if p.IsSecret(a.Text) || tool.Redact(a.Text) != a.Text {
		return tool.Result{}, problem.New("I don't keep passwords or keys; they belong in your password manager.")
	}
	learnt, err := p.Facts.Add(memory.Unadorned(a.Text), p.Now())
	if err != nil {
		return tool.Result{}, err
	}
	reply := "Noted. I'll remember “" + learnt.Fact + "”"
	if learnt.Known {
		reply = "I know that already."
	} else if learnt.Replaced != nil {
		reply += " That replaces " + quoted(learnt.Replaced, mostFacts) + "."
	}
	return tool.Result{Reply: reply, Undo: learnt.Undo}, nil
}

type recallArgs struct {
	Text string `json:"text,omitempty" jsonschema:"a few words for the subject; by default, all the facts"`
}

// recall prefers facts, since a note or a conversation may hold what a fact has corrected.
func (p Parts) recall(ctx context.Context, a recallArgs) (tool.Result, error) {
	if memory.Terms(a.Text) == nil {
		facts, err := p.Facts.List()
		if facts == nil {
			return tool.Result{Reply: "I have nothing on that yet. Say “remember that”, and a fact."}, err
		}
		return listed(facts), err
	}
	if facts, err := p.Facts.Naming(a.Text); len(facts) > 0 || err != nil {
		return listed(facts), err
	}
	hits, err := p.Search(ctx, a.Text, index.Relevant, mostNotes, func(path string) bool {
		return path != memory.FactsNote && !memory.IsDocument(path) && !memory.InJournal(path)
	})
	if len(hits) > 0 || err != nil {
		return memory.Found(hits), err
	}
	if facts, err := p.Facts.Like(ctx, a.Text); facts != nil || err != nil {
		return tool.Result{Reply: memory.Nothing + " This is the nearest.\n" + memory.FactsPassage(facts, 1)}, err
	}
	hits, err = p.Search(ctx, a.Text, index.Relevant, mostNotes, memory.InJournal)
	return memory.Found(hits), err
}

func listed(facts []string) tool.Result {
	reply := memory.FactsPassage(facts[max(0, len(facts)-mostFacts):], mostFacts)
	if len(facts) > mostFacts {
		reply += fmt.Sprintf(" Those are the newest of %d.", len(facts))
	}
	return tool.Result{Reply: reply}
}

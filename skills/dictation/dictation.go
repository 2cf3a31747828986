// Package dictation is the skill of writing down what the owner says.
package dictation

import (
	"context"
	"embed"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/memory/vault"
	"jarvis/voice/dictation"
)

//go:embed *.toml
var phrasings embed.FS

// Parts are what the skill works with.
type Parts struct {
	// Listen hands write each stretch of speech, until that says it has finished or is told that there is no more.
	Listen func(write func(heard string, last bool) (finished bool, err error)) error
	// Type sends text to the focused application. With no text, it says whether it could.
	Type     func(text string) error
	Vault    *vault.Vault
	Language func() string
	Now      func() time.Time
	// CheckMicrophone says which one is heard, or why none is.
	CheckMicrophone func(context.Context) (string, error)
}

type args struct {
	ToFile bool `json:"to_file,omitempty" jsonschema:"write a new note, in place of typing"`
}

// New makes the skill.
func New(parts Parts) tool.Skill {
	start := tool.New("dictation_start", tool.Act, "Write down what the owner says next.", parts.start)
	start.OwnerOnly = true
	return tool.Skill{
		Name: "dictation", Does: "take dictation", Tools: []tool.Tool{start}, Phrasings: phrasings,
		Trial: tool.Trial{Run: parts.CheckMicrophone},
	}
}

func (p Parts) start(_ context.Context, a args) (tool.Result, error) {
	note := vault.Own + "/Dictation/" + p.Now().Format("2006-01-02 15.04.05") + ".md"
	put, reply := p.appendTo, "Go ahead. It will be in the vault, under Dictation."
	if !a.ToFile {
		if err := p.Type(""); err != nil {
			return tool.Result{}, problem.Wrap(err, `%s Or say "dictate a note".`, problem.Sentence(err))
		}
		put, reply = p.typeOrKeep, "Go ahead, and I'll type it."
	}
	writer := dictation.NewWriter(p.Language())
	return tool.Result{Reply: reply}, p.Listen(func(heard string, last bool) (bool, error) {
		text, finished := writer.Add(heard)
		if last {
			text += writer.End()
		}
		if text == "" {
			return finished, nil
		}
		return finished, put(note, text)
	})
}

func (p Parts) typeOrKeep(note, text string) error {
	err := p.Type(text)
	if err != nil && p.appendTo(note, text) == nil {
		return problem.Wrap(err, "%s What you just said is in the vault, under Dictation.", problem.Sentence(err))
	}
	return err
}

func (p Parts) appendTo(note, text string) error {
	if _, err := p.Vault.Edit(note, func(old string) (string, error) { return old + text, nil }); err != nil {
		return problem.Wrap(err, "I've stopped taking dictation. %s", problem.Sentence(err))
	}
	return nil
}

// Package clipboard is the skill of reading and writing the clipboard's text.
package clipboard

import (
	"context"
	"crypto/sha256"
	"embed"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
)

const (
	maxText = 100_000 // In bytes.
	maxSaid = 4000
	// patience is how long the program that holds the clipboard may take.
	patience = 10 * time.Second
)

//go:embed *.toml
var phrasings embed.FS

var (
	errSecret = problem.New("The clipboard holds a password, which I don't read.")
	errBusy   = problem.New("The program that holds the clipboard isn't answering; copy the text again.")
	errLarge  = problem.New("I handle up to %d KB of text on the clipboard; take a smaller part.", maxText/1000)
)

// A Clipboard is ready as its zero value.
type Clipboard struct {
	mu sync.Mutex
	// lastSecret is known by its hash, in case a clipboard manager offers it again without its mark.
	lastSecret [sha256.Size]byte
}

// Skill declares the tools. lastReply is for "copy that".
func (c *Clipboard) Skill(lastReply func() (string, tool.Marks)) tool.Skill {
	reply := tool.New("clipboard_copy_reply", tool.Act, "Copy the last reply.", func(ctx context.Context, _ struct{}) (tool.Result, error) {
		if text, _ := lastReply(); text != "" {
			return c.write(ctx, writeArgs{text})
		}
		return tool.Result{}, problem.New("I haven't said anything to copy.")
	})
	reply.OwnerOnly = true
	return tool.Skill{
		Name: "clipboard", Does: "use the clipboard",
		Trial: tool.Trial{Tool: "clipboard_read", Success: "The clipboard can be read."},
		Tools: []tool.Tool{
			tool.New("clipboard_read", tool.Read, "Read the text that the owner has copied to the clipboard.", c.read),
			tool.New("clipboard_write", tool.Act, "Put a text on the clipboard. An empty one clears it.", c.write), reply,
		},
		Phrasings: phrasings,
		Slots:     map[string]tool.Slot{"literal": literal},
	}
}

// literal refuses words that describe a text, which a model has to find or write.
func literal(words []string, _ time.Time) (any, bool) {
	return "", !strings.Contains(" a an the my our your his her their this that it these those some what today's tomorrow's everything ", " "+words[0]+" ")
}

// CopySecret marks a text to stay out of the clipboard's history. remove clears it, unless something else was copied since.
func (c *Clipboard) CopySecret(ctx context.Context, text string) (remove func(), _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastSecret = sha256.Sum256([]byte(text))
	return put(ctx, text, true)
}

func (c *Clipboard) text(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	switch text, err := get(ctx); {
	case err != nil:
		return "", err
	case sha256.Sum256([]byte(text)) == c.lastSecret:
		return "", errSecret
	case len(text) > maxText:
		return "", errLarge
	default:
		return strings.ToValidUTF8(text, string(utf8.RuneError)), nil
	}
}

func (c *Clipboard) read(ctx context.Context, _ struct{}) (tool.Result, error) {
	text, err := c.text(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	if strings.TrimSpace(text) == "" {
		return tool.Result{Reply: "There's no text on the clipboard."}, nil
	}
	return tool.Result{Reply: "The clipboard says: " + tool.Shorten(tool.Redact(text), maxSaid), Marks: tool.Untrusted | tool.Private}, nil
}

type writeArgs struct {
	Text string `json:"text"`
}

func (c *Clipboard) write(ctx context.Context, a writeArgs) (tool.Result, error) {
	if len(a.Text) > maxText {
		return tool.Result{}, errLarge
	}
	before, unreadable := c.text(ctx)
	set := func(ctx context.Context, text string) error {
		_, err := put(ctx, strings.ReplaceAll(text, "\x00", ""), false)
		return err
	}
	if err := set(ctx, a.Text); err != nil {
		return tool.Result{}, err
	}
	result := tool.Result{Reply: "Copied.", Undo: func(ctx context.Context) error {
		if unreadable != nil {
			return problem.Wrap(unreadable, "I couldn't keep what was on the clipboard before; copy it again.")
		}
		return set(ctx, before)
	}}
	if a.Text == "" {
		result.Reply = "The clipboard is clear."
	}
	return result, nil
}

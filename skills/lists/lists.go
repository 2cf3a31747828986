// Package lists is the skill of shopping, to-do and other lists, which are Markdown checklists in the vault.
package lists

import (
	"context"
	"embed"
	"fmt"
	"sync"
	"time"

	"jarvis/agent/tool"
	"jarvis/memory/vault"
)

//go:embed *.toml
var phrasings embed.FS

type which struct {
	List string `json:"list,omitempty" jsonschema:"the list's name, such as shopping or to do, if the user said"`
	Pick string `json:"pick,omitempty" jsonschema:"in place of a name: first or last, by when the lists were last changed"`
}

type addArgs struct {
	which
	Item string `json:"item,omitempty" jsonschema:"what to add; leave out if the user gave nothing"`
	New  bool   `json:"new,omitempty" jsonschema:"start a new list"`
}

type removeArgs struct {
	which
	Item     string `json:"item,omitempty" jsonschema:"what to take off; leave out if the user gave nothing"`
	Position int    `json:"position,omitempty" jsonschema:"in place of item: its number on the list, or -1 for the last"`
	Done     bool   `json:"done,omitempty" jsonschema:"tick it off as done"`
	All      bool   `json:"all,omitempty" jsonschema:"everything on the list"`
	Ticked   bool   `json:"ticked,omitempty" jsonschema:"in place of all: only what has been ticked off"`
}

type showArgs struct {
	which
	Item  string `json:"item,omitempty" jsonschema:"say only whether this is on it"`
	Names bool   `json:"names,omitempty" jsonschema:"say which lists there are"`
}

type keeper struct {
	vault *vault.Vault
	now   func() time.Time

	mu sync.Mutex
	// recent is the list last spoken of, and recentAt is when.
	recent   list
	recentAt time.Time
}

// New makes the skill.
func New(v *vault.Vault, now func() time.Time) tool.Skill {
	k := &keeper{vault: v, now: now}
	return tool.Skill{
		Name: "lists", Does: "keep lists",
		Tools: []tool.Tool{
			tool.New("list_add", tool.Act, "Add to a shopping, to-do or other list, or start one.", private(k, k.add)),
			tool.New("list_remove", tool.Act, "Take something off a shopping, to-do or other list, or clear it.", private(k, k.remove)),
			tool.New("list_show", tool.Read, "Read out a shopping, to-do or other list.", private(k, k.show)),
		},
		Phrasings: phrasings,
		Slots:     map[string]tool.Slot{"item": item, "goods": goods, "title": title, "description": description},
		Openings:  []string{"Added to your shopping list,"},
		Check: func(context.Context) (string, error) {
			all, err := k.all()
			return fmt.Sprintf("%d in %s", len(all), v.Locate(folder)), err
		},
	}
}

func private[A any](k *keeper, run func(A) (tool.Result, error)) func(context.Context, A) (tool.Result, error) {
	return func(_ context.Context, args A) (tool.Result, error) {
		k.mu.Lock()
		defer k.mu.Unlock()
		result, err := run(args)
		result.Marks = tool.Private
		return result, err
	}
}

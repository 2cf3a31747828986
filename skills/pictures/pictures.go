// Package pictures is the skill of making pictures with FLUX, through ComfyUI.
package pictures

import (
	"context"
	"embed"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/download"
	"jarvis/internal/fetch"
	"jarvis/internal/picture"
	"jarvis/internal/problem"
	"jarvis/internal/settings"
	"jarvis/internal/spoken"
)

const (
	// Name is the skill's, and that of its progress.
	Name = "pictures"

	maxPrompt = 2000
	longest   = 20 * time.Minute
)

//go:embed *.toml
var phrasings embed.FS

// Settings are the [pictures] section.
type Settings struct {
	Server     string `toml:"server" doc:"ComfyUI's address, usually http://127.0.0.1:8188."`
	Checkpoint string `toml:"checkpoint" doc:"The FLUX file in ComfyUI's checkpoints folder."`
	Steps      int    `toml:"steps" doc:"4 suits FLUX schnell, and 20 FLUX dev."`
	Workflow   string `toml:"workflow" doc:"A workflow of your own in API format, with {{prompt}} in its text."`
	Unload     bool   `toml:"unload" doc:"Unload the language model meanwhile, as they share a GPU."`
}

// Validate checks the address and the steps.
func (s *Settings) Validate() error {
	if s.Server = strings.TrimRight(s.Server, "/"); s.Server != "" && !fetch.IsAddress(s.Server) {
		return errors.New("pictures.server must be a web address")
	}
	if s.Steps < 1 || s.Steps > 100 {
		return errors.New("pictures.steps must be from 1 to 100")
	}
	return nil
}

// Parts are what the skill works with.
type Parts struct {
	Folder     picture.Folder
	Now        func() time.Time
	Background tool.Background
	// MakeRoom unloads the language model, until reload is called.
	MakeRoom func(context.Context) (reload func(), _ error)
}

type studio struct {
	Parts
	settings *settings.Section[Settings]
	busy     atomic.Bool
}

// New makes the skill.
func New(parts Parts) tool.Skill {
	s := &studio{Parts: parts, settings: settings.Of(func() Settings { return Settings{Checkpoint: "flux1-schnell-fp8.safetensors", Steps: 4, Unload: true} })}
	return tool.Skill{
		Name: Name, Does: "make pictures",
		Tools:     []tool.Tool{tool.New("picture_make", tool.Act, "Start to draw a picture from a description. It is shown when it is ready.", s.start)},
		Phrasings: phrasings, Slots: map[string]tool.Slot{"scene": scene}, Settings: s.settings,
		Check: func(ctx context.Context) (string, error) {
			server := comfy(s.settings.Get().Server)
			if server == "" {
				return "", errNotSetUp
			}
			_, err := server.heldMemory(ctx)
			return "ComfyUI", err
		},
	}
}

var (
	errNotSetUp = problem.Wrap(tool.ErrNotSetUp, "Making pictures isn't set up yet; give ComfyUI's address as pictures.server.")
	// pointers need the conversation, and so a model.
	pointers = spoken.SetOf("it that this them those me us what")
)

func scene(words []string, _ time.Time) (any, bool) { return "", !pointers[words[0]] }

type args struct {
	Prompt string `json:"prompt" jsonschema:"what the picture shows, and in what style"`
	Shape  string `json:"shape,omitempty" jsonschema:"square, wide or tall"`
}

// start connects first, so that a missing ComfyUI is told at once and unloads nothing.
func (s *studio) start(ctx context.Context, a args) (_ tool.Result, err error) {
	chosen := s.settings.Get()
	switch {
	case chosen.Server == "":
		return tool.Result{}, errNotSetUp
	case strings.TrimSpace(a.Prompt) == "" || len(a.Prompt) > maxPrompt:
		return tool.Result{}, problem.New("Describe the picture in 1 to %d characters.", maxPrompt)
	}
	graph, err := workflow(chosen, a)
	if err != nil {
		return tool.Result{}, err
	}
	if !s.busy.CompareAndSwap(false, true) {
		return tool.Result{}, problem.New("I'm still making the last picture; ask again when it is here.")
	}
	j, err := comfy(chosen.Server).connect(ctx)
	if err != nil {
		s.busy.Store(false)
		return tool.Result{}, err
	}
	marks := tool.CallerOf(ctx).Marks // The caption is made of the prompt.
	undone, undo := context.WithCancel(context.Background())
	s.Background(Name, func(ctx context.Context, show func(download.Progress)) tool.Notice {
		defer s.busy.Store(false)
		defer undo()
		work, cancel := context.WithTimeout(ctx, longest)
		defer cancel()
		defer context.AfterFunc(undone, cancel)()
		text, err := s.make(work, j, graph, chosen.Unload, a.Prompt, func(done, total int64) { show(download.Progress{Making: true, Name: Name, Done: done, Total: total}) })
		if err != nil {
			text = "I couldn't make that picture. " + problem.Report(err)
		}
		if undone.Err() != nil {
			return tool.Notice{}
		}
		return tool.Notice{Text: text, Marks: marks}
	})
	return tool.Result{Reply: "I'm making it now.", Undo: func(context.Context) error { undo(); return nil }}, nil
}

func (s *studio) make(ctx context.Context, j job, graph graph, unload bool, caption string, progress func(done, total int64)) (string, error) {
	defer j.close()
	progress(0, 1)
	if unload {
		reload, err := s.MakeRoom(ctx)
		if err != nil { // ComfyUI can swap to main memory.
			slog.Warn("the language model is still loaded", "cause", err)
		}
		defer reload()
		defer j.server.free(context.WithoutCancel(ctx))
	}
	data, err := j.run(ctx, graph, progress)
	if err != nil {
		return "", err
	}
	shown, err := s.Folder.Save(data, caption, s.Now())
	return "Here's your picture.\n\n" + shown, err
}

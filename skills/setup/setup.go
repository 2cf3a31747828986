// Package setup is the skill of installing what JARVIS lacks, each thing on one approval, and of looking for a newer JARVIS.
package setup

import (
	"context"
	"embed"
	"slices"
	"sync"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/download"
	"jarvis/internal/fetch"
	"jarvis/internal/problem"
	"jarvis/internal/settings"
	"jarvis/internal/spoken"
	"jarvis/internal/version"
	"jarvis/internal/wsl"
)

// Name is the skill's.
const Name = "setup"

//go:embed *.toml
var phrasings embed.FS

// Parts are what the skill works with.
type Parts struct {
	// Windows chooses winget over pkexec.
	Windows bool
	// Linux is where plans run.
	Linux func() wsl.Linux
	// Ollama says whether this computer's is the one in use, whether it answers, and whether it has a model to talk with.
	Ollama func(context.Context) (wanted, answers, stocked bool)
	Pull   func(ctx context.Context, model string, progress func(done, total int64)) error
	// Shortcut gives the talk key as GTK spells it, if the desktop grants JARVIS no keys, and otherwise "".
	Shortcut func() string
	// Program is JARVIS itself, and Version its release.
	Program    func() (string, error)
	Version    string
	Background tool.Background
	Notify     tool.Notify
	Now        func() time.Time
}

// Setup knows what is missing, and what is being installed.
type Setup struct {
	Parts
	Settings *settings.Section[Settings]

	needs []need
	web   fetch.Client
	// installing holds the names of the tools that are at work.
	installing sync.Map
	// manager is held while the package manager runs, since it refuses a second caller.
	manager sync.Mutex
}

// A Lack is something that one call would install.
type Lack struct {
	Tool  string `json:"tool"`
	What  string `json:"what"`
	Offer string `json:"offer" doc:"Exactly what would be done. Show it beside the button, whose click is the consent."`
	Busy  bool   `json:"busy" doc:"Whether it is being installed. A notice tells how that ends."`
}

type need struct {
	what    string
	missing func(context.Context) bool
	install func(context.Context, func(download.Progress)) error

	tool  tool.Tool
	offer func() string
}

// New looks at nothing yet.
func New(p Parts) *Setup {
	s := &Setup{Parts: p, Settings: settings.Of(func() Settings { return Settings{Releases: version.Releases} }), web: fetch.Client{Limit: 1 << 20, Now: p.Now}}
	add[modelArgs](s, "setup_model", need{what: "a language model", missing: s.lacksModel, install: s.installModel})
	add[playerArgs](s, "setup_player", need{what: "the radio's player", missing: lacksPlayer, install: s.installPlayer})
	add[sandboxArgs](s, "setup_sandbox", need{what: "the sandbox for plans", missing: s.lacksSandbox, install: s.installSandbox})
	add[shortcutArgs](s, "setup_shortcut", need{what: "the talk shortcut", missing: s.lacksShortcut, install: s.addShortcut})
	return s
}

// add gives a need its tool, whose arguments are empty and word the question.
func add[A tool.ReadBacker](s *Setup, name string, n need) {
	var args A
	n.offer = args.ReadBack
	n.tool = tool.New(name, tool.Confirm, "Install "+n.what+".", func(ctx context.Context, _ A) (tool.Result, error) { return s.start(ctx, name, n) })
	n.tool.ByHand, n.tool.OwnerOnly = true, true
	s.needs = append(s.needs, n)
}

// Skill declares the tools.
func (s *Setup) Skill() tool.Skill {
	tools := []tool.Tool{
		tool.New("setup_status", tool.Read, "Say what is left to install.", s.status),
		tool.New("update_check", tool.Read, "Look for a newer JARVIS.", s.checkNow),
	}
	for i := range tools {
		tools[i].OwnerOnly = true
	}
	for _, n := range s.needs {
		tools = append(tools, n.tool)
	}
	return tool.Skill{
		Name: Name, Tools: tools, Phrasings: phrasings, Settings: s.Settings, Run: s.watchReleases,
		Trial: tool.Trial{Tool: "update_check"},
	}
}

// Missing lists what there is to install.
func (s *Setup) Missing(ctx context.Context) []Lack {
	lacks := []Lack{}
	for _, n := range s.needs {
		if _, busy := s.installing.Load(n.tool.Name); busy || n.missing(ctx) {
			lacks = append(lacks, Lack{n.tool.Name, n.what, "I'll " + n.offer() + ".", busy})
		}
	}
	return lacks
}

// Installs reports whether a tool is one that a Lack may name.
func (s *Setup) Installs(name string) bool {
	return slices.ContainsFunc(s.needs, func(n need) bool { return n.tool.Name == name })
}

func (s *Setup) status(ctx context.Context, _ struct{}) (tool.Result, error) {
	var names []string
	for _, lack := range s.Missing(ctx) {
		names = append(names, lack.What)
	}
	if names == nil {
		return tool.Result{Reply: "There is nothing left for me to install."}, nil
	}
	return tool.Result{Reply: "I still lack " + spoken.List(names, "and") + ". To begin, say: set up " + names[0] + "."}, nil
}

// start leaves the work to the background, where the owner's next words don't cut it off.
func (s *Setup) start(ctx context.Context, name string, n need) (tool.Result, error) {
	if _, busy := s.installing.LoadOrStore(name, true); busy {
		return tool.Result{}, problem.New("I'm already setting up %s, and will tell you how it ends.", n.what)
	}
	if !n.missing(ctx) {
		s.installing.Delete(name)
		return tool.Result{Reply: "I found nothing to install for " + n.what + "."}, nil
	}
	s.Background(name, func(ctx context.Context, show func(download.Progress)) tool.Notice {
		defer s.installing.Delete(name)
		err := n.install(ctx, show)
		if err == nil && n.missing(ctx) {
			err = problem.New("The installer finished, but I still can't find %s; restart JARVIS, and ask what is left to set up.", n.what)
		}
		if err != nil {
			return tool.Notice{Text: problem.Report(err)}
		}
		return tool.Notice{Text: spoken.Capital(n.what) + " is ready."}
	})
	return tool.Result{Reply: "I'm setting up " + n.what + ", and will tell you how it ends."}, nil
}

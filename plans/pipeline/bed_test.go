package pipeline_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/internal/settings"
	"jarvis/internal/store"
	"jarvis/internal/testbed"
	"jarvis/plans"
	"jarvis/plans/pipeline"
)

// A bed is the real engine, git and sandbox on a sample repository, with a scripted model.
type bed struct {
	*pipeline.Pipelines
	t    *testing.T
	repo string

	mu sync.Mutex
	// script holds each agent's turns, of which the last is repeated. A turn that starts with "$ " is a command.
	script map[string][]string
	asked  map[string][]llm.Request
}

const (
	mend   = "$ echo 'echo hello' > greet.sh"
	passes = "Fine.\nSCORE: 95/100"
)

func newBed(t *testing.T, script map[string][]string) *bed {
	home := t.TempDir()
	db, err := store.Open(t.Context(), filepath.Join(home, "jarvis.db"))
	testbed.Must(t, err)
	b := &bed{t: t, repo: filepath.Join(t.TempDir(), "app"), script: script, asked: map[string][]llm.Request{}}
	b.Pipelines = pipeline.New(pipeline.Parts{
		Engine: plans.New(plans.Parts{DB: db, Now: time.Now, Model: b}), Settings: settings.Of(pipeline.Defaults), Home: home,
		Secret: func(string) string { return "the-token" },
		Price: func(_ context.Context, slot llm.Slot) (string, llm.Price, error) {
			return "scripted", llm.Price{Input: map[llm.Slot]float64{llm.Fast: 1, llm.Code: 10, llm.Reason: 10}[slot]}, nil
		},
	})
	t.Cleanup(func() { _, _ = b.Engine.Close(), db.Close() })
	b.write("greet.sh", "echo helo\n")
	b.write("CLAUDE.md", "Use tabs.")
	b.write("jarvis.config.json", `{"commands": {"test": "touch artefact; git log -1 && sh greet.sh | grep hel"}}`)
	return b
}

func (b *bed) write(name, text string) {
	path := filepath.Join(b.repo, name)
	testbed.Must(b.t, os.MkdirAll(filepath.Dir(path), 0o700))
	testbed.Must(b.t, os.WriteFile(path, []byte(text), 0o700))
}

func (b *bed) git(args ...string) string {
	b.t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=Owner", "-c", "user.email=owner@localhost"}, args...)...)
	command.Dir, command.Env = b.repo, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := command.CombinedOutput()
	if err != nil {
		b.t.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (b *bed) commit() *bed {
	b.git("init", "-qb", "main")
	b.git("add", ".")
	b.git("commit", "-qm", "Start")
	return b
}

func (b *bed) Chat(_ context.Context, request llm.Request, say func(string)) (llm.Response, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	response := llm.Response{Model: "scripted", InputTokens: 100, Dollars: 0.25}
	response.Text = "I did my part."
	if len(request.Messages) == 2 {
		agent, _, _ := strings.Cut(strings.TrimPrefix(request.Messages[0].Text, "You are the "), ".")
		if turns := b.script[agent]; turns != nil {
			response.Text = turns[min(len(b.asked[agent]), len(turns)-1)]
		}
		b.asked[agent] = append(b.asked[agent], request)
	}
	if command, ok := strings.CutPrefix(response.Text, "$ "); ok {
		response.Message = llm.Message{Calls: []tool.Call{{Tool: "run_command", Args: tool.Args{"command": command}}}}
	}
	if len(request.Tools) == 1 && request.Tools[0].Name == "web_search" {
		b.asked["web"] = append(b.asked["web"], request)
		response.Calls = []tool.Call{{Tool: "web_read", Args: tool.Args{"address": "composed"}}}
		for _, query := range []string{"one", "down", "three", "four"} {
			response.Calls = append(response.Calls, tool.Call{Tool: "web_search", Args: tool.Args{"query": query}})
		}
	}
	say(response.Text)
	return response, nil
}

func (b *bed) run(o pipeline.Order, want plans.State) plans.Run {
	b.t.Helper()
	o.Project = b.repo
	r, err := b.Start(b.t.Context(), o)
	testbed.Must(b.t, err)
	return b.rests(r.ID, want)
}

func (b *bed) rests(id string, want plans.State) plans.Run {
	b.t.Helper()
	r, err := b.Engine.Wait(b.t.Context(), id)
	if err != nil || r.State != want {
		b.t.Fatalf("got %+v, %v; want %s", r, err, want)
	}
	return r
}

func course(r plans.Run) (names string) {
	for _, s := range r.Steps {
		if s.Tries > 0 {
			names += map[bool]string{true: "+", false: " "}[s.Beside] + strings.TrimRight(s.Name, "-0123456789")
		}
	}
	return names[1:]
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v; want %v", got, want)
	}
}

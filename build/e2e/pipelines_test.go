package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/app/api"
	"jarvis/internal/testbed"
	"jarvis/plans"
	"jarvis/plans/pipeline"
	"jarvis/sdk"
)

func scriptedTeam(t *testing.T, before func(*http.Request)) (config string) {
	return testbed.ScriptedTeam(t, "echo 'echo hello' > greet.sh", before)
}

func sampleProject(t *testing.T, config string) (_ *testbed.Program, repo string) {
	p := withoutSpeech(t)
	p.Env = append(p.Env, "CLAUDE_CONFIG_DIR="+t.TempDir())
	write(p, "config.toml", []byte(config))
	return p, testbed.SampleRepository(t)
}

func TestPipelineCommands(t *testing.T) {
	asked, answer := make(chan bool, 99), make(chan bool)
	p, repo := sampleProject(t, scriptedTeam(t, func(r *http.Request) {
		asked <- true
		select {
		case <-answer:
		case <-r.Context().Done():
		}
	}))
	contains(t, p.Run("init", "-C", repo), "jarvis.config.json")
	contains(t, p.Run("create-agent", "-C", repo, "poet", "--role", "advise", "--instructions", "Rhyme."), "poet.toml")
	contains(t, p.Run("run", "-C", repo, "--dry-run", "fix the greeting"), "Checks: make; make test")

	t.Log("Another terminal sees and cancels a run.")
	running := p.Prepare("run", "-C", repo, "--cloud", "fix", "mend the greeting")
	must(t, running.Start())
	<-asked
	r := testbed.Lines[plans.Run](t, p.Run("status", "--json"))[0]
	contains(t, p.Run("cancel", r.ID), "cancelled")
	if running.Wait() == nil {
		t.Error("a cancelled run ended as a success")
	}
	close(answer)
	contains(t, p.Run("postmortem", r.ID), "jarvis resume "+r.ID)
	contains(t, p.Run("resume", strings.ToLower(r.ID)), "The work is on the branch jarvis/mend-the-greeting")
	contains(t, p.Run("cost"), "team:m")

	t.Log("The GitHub Action's script takes its task as text.")
	action, output := p.Tool(testbed.Path("action", "run.sh")), filepath.Join(t.TempDir(), "output")
	action.Dir = repo
	action.Env = append(action.Env, "TASK=--compare $(a) and `b`", "PIPELINE=research", "BUDGET=1", "PULL_REQUEST=false", "GITHUB_OUTPUT="+output, "GITHUB_STEP_SUMMARY="+output)
	if text, err := action.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	outputs, _ := os.ReadFile(output)
	contains(t, string(outputs), "cost=0.02\n")
	contains(t, p.Run("runs"), "research: --compare $(a) and `b`")

	t.Log("With no settings it writes its own, which JARVIS reads before it refuses the pipeline.")
	home := filepath.Join(t.TempDir(), "new")
	fresh := p.Tool(testbed.Path("action", "run.sh"))
	fresh.Dir, fresh.Env = repo, append(action.Env, "JARVIS_HOME="+home, "PIPELINE=nonsense", "BUDGET=2.5", "GITHUB_API_URL=http://github.invalid", "GROQ_API_KEY=made-up")
	text, _ := fresh.CombinedOutput()
	contains(t, string(text), `There is no pipeline called "nonsense"`)
	config, _ := os.ReadFile(filepath.Join(home, "config.toml"))
	contains(t, string(config), "daily_dollars = 2.5\n")
	contains(t, string(config), "[model.providers.groq]")
	if fresh.ProcessState.ExitCode() != 1 || strings.Contains(string(text), "jq:") {
		t.Errorf("it ended with %v: %s", fresh.ProcessState, text)
	}
}

func TestTheGoClientRunsAPipelineWithAKey(t *testing.T) {
	p, repo := sampleProject(t, scriptedTeam(t, func(*http.Request) {}))
	client := sdk.Client{URL: p.Start("serve", "0", "--key=my-secret").URL, Token: "my-secret"}
	var lines string
	r, err := client.Run(t.Context(), sdk.Order{Agent: "fixer", Task: "mend the greeting", Project: repo, Cloud: true}, func(c plans.Change) {
		if c.Line != nil {
			lines += c.Line.Text + "\n"
		}
	})
	if err != nil || r.State != plans.Done || r.Cost != 0.02 {
		t.Fatalf("got %+v, %v", r, err)
	}
	contains(t, lines, "$ make test")
	if route, err := client.Route(t.Context(), "fix the login bug"); err != nil || route != (pipeline.Routing{Pipeline: "fix", Complexity: "simple"}) {
		t.Errorf("got %v, %v", route, err)
	}
	_, err = client.Wait(t.Context(), "RUN-1", nil)
	contains(t, fmt.Sprint(err), "no plan or run called RUN-1")
	_, err = sdk.Client{URL: client.URL, Token: "my-secre"}.Start(t.Context(), sdk.Order{})
	contains(t, fmt.Sprint(err), "The token is missing, wrong or revoked")
	providers, err := api.Get[json.RawMessage](t.Context(), api.Client(client), "/api/providers")
	must(t, err)
	contains(t, string(providers), `"provider":"ollama","available":false`)
}

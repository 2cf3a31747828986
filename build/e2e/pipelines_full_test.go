//go:build full

package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"jarvis/app/api"
	"jarvis/internal/testbed"
	"jarvis/plans"
	"jarvis/sdk"
)

// Each life is killed some moments after a line of the trail that no earlier life has reached, until the run is done.
func TestFullKillsRepeatNoFinishedStepAndLoseNoCost(t *testing.T) {
	p, repo := sampleProject(t, scriptedTeam(t, func(*http.Request) {}))
	random := rand.New(rand.NewPCG(7, 0))
	var id string
	var last plans.Run
	reached, finished, seen, kills := map[string]bool{}, map[string]int{}, map[int64]float64{}, 0
	for ; last.State != plans.Done; kills++ {
		running := p.Start("serve", "--port", "0")
		client := sdk.Client{URL: running.URL, Token: running.Token}
		if id == "" {
			r, err := client.Start(t.Context(), sdk.Order{Pipeline: "feature", Task: "greet people properly", Project: repo, Cloud: true})
			must(t, err)
			id = r.ID
		}
		for change, err := range client.Events(t.Context(), id) {
			must(t, err)
			if change.Run != nil {
				last = *change.Run
				for _, s := range last.Steps {
					if tries, was := finished[s.Name]; was && (s.Tries != tries || s.State != plans.Done) || last.State == plans.Failed {
						t.Fatalf("%s was done, or the run failed: %+v", s.Name, last)
					} else if s.State == plans.Done {
						finished[s.Name] = s.Tries
					}
				}
				continue
			}
			l := change.Line
			seen[l.Seq] = l.Dollars
			if point := l.Step + l.Kind + l.Text[:min(8, len(l.Text))]; !reached[point] {
				reached[point] = true
				time.Sleep(time.Duration(random.IntN(2)*random.IntN(40)) * time.Millisecond)
				break
			}
		}
		running.Stop(syscall.SIGKILL)
	}
	ends, total := map[string]int{}, 0.0
	for _, l := range testbed.Lines[plans.Line](t, p.Run("status", id, "--log", "--json")) {
		delete(seen, l.Seq)
		if total += l.Dollars; l.Kind == "state" && l.Step != "" {
			ends[l.Step]++
		}
	}
	for _, s := range last.Steps {
		if ends[s.Name] > 1 {
			t.Errorf("%s ended %d times", s.Name, ends[s.Name])
		}
	}
	if len(seen) > 0 || math.Abs(total-last.Cost) > 1e-9 || total < 0.09 {
		t.Errorf("lost %v, with $%v in the trail and $%v on the run", seen, total, last.Cost)
	}
	work, err := p.Tool("git", "-C", repo, "show", last.Data["branch"]+":greet.sh").Output()
	must(t, err)
	contains(t, string(work), "echo hello")
	t.Logf("%d kills in %d steps", kills, len(last.Steps))
}

// The model is too small to do the task. What counts is that its words are taken in, and that nothing passes unearned.
func TestFullAPipelineThroughARealModel(t *testing.T) {
	p, repo := sampleProject(t, fmt.Sprintf("[model]\nhost = %q\nname = %q\n", testbed.Ollama(t), testbed.TinyModel))
	stdout, stderr, _ := p.Try("run", "-C", repo, "--json", "fix", "make greet.sh print hello")
	t.Log(stderr, stdout)
	r := testbed.Lines[plans.Run](t, stdout)[0]
	work, _ := p.Tool("git", "-C", repo, "show", r.Data["branch"]+":greet.sh").Output()
	if r.Tokens == 0 || r.State != plans.Failed && !strings.Contains(string(work), "hello") {
		t.Errorf("got %+v, and %q", r, work)
	}
}

func TestFullTheTypeScriptClientRunsAPipeline(t *testing.T) {
	p, repo := sampleProject(t, scriptedTeam(t, func(*http.Request) {}))
	running := p.Start("serve", "--port", "0")
	description, err := api.Get[[]byte](t.Context(), api.Client{URL: running.URL, Token: running.Token}, "/api/openapi.json")
	must(t, err)
	write(p, "openapi.json", description)
	write(p, "use.mjs", fmt.Appendf(nil, `import { Jarvis } from %q
		const jarvis = new Jarvis({ url: %q, token: %q, projectDir: %q })
		jarvis.on('pipeline:done', (r) => console.log('done', r.cost))
		jarvis.on('pipeline:fail', (r) => console.log('fail', r.error))
		console.log((await jarvis.route('fix the login bug')).complexity, (await jarvis.estimate('feature')).total > 0)
		await jarvis.run('fix', 'mend the greeting', { cloud: true })
		await jarvis.run('fix', 'mend the greeting', { budget: 0.001 })`, testbed.Path("sdk", "ts", "dist", "index.js"), running.URL, running.Token, repo))
	output, err := p.Tool("sh", "-c", `"$0" openapi.json && node use.mjs`, testbed.Path("sdk", "ts", "build.sh")).CombinedOutput()
	if err != nil || !strings.HasPrefix(string(output), "simple true\ndone 0.04\nfail Asking Team would pass the cap") {
		t.Errorf("%v: %s", err, output)
	}
}

// The two auditors share the program's one process. Either may get any of the last four replies.
func TestFullAPipelineThroughClaudeCode(t *testing.T) {
	claude := testbed.NewClaude(t)
	use := func(name, input string) testbed.ClaudeReply {
		return testbed.ClaudeReply{Calls: [][2]string{{"mcp__jarvis__" + name, input}}}
	}
	done, passes := testbed.ClaudeReply{Text: "That is my part."}, testbed.ClaudeReply{Text: "Fine.\nSCORE: 95/100"}
	claude.Script(done, use("write_file", `{"path": "greet.sh", "content": "echo hello\n"}`), use("run_command", `{"command": "expr 6 \\* 707"}`), done, done, done,
		use("read_file", `{"path": "greet.sh"}`), use("list_files", `{}`), passes, passes)
	p, repo := sampleProject(t, fmt.Sprintf("[model.providers.claude-code]\nprogram = %q\nconfig_dir = %q\n", claude.Program, claude.ConfigDir))
	r := testbed.Lines[plans.Run](t, p.Run("run", "-C", repo, "--json", "--cloud", "feature", "greet people properly"))[0]
	contains(t, r.Step("gate").Output, "Passed: the reviewer gave 95, and the designer gave 95.")
	contains(t, claude.Requests()[3].Body, "4242")
	if r.Cost != 0 {
		t.Errorf("a subscription was charged $%v", r.Cost)
	}
}

package staging

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"jarvis/agent"
	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/store"
	"jarvis/internal/testbed"
	"jarvis/memory/vault"
	"jarvis/plans"
)

// A script is a model that drafts an outline, and writes the files that code gives for a request.
type script struct {
	outline string
	code    func(request string) map[string]string
}

func (s script) Chat(_ context.Context, r llm.Request, say func(string)) (answer llm.Response, _ error) {
	switch {
	case s.outline == "":
		return answer, problem.New("No model is running.")
	case r.Messages[0].Text == planner:
		answer.Text = "<think>{</think>```json\n" + s.outline + "\n```"
	case r.Messages[0].Text == doctor:
		answer.Text = fmt.Sprintf(`{"cause": %q, "fix": "Mend it."}`, r.Messages[1].Text)
	case len(r.Messages) == 2:
		for name, content := range s.code(r.Messages[1].Text) {
			answer.Calls = append(answer.Calls, tool.Call{Tool: "write_file", Args: tool.Args{"path": name, "content": content}})
		}
	}
	say(answer.Text)
	return answer, nil
}

type bed struct {
	*Plans
	t     *testing.T
	mu    sync.Mutex
	heard string
}

func newBed(t *testing.T, model func(*store.DB) agent.Model) *bed {
	t.Parallel()
	dir, b := t.TempDir(), &bed{t: t}
	db, err := store.Open(t.Context(), filepath.Join(dir, "jarvis.db"))
	testbed.Must(t, err)
	engine := plans.New(plans.Parts{DB: db, Model: model(db), Now: func() time.Time { return time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC) }})
	var tasks sync.WaitGroup
	t.Cleanup(func() { tasks.Wait(); testbed.Must(t, errors.Join(engine.Close(), db.Close())) })
	b.Plans = New(Parts{
		Engine: engine, Dir: filepath.Join(dir, "staging"), Pictures: filepath.Join(dir, "pictures"), Playwright: testbed.Path("build", "testtools"),
		Vault: vault.New(filepath.Join(dir, "vault")), Go: func(work func(context.Context)) { tasks.Go(func() { work(t.Context()) }) },
		Caps:     func() plans.Caps { return plans.DefaultCaps },
		Announce: func(n tool.Notice) { b.mu.Lock(); defer b.mu.Unlock(); b.heard += n.Text + "\n" },
	})
	return b
}

func (s script) model(*store.DB) agent.Model { return s }

// comesTo takes a call's results, and waits for the plan to rest in a phase.
func (b *bed) comesTo(want Phase) func(Plan, error) Plan {
	return func(plan Plan, err error) Plan {
		b.t.Helper()
		testbed.Must(b.t, err)
		plan, err = b.Await(b.t.Context(), plan.ID, time.Hour)
		if err != nil || plan.Phase != want {
			trail, _ := b.Engine.Trail(b.t.Context(), plan.ID, 0)
			b.t.Fatalf("%s is %s, want %s: %v\n%v", plan.ID, plan.Phase, want, err, trail)
		}
		return plan
	}
}

func (b *bed) said() string { b.mu.Lock(); defer b.mu.Unlock(); return b.heard }

func has(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("want %q in: %v", want, got)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

const (
	todoPage = `<!doctype html><input><button>Add</button><ul></ul><script type="module" src="app.js"></script>`
	todoCode = `const items = JSON.parse(localStorage.getItem('items') ?? '[]')
		const show = () => { document.querySelector('ul').innerText = items.join() }
		document.querySelector('button').onclick = () => { items.push(document.querySelector('input').value); %s.setItem('items', JSON.stringify(items)); show() }
		show()`
	todoTest = `export default async ({ page }) => {
		await page.fill('input', 'milk'); await page.click('button'); await page.reload()
		if (await page.innerText('ul') !== 'milk') throw new Error('it was forgotten')
	}`
)

// todoScript writes a site that keeps its items in the named storage, and mends that once the browser has complained.
func todoScript(storage string) script {
	return script{
		`{"title": "Todo app", "steps": [{"about": "Write the page.", "files": ["index.html", "../x"]}, {"about": "Keep the items", "files": ["./app.js"]}]}`,
		func(request string) map[string]string {
			switch {
			case strings.Contains(request, storage+" is not defined"):
				return map[string]string{"app.js": fmt.Sprintf(todoCode, "localStorage")}
			case strings.Contains(request, `now: {"about":"Keep`):
				return map[string]string{"app.js": fmt.Sprintf(todoCode, storage), "site.test.mjs": todoTest}
			}
			return map[string]string{"index.html": todoPage}
		},
	}
}

func TestASiteGoesFromWordsToApproved(t *testing.T) {
	b, ctx := newBed(t, todoScript("localStorage").model), t.Context()
	plan := b.comesTo(Proposed)(b.Create(ctx, "a todo app with local storage", 0))
	has(t, b.Describe(plan), "Plan 1: Todo app.", "1. Write the page (index.html).", "2. Keep the items (app.js).", "3. Test it.")
	has(t, errorOf(b.Approve(ctx, "1", "")), "waits for your word")
	if _, err := os.Stat(b.Dir); err == nil {
		t.Error("something ran before the owner's word")
	}

	plan = b.comesTo(Tested)(b.Proceed(ctx, "1"))
	has(t, plan.Step(test).Output, "opened in Chromium with no error, and site.test.mjs passed")
	has(t, b.said(), "Plan 1 is being built, at step 2 of 2.", "is being tested", "Plan 1 has passed", "(picture:PLAN-20270102-001-")
	has(t, errorOf(b.Proceed(ctx, "1")), "approve plan 1")

	plan = b.comesTo(Approved)(b.Approve(ctx, "plan-20270102-001", plan.Hash))
	approved, err := read(b.folder(Accepted, plan.ID))
	if err != nil || len(approved) != 3 || approved.hash() != plan.Hash {
		t.Errorf("approved %v, %v", approved, err)
	}
}

// adder writes a program with its test, as the request's words say.
var adder = script{`{"title": "Adder", "steps": [{"about": "Add", "files": ["add.sh"]}]}`, func(request string) map[string]string {
	sum := map[bool]string{true: "echo 5", false: "echo 4"}[strings.Contains(request, "wrong")]
	if strings.Contains(request, "comment") {
		sum += " # Two and two."
	}
	return map[string]string{"add.sh": sum + "\n", "Makefile": "all:\ntest:\n\ttouch litter; test $$(sh add.sh) = 4\n"}
}}

func (b *bed) built(task string, want Phase) Plan {
	b.t.Helper()
	return b.comesTo(want)(b.Proceed(b.t.Context(), b.comesTo(Proposed)(b.Create(b.t.Context(), task, 0)).ID))
}

func TestOnlyTheTestedFilesAreApproved(t *testing.T) {
	b, ctx := newBed(t, adder.model), t.Context()
	first := b.built("an adder", Tested)
	b.comesTo(Proposed)(b.Modify(ctx, "1", "add a comment", 0))
	has(t, errorOf(b.Approve(ctx, "1", first.Hash)), "Only a plan that has just passed")
	second := b.comesTo(Tested)(b.Proceed(ctx, "1"))
	has(t, errorOf(b.Approve(ctx, "1", first.Hash)), "aren't the files")

	extra := filepath.Join(b.folder(Passed, first.ID), "extra")
	testbed.Must(t, os.WriteFile(extra, nil, 0o600))
	has(t, errorOf(b.Approve(ctx, "1", second.Hash)), "have changed")
	diff, _ := b.Diff(ctx, "1", Dev, Passed)
	has(t, diff, "[{extra added }]")
	testbed.Must(t, os.Remove(extra))

	b.comesTo(Approved)(b.Approve(ctx, "1", second.Hash))
	files, _ := b.Files(ctx, "1")
	has(t, files.Approved, "[{Makefile 49} {add.sh 22}]")
	diff, _ = b.Diff(ctx, "1", "", "")
	has(t, diff, "+echo 4 # Two and two.\n")
	has(t, errorOf(b.Modify(ctx, "1", "more", 0)), "rerun it")
	has(t, errorOf(b.Read(ctx, "1", "", "../../../jarvis.db")), "no file")
	has(t, errorOf(b.Read(ctx, "1", "..", "jarvis.db")), "The stages are")

	for _, want := range []string{"PLAN-20270102-001-2", "PLAN-20270102-001-3"} {
		has(t, b.comesTo(Tested)(b.Rerun(ctx, "1")).ID, want)
	}
	if diff, err := b.Diff(ctx, "1-3", "", ""); err != nil || len(diff) != 0 {
		t.Errorf("the rerun differs: %v, %v", diff, err)
	}
}

func TestFailingTestsGetOneRetry(t *testing.T) {
	b := newBed(t, adder.model)
	plan := b.built("a wrong adder", Phase(plans.Failed))
	log, _ := b.Vault.Read(FailuresNote)
	files, _ := b.Files(t.Context(), plan.ID)
	if strings.Count(log, "\nCause: ") != 2 || strings.Count(b.said(), "once more") != 1 || len(files.Tested) != 0 {
		t.Errorf("logged %q, said %q, and has %v", log, b.said(), files)
	}
	has(t, b.said(), "Plan 1 has failed. Its tests fail.")
	has(t, log, "untrusted: true", "## PLAN-20270102-001", "Fix: Mend it.")
}

func TestAStepIsJudgedByItsFiles(t *testing.T) {
	b := newBed(t, script{adder.outline, func(string) map[string]string { return nil }}.model)
	has(t, b.built("an adder", Phase(plans.Failed)).Note, "didn't write add.sh")
}

func TestWithNoModelTheWordsAreThePlan(t *testing.T) {
	b, ctx := newBed(t, script{}.model), t.Context()
	b.comesTo(Proposed)(b.Create(ctx, "a todo app", 0))
	plan := b.comesTo(Proposed)(b.Modify(ctx, "1", "add dark mode", 0))
	has(t, b.Describe(plan), "1. a todo app.\n2. add dark mode.", "No model drafted this", "No model is running.")
	b.comesTo(Phase(plans.Cancelled))(b.Cancel(ctx, "1"))
	b.comesTo(Proposed)(b.Rerun(ctx, "1"))
	has(t, b.comesTo(Phase(plans.Failed))(b.Proceed(ctx, "1")).Note, "No model is running.")
	has(t, errorOf(b.Create(ctx, " ", 0)), "Say what is wanted")
	has(t, errorOf(b.Get(ctx, "7")), "no plan 7")
}

func TestAPushedTaskWaitsForTheOwner(t *testing.T) {
	b := newBed(t, adder.model)
	plan := b.comesTo(Proposed)(b.Push(t.Context(), "n8n", "an adder", nil))
	testbed.Await(t, "the notice", func() bool { return strings.Contains(b.said(), "A task came from n8n") })
	if clone := b.comesTo(Proposed)(b.Rerun(t.Context(), plan.ID)); !plan.Untrusted || !clone.Untrusted {
		t.Error("the mark was lost")
	}
}

func TestLinksAreNeverStaged(t *testing.T) {
	dir := t.TempDir()
	testbed.Must(t, os.Symlink(t.TempDir(), filepath.Join(dir, "outside")))
	has(t, errorOf(read(dir)), "can't hold links")
}

func TestAPreviewServesItsSiteAlone(t *testing.T) {
	b := newBed(t, adder.model)
	plan, previews := b.comesTo(Proposed)(b.Create(t.Context(), "a site", 0)), new(Previews)
	has(t, errorOf(b.Site(t.Context(), "1", "")), "no site")
	testbed.Must(t, snapshot{{"index.html", []byte(todoPage), 0o600}}.replace(b.folder(Dev, plan.ID)))
	site, err := b.Site(t.Context(), "1", "")
	testbed.Must(t, err)
	address := previews.Open(site)
	for path, want := range map[string]int{address: 200, address + "../../../jarvis.db": 404, PreviewPath + "guess/": 404} {
		w := httptest.NewRecorder()
		if previews.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil)); w.Code != want {
			t.Errorf("%s gave %d", path, w.Code)
		} else if want == 200 {
			has(t, w.Header(), "sandbox allow-scripts allow-forms allow-modals; default-src http://example.com"+address+" ")
			has(t, w.Body, "<!doctype html><script>")
		}
	}
}

// A watched model notes who may see each request for code.
type watched struct {
	script
	seers chan string
}

func (w watched) Chat(ctx context.Context, r llm.Request, say func(string)) (llm.Response, error) {
	if r.Messages[0].Text != coder {
		return w.script.Chat(ctx, r, say)
	}
	w.seers <- fmt.Sprint(r.Messages[1].Marks == tool.Private, r.Trusted)
	return llm.Response{}, problem.Wrap(llm.ErrPrivate, "It is private.")
}

func TestCodeGoesOnlyToAProviderThatTheOwnerWasToldOf(t *testing.T) {
	model, provider := watched{script{outline: `{"title": "Site", "steps": [{"about": "Write it", "files": []}]}`}, make(chan string, 2)}, "Groq"
	b := newBed(t, func(*store.DB) agent.Model { return model })
	b.Engine.Outsiders = func(context.Context, ...llm.Slot) []string { return []string{provider} }
	plan := b.comesTo(Proposed)(b.Create(t.Context(), "a site", 0))
	has(t, b.Describe(plan), "Its code goes to Groq. Say proceed")
	provider = "Gemini"
	has(t, errorOf(b.Proceed(t.Context(), plan.ID)), "would now go to Gemini")
	has(t, b.comesTo(Phase(plans.Failed))(b.Proceed(t.Context(), plan.ID)).Note, "you haven't agreed")
	has(t, <-model.seers, "true [Gemini]")

	plan = b.comesTo(Proposed)(b.Create(t.Context(), "a site about my mail", tool.Private))
	b.comesTo(Phase(plans.Failed))(b.Proceed(t.Context(), plan.ID))
	has(t, <-model.seers, "true []")
}

package plan

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/brain/grammar"
	"jarvis/internal/spoken"
	"jarvis/internal/store"
	"jarvis/internal/testbed"
	"jarvis/plans"
	"jarvis/plans/staging"
)

// drafter drafts once it may, and never finishes any code.
type drafter struct{ may chan struct{} }

func (d drafter) Chat(ctx context.Context, r llm.Request, _ func(string)) (answer llm.Response, _ error) {
	if r.Format == nil {
		<-ctx.Done()
		return answer, ctx.Err()
	}
	<-d.may
	answer.Text = `{"title": "Todo app", "steps": [{"about": "Write it", "files": ["index.html"]}]}`
	return answer, nil
}

type bed struct {
	skill
	drafter
	dispatcher *tool.Dispatcher
	hours      atomic.Int64
	notices    chan tool.Notice
}

func newBed(t *testing.T, patience time.Duration) *bed {
	dir, b := t.TempDir(), &bed{drafter: drafter{make(chan struct{})}, notices: make(chan tool.Notice, 10)}
	db, err := store.Open(t.Context(), filepath.Join(dir, "db"))
	testbed.Must(t, err)
	now := func() time.Time { return time.Date(2027, 1, 2, int(b.hours.Load()), 0, 0, 0, time.UTC) }
	engine := plans.New(plans.Parts{DB: db, Model: b.drafter, Now: now})
	var tasks sync.WaitGroup
	t.Cleanup(func() { tasks.Wait(); testbed.Must(t, errors.Join(engine.Close(), db.Close())) })
	b.skill = skill{staging.New(staging.Parts{
		Engine: engine, Dir: dir, Caps: func() plans.Caps { return plans.DefaultCaps }, Announce: func(n tool.Notice) { b.notices <- n },
		Go: func(work func(context.Context)) { tasks.Go(func() { work(t.Context()) }) },
	}), patience}
	b.dispatcher = tool.NewDispatcher([]tool.Skill{b.declare()}, now, nil)
	return b
}

func match(t *testing.T, text, last string) (tool.Call, bool) {
	g, err := grammar.New([]tool.Skill{skill{}.declare()}, "en", "jarvis")
	testbed.Must(t, err)
	if m, ok := g.Exact(spoken.Words(text), grammar.Moment{Text: text, Last: tool.Call{Tool: last}}); ok {
		return m.Calls[0], true
	}
	return tool.Call{}, false
}

func (b *bed) say(t *testing.T, text, want string) {
	t.Helper()
	call, _ := match(t, text, "")
	if outcomes, _ := b.dispatcher.Dispatch(t.Context(), tool.Caller{Origin: tool.Voice}, call); !strings.Contains(outcomes[0].Reply, want) {
		t.Fatalf("%q gave %q, want %q", text, outcomes[0].Reply, want)
	}
}

func TestPhrasings(t *testing.T) {
	for text, want := range map[string]string{
		"Build a todo app with local storage":                    `plan_create {"task":"a todo app with local storage"}`,
		"Jarvis, make me a to-do list app":                       `plan_create {"task":"a to-do list app"}`,
		"build a lottery website with a 7x7 number grid":         `plan_create {"task":"a lottery website with a 7x7 number grid"}`,
		"create a Python tool that renames files and sorts them": `plan_create {"task":"a Python tool that renames files and sorts them"}`,
		"Proceed.":                                    `plan_proceed {}`,
		"proceed PLAN-20260619-001":                   `plan_proceed {"id":"PLAN-20260619-001"}`,
		"cancel PLAN-20260619-012-2":                  `plan_cancel {"id":"PLAN-20260619-012-2"}`,
		"approve plan twenty one":                     `plan_approve {"id":"21"}`,
		"rerun plan zero zero three":                  `plan_rerun {"id":"3"}`,
		"show plan 1-2":                               `plan_show {"id":"1-2"}`,
		"Modify plan: add dark mode":                  `plan_modify {"change":"add dark mode"}`,
		"modify plan — add dark mode":                 `plan_modify {"change":"add dark mode"}`,
		"modify PLAN-20260619-001-2: use two colours": `plan_modify {"change":"use two colours","id":"PLAN-20260619-001-2"}`,
		"rerun the last plan":                         `plan_rerun {"id":"latest"}`,
		"approve the last plan":                       `plan_approve {"id":"latest"}`,
		"try the build again":                         `plan_proceed {}`,
		"why did plan two fail":                       `plan_status {"id":"2"}`,
		"build a chess game":                          `plan_create {"task":"a chess game"}`,
		"build a calculator in HTML":                  `plan_create {"task":"a calculator in HTML"}`,
		"stop the build":                              `plan_cancel {}`,
		"how is the build going":                      `plan_status {}`,

		"make a playlist for the app": "", "write an application for leave": "", "make a plan for dinner": "", "cancel": "", "go ahead": "", "approve it": "",
		"cancel my plan": "", "change the plan for Friday": "", "build a camp site": "", "what is the plan": "", "make a game plan": "",
		"code a function in python": "", "build a shed in the garden": "",
	} {
		got := ""
		if call, ok := match(t, text, ""); ok {
			got = call.Tool + " " + llm.Arguments(call)
		}
		if got != want {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
	for text, want := range map[string]string{"cancel": "plan_cancel", "yes, go ahead": "plan_proceed", "change the plan to use React": "plan_modify", "add dark mode to the plan": "plan_modify", "what's the plan": "plan_show"} {
		if call, _ := match(t, text, "plan_create"); call.Tool != want {
			t.Errorf("after a plan, %q gave %v", text, call)
		}
	}
	if call, _ := match(t, "approve it", "plan_status"); call.Tool != "plan_approve" {
		t.Errorf("an approval gave %v", call)
	}
}

func TestProceedMeansThePlanJustShown(t *testing.T) {
	b := newBed(t, time.Hour)
	close(b.may)
	b.say(t, "proceed", "no plans yet")
	b.say(t, "build a todo app", "Plan 1: Todo app.")
	b.say(t, "modify plan: add dark mode", "Say proceed")
	_, err := b.Push(t.Context(), "n8n", "something else", nil)
	testbed.Must(t, err)
	<-b.notices
	b.say(t, "proceed", "started on plan 1")
	b.say(t, "modify the plan: add a footer", "under way")
	b.say(t, "cancel the plan", "cancelled plan 1")
	b.say(t, "proceed", "Plan 1 was cancelled")
	b.hours.Store(2)
	b.say(t, "proceed", "name one, such as plan 2")
	b.say(t, "show the latest plan", "It came from n8n, which asked: something else")
	b.say(t, "list the plans", "- plan 2, Todo app: proposed.\n- plan 1, Todo app: cancelled.")
	b.say(t, "cancel the plan", "cancelled plan 2")
	b.hours.Store(4)
	b.say(t, "why did the build stop", "Plan 2 was cancelled")

	for _, gate := range []string{"plan_proceed", "plan_rerun", "plan_approve"} {
		if outcomes, _ := b.dispatcher.Dispatch(t.Context(), tool.Caller{ByModel: true}, tool.Call{Tool: gate}); !strings.Contains(outcomes[0].Reply, "owner's own words") {
			t.Errorf("a model's %s gave %q", gate, outcomes[0].Reply)
		}
	}
}

func TestASlowDraftIsAnnounced(t *testing.T) {
	b := newBed(t, 0)
	b.say(t, "build a todo app", "I'm drafting plan 1")
	b.say(t, "proceed", "is being drafted")
	close(b.may)
	if notice := <-b.notices; !strings.Contains(notice.Text, "1. Write it (index.html).") {
		t.Error(notice)
	}
}

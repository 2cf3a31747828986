// Package plan is the skill of building software by a plan that the owner approves.
package plan

import (
	"context"
	"embed"
	"fmt"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/store"
	"jarvis/plans"
	"jarvis/plans/staging"
)

// Name is the skill's.
const Name = "plan"

//go:embed *.toml
var phrasings embed.FS

const (
	// shownLife is how long "proceed" alone means the plan that was shown.
	shownLife = time.Hour
	lastShown = store.Choice[showing]("plan_shown")

	noPlans = "There are no plans yet; ask me to build something."
)

type showing struct {
	ID string
	At time.Time
}

type skill struct {
	*staging.Plans
	// patience is how long a reply waits for a draft, which is otherwise announced.
	patience time.Duration
}

type (
	createArgs struct {
		Task string `json:"task" jsonschema:"what to build, with every detail that the owner gave"`
	}
	idArgs struct {
		ID string `json:"id,omitempty" jsonschema:"such as PLAN-20270102-001, or its number; leave out for the plan just shown"`
	}
	modifyArgs struct {
		idArgs
		Change string `json:"change,omitempty"`
	}
)

// New makes the skill.
func New(all *staging.Plans) tool.Skill { return skill{all, 20 * time.Second}.declare() }

func (s skill) declare() tool.Skill {
	slow := func(t tool.Tool) tool.Tool { t.Slow, t.Limit = true, s.patience+30*time.Second; return t }
	// These are the gates, so a model mustn't open them for its own plan.
	owners := func(t tool.Tool) tool.Tool { t.OwnerOnly = true; return t }
	trial := tool.Trial{Tool: "plan_list", Success: "The plans can be read."}
	return tool.Skill{Name: Name, Does: "plan and build small apps and sites", Phrasings: phrasings, Slots: slots, Trial: trial, Tools: []tool.Tool{
		slow(tool.New("plan_create", tool.Act, "Draft a plan to build an app, a website or a program. It is built once the owner says proceed.", s.create)),
		slow(tool.New("plan_modify", tool.Act, "Change the plan for an app or a website that is to be built.", s.modify)),
		owners(tool.New("plan_proceed", tool.Act, "Start building a plan.", s.proceed)),
		tool.New("plan_cancel", tool.Act, "Cancel the plan for an app or a website.", s.cancel),
		owners(tool.New("plan_rerun", tool.Act, "Build a copy of a plan afresh.", s.rerun)),
		owners(tool.New("plan_approve", tool.Act, "Approve the files of a plan that passed its tests.", s.approve)),
		tool.New("plan_show", tool.Read, "Give the steps of a software plan.", s.show),
		tool.New("plan_status", tool.Read, "Say how far the building of an app or a website has come.", s.status),
		tool.New("plan_list", tool.Read, "List the latest software plans.", s.list),
	}}
}

// meant is the named plan, or the "latest". Without a name it is the one just shown, or else the only open one or
// the last to end, if that fits.
func (s skill) meant(ctx context.Context, id string, fits func(staging.Plan) bool) (staging.Plan, error) {
	if id != "" {
		return s.Get(ctx, strings.TrimPrefix(id, "latest"))
	}
	shown, err := lastShown.Get(ctx, s.Engine.DB)
	if err != nil {
		return staging.Plan{}, err
	}
	if s.Engine.Now().Sub(shown.At) < shownLife {
		return s.Get(ctx, shown.ID)
	}
	open, err := s.List(ctx, plans.Filter{Open: true})
	if err == nil && len(open) == 0 {
		open, err = s.List(ctx, plans.Filter{Limit: 1})
	}
	switch {
	case err != nil:
		return staging.Plan{}, err
	case len(open) == 0:
		return staging.Plan{}, problem.New(noPlans)
	case len(open) == 1 && fits(open[0]):
		return open[0], nil
	}
	return staging.Plan{}, problem.New("I haven't just shown you a plan, so name one, such as %s.", s.Label(open[0].ID))
}

func anyPlan(staging.Plan) bool { return true }

// tell makes a plan the one just shown.
func (s skill) tell(ctx context.Context, plan staging.Plan, reply string) (tool.Result, error) {
	return tool.Result{Reply: reply, Marks: plan.Marks}, lastShown.Set(ctx, s.Engine.DB, showing{plan.ID, s.Engine.Now()})
}

func (s skill) create(ctx context.Context, a createArgs) (tool.Result, error) {
	plan, err := s.Create(ctx, a.Task, tool.CallerOf(ctx).Marks)
	return s.drafted(ctx, plan, err)
}

func (s skill) modify(ctx context.Context, a modifyArgs) (tool.Result, error) {
	plan, err := s.meant(ctx, a.ID, anyPlan)
	if err != nil {
		return tool.Result{}, err
	}
	if a.Change == "" {
		return tool.Result{Reply: "What should change?", Expects: []string{`{change:"change"...}`}}, nil
	}
	plan, err = s.Modify(ctx, plan.ID, a.Change, tool.CallerOf(ctx).Marks)
	return s.drafted(ctx, plan, err)
}

func (s skill) drafted(ctx context.Context, plan staging.Plan, err error) (tool.Result, error) {
	if err == nil {
		plan, err = s.Await(ctx, plan.ID, s.patience)
	}
	if err != nil {
		return tool.Result{}, err
	}
	reply := s.Describe(plan)
	if plan.Phase == staging.Drafting {
		reply = fmt.Sprintf("I'm drafting %s, and will show it when it's ready.", s.Label(plan.ID))
		s.WhenDrafted(plan.ID, func(ctx context.Context, plan staging.Plan) {
			if result, err := s.tell(ctx, plan, s.Describe(plan)); err == nil {
				s.Announce(tool.Notice{Text: result.Reply, Marks: result.Marks, Awaited: true})
			}
		})
	}
	return s.tell(context.WithoutCancel(ctx), plan, reply)
}

func (s skill) proceed(ctx context.Context, a idArgs) (tool.Result, error) {
	plan, err := s.meant(ctx, a.ID, func(staging.Plan) bool { return false })
	if err == nil && a.ID == "" && plan.State == plans.Cancelled {
		err = problem.New("%s", s.Status(plan))
	}
	if err == nil {
		plan, err = s.Proceed(ctx, plan.ID)
	}
	if err != nil {
		return tool.Result{}, err
	}
	if plan.Phase == staging.Tested {
		return s.tell(ctx, plan, s.Status(plan))
	}
	return s.tell(ctx, plan, fmt.Sprintf("I've started on %s, and will tell you how it goes.", s.Label(plan.ID)))
}

// on does something to the plan that is meant, and words the result.
func (s skill) on(ctx context.Context, a idArgs, do func(context.Context, string) (staging.Plan, error), word func(staging.Plan) string) (tool.Result, error) {
	plan, err := s.meant(ctx, a.ID, anyPlan)
	if err == nil {
		plan, err = do(ctx, plan.ID)
	}
	if err != nil {
		return tool.Result{}, err
	}
	return s.tell(ctx, plan, word(plan))
}

func (s skill) cancel(ctx context.Context, a idArgs) (tool.Result, error) {
	return s.on(ctx, a, s.Cancel, func(p staging.Plan) string { return fmt.Sprintf("I've cancelled %s.", s.Label(p.ID)) })
}

func (s skill) rerun(ctx context.Context, a idArgs) (tool.Result, error) {
	return s.on(ctx, a, s.Rerun, func(p staging.Plan) string { return fmt.Sprintf("The copy is %s. %s", s.Label(p.ID), s.Status(p)) })
}

func (s skill) approve(ctx context.Context, a idArgs) (tool.Result, error) {
	return s.on(ctx, a, func(ctx context.Context, id string) (staging.Plan, error) { return s.Approve(ctx, id, "") }, s.Status)
}

func (s skill) show(ctx context.Context, a idArgs) (tool.Result, error) {
	return s.on(ctx, a, s.Get, s.Describe)
}

// status doesn't count as showing a plan, since it gives none of the steps.
func (s skill) status(ctx context.Context, a idArgs) (tool.Result, error) {
	plan, err := s.meant(ctx, a.ID, anyPlan)
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Reply: s.Status(plan), Marks: plan.Marks}, nil
}

func (s skill) list(ctx context.Context, _ struct{}) (tool.Result, error) {
	latest, err := s.List(ctx, plans.Filter{Limit: 8})
	if len(latest) == 0 {
		return tool.Result{Reply: noPlans}, err
	}
	var result tool.Result
	var lines []string
	for _, plan := range latest {
		lines = append(lines, fmt.Sprintf("- %s, %s: %s.", s.Label(plan.ID), plan.Title(), plan.Phase))
		result.Marks |= plan.Marks
	}
	result.Reply = strings.Join(lines, "\n")
	return result, err
}

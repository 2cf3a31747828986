// Package pipeline takes a task through a line of agents in a git worktree, with gates on their scores, to a branch.
package pipeline

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/internal/fetch"
	"jarvis/internal/git"
	"jarvis/internal/problem"
	"jarvis/internal/settings"
	"jarvis/plans"
)

const (
	// Kind is that of its runs.
	Kind = "pipeline"
	// TokenName is the secret for GitHub.
	TokenName = "GITHUB_TOKEN"

	longestTask = 20_000
	// fixer is the agent that mends what a gate sends back.
	fixer = "fixer"
)

// Settings are the [pipelines] section.
type Settings struct {
	AgentDollars float64 `toml:"agent_dollars" doc:"The most that one agent, or one step of a plan, may spend."`
	RunDollars   float64 `toml:"run_dollars" doc:"The most that one run or plan may spend."`
	GitHub       string  `toml:"github" doc:"The address of GitHub's API."`
}

// Defaults are the Settings until the owner changes them.
func Defaults() Settings {
	return Settings{AgentDollars: plans.DefaultCaps.Step, RunDollars: plans.DefaultCaps.Run, GitHub: "https://api.github.com"}
}

// Validate completes "In config.toml, ".
func (s Settings) Validate() error {
	switch {
	case !isAmount(s.AgentDollars) || !isAmount(s.RunDollars):
		return errors.New("pipelines.agent_dollars and pipelines.run_dollars must be numbers above 0")
	case !fetch.IsAddress(s.GitHub):
		return errors.New(`pipelines.github must be an address such as "https://api.github.com"`)
	}
	return nil
}

func isAmount(dollars float64) bool { return dollars > 0 && dollars < 1e9 }

// Parts are what Pipelines work with.
type Parts struct {
	Engine   *plans.Engine
	Settings *settings.Section[Settings]
	// Home holds the owner's agents, pipelines and skills, and the runs' worktrees.
	Home string
	// Skills are further folders of the owner's skills.
	Skills []string
	// Projects gives the folder of each of the owner's projects, by its name.
	Projects func() map[string]string
	Secret   func(name string) string
	Price    func(context.Context, llm.Slot) (model string, _ llm.Price, _ error)
	// Web, if any, gives a new dispatcher that has the web skill, for one researcher.
	Web func() *tool.Dispatcher
	// OnEnd, if any, is told of a run that is done or has failed.
	OnEnd func(plans.Run)
}

// Pipelines is the service.
type Pipelines struct {
	Parts
	// trees is held while a worktree is made or removed, and watching while issues are taken up.
	trees, watching sync.Mutex
}

// New registers pipelines with the engine.
func New(parts Parts) *Pipelines {
	p := &Pipelines{Parts: parts}
	p.Engine.Register(Kind, plans.Kind{Prefix: "RUN", Do: p.do, Settled: p.settled})
	return p
}

// Caps are the owner's.
func (p *Pipelines) Caps() plans.Caps {
	s := p.Settings.Get()
	return plans.Caps{Step: s.AgentDollars, Run: s.RunDollars}
}

// An Order asks for a run.
type Order struct {
	Pipeline    string  `json:"pipeline,omitempty" doc:"Left out, the task's words choose one."`
	Agent       string  `json:"agent,omitempty" doc:"One agent, in place of a pipeline."`
	Task        string  `json:"task" required:"false"`
	Project     string  `json:"project,omitempty" doc:"A repository's full path, or the name of a project in projects.folders. It may be left out if there is only one, or JARVIS was started in one."`
	Budget      float64 `json:"budget,omitempty" doc:"Dollars, if fewer than the cap for a run."`
	PullRequest bool    `json:"pull_request,omitempty" doc:"Push the branch, and open a pull request."`
	Cloud       bool    `json:"cloud,omitempty" doc:"Agree to send the code to the cloud providers that the estimate names. It is needed once for a project."`
	// Marks are those of the text that the task came from.
	Marks tool.Marks `json:"-"`
	// Told, if set, is all that the owner was told of where the code goes. It stands in for Cloud.
	Told *plans.Cloud `json:"-"`
}

// Start begins a run, and returns at once.
func (p *Pipelines) Start(ctx context.Context, o Order) (plans.Run, error) {
	r, err := p.draft(ctx, o)
	if err != nil {
		return r, err
	}
	return p.Engine.Start(ctx, r)
}

// Rerun begins a run's task afresh, from the project's present commit.
func (p *Pipelines) Rerun(ctx context.Context, id string) (plans.Run, error) {
	old, err := p.Engine.Get(ctx, id)
	if err != nil {
		return old, err
	}
	if old.Kind != Kind {
		return old, problem.New("%s isn't a pipeline's run.", old.ID)
	}
	o := Order{Pipeline: old.Name, Agent: old.Data["agent"], Task: old.Task, Project: old.Dir, Marks: old.Marks, Budget: budget(old), PullRequest: old.Step(publish) != nil}
	r, err := p.draft(ctx, o)
	if err != nil {
		return r, err
	}
	return p.Engine.StartAgain(ctx, old.ID, r)
}

func budget(r plans.Run) float64 {
	dollars, _ := strconv.ParseFloat(r.Data["budget"], 64) // None is 0.
	return dollars
}

// draft checks all that can be known to go wrong before anything is spent.
func (p *Pipelines) draft(ctx context.Context, o Order) (r plans.Run, _ error) {
	if o.Task = strings.TrimSpace(o.Task); o.Task == "" {
		return r, problem.New("Say what is to be done, as in: jarvis run feature \"add dark mode\"")
	}
	project, line, err := p.choose(ctx, o)
	if err != nil {
		return r, err
	}
	base, err := git.Run(ctx, project.Dir, "rev-parse", "--verify", "HEAD^{commit}")
	if err != nil {
		return r, problem.Wrap(err, "%s isn't a git repository with a commit, which a run starts from; run git init there, and commit your work.", project.Dir)
	}
	r = plans.Run{Kind: Kind, Name: line.Name, Task: o.Task, Dir: project.Dir, Marks: o.Marks, Steps: project.steps(line), Data: map[string]string{
		"base": base, "branch": branchFor(o.Task), "complexity": Route(o.Task).Complexity,
	}}
	cloud, err := p.agreedCloud(ctx, project, line, o)
	if err != nil {
		return r, err
	}
	r.Data[plans.CloudKey] = cloud.Stored()
	if o.Agent != "" {
		r.Data["agent"] = line.Name
	}
	if o.Budget > 0 {
		r.Data["budget"] = strconv.FormatFloat(o.Budget, 'f', -1, 64)
	}
	if o.PullRequest {
		if _, err := p.hub(ctx, project.Dir); err != nil {
			return r, err
		}
		if r.Data["onto"], err = git.Run(ctx, project.Dir, "symbolic-ref", "--short", "HEAD"); err != nil {
			return r, problem.Wrap(err, "A pull request needs a branch to merge into, and the project is on none; check one out.")
		}
		r.Steps = append(r.Steps, plans.Step{Name: publish, Action: publish, About: "Opens the pull request"})
	}
	return r, nil
}

// choose finds the project of an order, and the pipeline that it stands for.
func (p *Pipelines) choose(ctx context.Context, o Order) (project Project, line Pipeline, err error) {
	switch {
	case utf8.RuneCountInString(o.Task) > longestTask:
		return project, line, problem.New("A task is at most %d characters; commit the rest as a file, and name that.", longestTask)
	case o.Budget != 0 && !isAmount(o.Budget):
		return project, line, problem.New("The budget must be a number of dollars above 0.")
	}
	if project, err = p.Project(ctx, o.Project); err != nil {
		return project, line, err
	}
	if name := strings.ToLower(o.Agent); name != "" {
		if _, known := project.Agents[name]; !known {
			err = problem.New("There is no agent called %.40q; choose from %s, or make one with: jarvis create-agent", o.Agent, names(project.Agents))
		}
		return project, Pipeline{Name: name, Agents: []string{name}}, err
	}
	line, known := project.Pipelines[strings.ToLower(cmp.Or(o.Pipeline, Route(o.Task).Pipeline))]
	if !known {
		err = problem.New("There is no pipeline called %.40q; choose from %s.", o.Pipeline, names(project.Pipelines))
	}
	return project, line, err
}

func names[T any](all map[string]T) string { return strings.Join(slices.Sorted(maps.Keys(all)), ", ") }

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// branchFor ends in chance, since IDs are unique only on one computer.
func branchFor(task string) string {
	words := notInName.ReplaceAllString(strings.ToLower(task), "-")
	return "jarvis/" + cmp.Or(strings.Trim(words[:min(len(words), 40)], "-"), "task") + "-" + strings.ToLower(rand.Text()[:6])
}

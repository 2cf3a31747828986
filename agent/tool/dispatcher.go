package tool

import (
	"context"
	"slices"
	"sync"
	"time"

	"jarvis/internal/problem"
	"jarvis/internal/store"
)

// A Call is one use of a tool. A caller fills in Tool and Args.
type Call struct {
	Skill  string `json:"skill"`
	Tool   string `json:"tool"`
	Args   Args   `json:"args"`
	Effect Effect `json:"effect" enum:"read,act,confirm"`
	OK     bool   `json:"ok" doc:"Whether the call was carried out."`
	// Sources are those of its Result.
	Sources []string `json:"sources,omitempty" doc:"The notes, documents and sites that it read."`
}

// An Outcome is a call with what came of it. Reply is always fit to tell the user.
type Outcome struct {
	Call Call
	Result
	Err error
}

// The Dispatcher is the only way to run a tool.
type Dispatcher struct {
	// DB, if set before the first call, keeps the audit log and the tools that are always allowed.
	DB *store.DB
	// IsOff, if set before the first call, says whether the owner has switched a skill off.
	IsOff func(skill string) bool

	skills   []Skill
	now      func() time.Time
	onChange func(*Approval)

	mu          sync.Mutex
	waiting     []*Approval
	lastReadOut time.Time
	confined    []string
}

// NewDispatcher takes onChange, if any, to hear that Waiting has changed: it gets a new approval, or nil when one has gone.
func NewDispatcher(skills []Skill, now func() time.Time, onChange func(*Approval)) *Dispatcher {
	if onChange == nil {
		onChange = func(*Approval) {}
	}
	return &Dispatcher{skills: skills, now: now, onChange: onChange}
}

// Declared lists the skills as they were given, on or off.
func (d *Dispatcher) Declared() []Skill { return slices.Clone(d.skills) }

// Skills lists all that can be called now, with the offered tools among each skill's Tools.
func (d *Dispatcher) Skills() []Skill {
	skills := d.Declared()
	if d.IsOff != nil {
		skills = slices.DeleteFunc(skills, func(s Skill) bool { return d.IsOff(s.Name) })
	}
	for i, skill := range skills {
		if skill.Offered != nil {
			skills[i].Tools = slices.Concat(skill.Tools, skill.Offered())
		}
	}
	return skills
}

// Describe fills in a call's skill and effect, and runs nothing.
func (d *Dispatcher) Describe(call Call) Call {
	return d.prepare(call).call
}

// NeedsHand reports whether a call, or a step of it, asks for a click or the hotkey each time that it runs.
func (d *Dispatcher) NeedsHand(call Call) bool {
	p := d.prepare(call)
	return p.err == nil && p.tool.Effect == Confirm && p.tool.ByHand
}

// Target says whether a described call is aimed at a group, and whether at something that its skill lacks.
func (d *Dispatcher) Target(call Call) (many, lacking bool) {
	for _, s := range d.skills {
		if s.Name == call.Skill {
			return s.Many != nil && s.Many(call.Args), s.Lacks != nil && s.Lacks(call.Args)
		}
	}
	return false, false
}

// A prepared call has found its tool and checked its arguments, or has an error.
type prepared struct {
	call Call
	tool Tool
	args any
	err  error
	// allowance, if it has a source, is what would keep the call from asking.
	allowance Allowance
	// The rest is a Plan's. It is trusted if only an allowance keeps it from asking.
	steps          []prepared
	keeps, trusted bool
}

func (d *Dispatcher) find(name string) (skill string, _ Tool, found bool) {
	for _, skill := range d.Skills() {
		if i := slices.IndexFunc(skill.Tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
			return skill.Name, skill.Tools[i], true
		}
	}
	return "", Tool{}, false
}

func (d *Dispatcher) missing(name string) error {
	for _, skill := range d.skills {
		if slices.ContainsFunc(skill.Tools, func(t Tool) bool { return t.Name == name }) {
			return SwitchedOff(skill.Name)
		}
	}
	return problem.New("I have no tool called %q.", Shorten(name, 80))
}

// SwitchedOff is the error of a skill that the owner has switched off. Like one that isn't set up, it is no fault.
func SwitchedOff(skill string) error {
	return problem.Wrap(ErrNotSetUp, "The %s skill is switched off; switch it on in Settings.", skill)
}

func (d *Dispatcher) prepare(call Call) prepared { return d.prepareAt(call, 0, new(maxSteps)) }

func (d *Dispatcher) prepareAt(call Call, depth int, stepsLeft *int) prepared {
	p := prepared{call: Call{Tool: call.Tool, Args: call.Args, Effect: Read}}
	if call.Args == nil {
		p.call.Args = Args{}
	}
	var found bool
	if p.call.Skill, p.tool, found = d.find(call.Tool); !found {
		p.err = &ArgsError{d.missing(call.Tool)}
		return p
	}
	if p.args, p.err = p.tool.decode(p.call.Args); p.err == nil && p.tool.Weigh != nil {
		p.tool.Effect, p.tool.ByHand = p.tool.Weigh(p.call.Args)
	}
	if p.err == nil && p.tool.Effect == Confirm && p.tool.Vet != nil {
		p.err = p.tool.Vet(p.call.Args)
	}
	p.allowance = Allowance{p.tool.Name, p.tool.Source}
	plan, compound := p.args.(Plan)
	if compound && p.err == nil {
		d.weigh(&p, plan, depth, stepsLeft)
	}
	if p.firstUse() && d.isAllowed(p.allowance) {
		p.tool.Effect, p.trusted = Act, compound
	}
	p.call.Effect = p.tool.Effect
	return p
}

func (p prepared) needsApproval(caller Caller) bool {
	swayed := caller.Marks&Untrusted != 0
	return p.err == nil && (p.tool.Effect == Confirm || p.trusted && caller.Client.Guest || swayed && (p.tool.Effect == Act || p.tool.Fetches))
}

// checked gives the call an error if it isn't the caller's to make. Steps may be kept only by one who may make them all.
func (p prepared) checked(caller Caller) prepared {
	if p.call.Skill == "" {
		return p
	}
	if err := caller.refusal(p.call.Skill, p.tool); err != nil {
		p.err = &ArgsError{err}
	} else if caller.confined != nil && p.needsApproval(caller) {
		p.err = errOwnerAway
	}
	for i := 0; p.keeps && p.err == nil && i < len(p.steps); i++ {
		p.err = p.steps[i].checked(caller).err
	}
	return p
}

// Dispatch runs a batch of calls, and returns their outcomes in the same order. If any needs
// the owner's word, none runs: the whole batch waits in the Approval that is returned.
func (d *Dispatcher) Dispatch(ctx context.Context, caller Caller, calls ...Call) ([]Outcome, *Approval) {
	caller = d.Admit(caller)
	batch := make([]prepared, len(calls))
	for i, call := range calls {
		batch[i] = d.prepare(call).checked(caller)
	}
	if slices.ContainsFunc(batch, func(p prepared) bool { return p.needsApproval(caller) }) {
		return d.hold(ctx, caller, batch)
	}
	return caller.shown(d.run(ctx, caller, batch)), nil
}

// Package tool declares skills and their tools, and guards every call to one.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"jarvis/internal/download"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

// A Skill is a family of tools. It never speaks or prompts: it returns a Result, or is handed a Notify.
type Skill struct {
	Name string
	// Does completes "I can", for a skill that is worth telling of.
	Does  string
	Tools []Tool
	// Offered, if any, lists further tools, which come and go while JARVIS runs.
	Offered func() []Tool
	// Many, if any, says whether a call reaches many targets. An exception may follow that, so it must not end a spoken turn early.
	Many func(Args) bool
	// Lacks, if any, says whether a call names a thing that the skill knows it hasn't got, and so was probably misheard.
	Lacks func(Args) bool
	// Phrasings holds one file for each language, such as en.toml. Package grammar describes them.
	Phrasings fs.FS
	// Learnt, if any, gives phrasings that come and go while JARVIS runs: never nil, and the same pointer until they change.
	Learnt func() *[]Phrasing
	// Wrap, if any, may make calls of an English sentence that holds other commands: "lights off in 20 minutes". It sees every text, so it must be quick.
	Wrap func(Sentence) []Call
	// Slots are the kinds of value that the phrasings use, beyond the grammar's own.
	Slots map[string]Slot
	// Names, if any, gives the words of the names that its slots know, for which a misheard command is searched.
	Names func() spoken.Set
	// Settle, if any, combines in place the arguments that several slots gave a call: "tomorrow wake me at 6".
	Settle func(call Call, now time.Time)
	// Openings are the first words of its replies, which a slow voice prepares ahead. One that
	// ends in a comma is said as leading on to more.
	Openings []string
	// Settings, if any, is its settings.Section of config.toml.
	Settings any
	// Secrets name the keys and passwords that it reads.
	Secrets []string
	// Check, if any, says what is working or why nothing is.
	Check func(context.Context) (detail string, err error)
	// Trial, if any, is what its Test button does in place of Check.
	Trial Trial
	// Start, if any, resumes its stored work, once, when JARVIS runs for good and the skill is on.
	Start func(context.Context) error
	// Run, if any, is its work in the background from then on. JARVIS ends the context when it quits or the skill is switched off, and waits for it.
	Run func(context.Context)
}

// A Trial changes nothing. Unlike a Check, which the doctor runs unasked, it may look at the screen or reach outside.
type Trial struct {
	// Tool is called with Args, as the owner. Success, if any, stands in for the opening of its reply.
	Tool    string
	Args    Args
	Success string
	// Run is for what no call can try.
	Run func(context.Context) (detail string, err error)
}

// IsSetUp reports whether anything is behind the skill's tools, working or not.
func (s Skill) IsSetUp(ctx context.Context) bool {
	if s.Check == nil {
		return true
	}
	_, err := s.Check(ctx)
	return !errors.Is(err, ErrNotSetUp)
}

// A Slot reads all of the words as one value. now is for dates and times.
type Slot func(words []string, now time.Time) (value any, ok bool)

// An Effect is what a tool may do to the world.
type Effect string

// The effects.
const (
	Read    Effect = "read"    // Changes nothing.
	Act     Effect = "act"     // Can be undone, so it just happens.
	Confirm Effect = "confirm" // Reaches people, costs, or can't be undone, so it asks first.
)

// Marks say where a text came from, and follow it wherever it goes.
type Marks uint8

// The marks.
const (
	Untrusted Marks = 1 << iota // Written by someone other than the owner.
	Private
)

// A Tool is a typed function that a phrasing, a model or a button may call.
type Tool struct {
	Name, About string
	Effect      Effect
	// ByHand keeps a spoken "yes", which a visitor or the TV could say, from approving it.
	ByHand bool
	// OwnerOnly keeps models from calling it.
	OwnerOnly bool
	// Personal keeps it from a client that may not see private data, unless its skill was granted by name.
	Personal bool
	// Slow gets a model's call acknowledged aloud before it starts.
	Slow bool
	// Limit is the longest that a call may take, if not 30 seconds.
	Limit time.Duration
	// Fetches marks a Read that goes to an address in its arguments, which could carry data away.
	Fetches bool
	// Source, if set, is the fingerprint of an unknown program behind a Confirm. The owner may
	// always allow the tool, which makes it an Act for as long as the fingerprint stays the same.
	Source string
	// Weigh, if set, gives the Effect and ByHand of one call, where they follow its target: a garage relay is a door.
	Weigh func(Args) (effect Effect, byHand bool)
	// Vet, if set, refuses a Confirm that is sure to fail, so that nobody is asked for nothing.
	Vet    func(Args) error
	Schema *jsonschema.Schema

	decode func(Args) (any, error)
	run    func(context.Context, any) (Result, error)
}

// Args are a call's arguments, as in JSON.
type Args = map[string]any

// A ReadBacker is the argument struct of a tool that words its own confirmation. The words must hold every argument.
type ReadBacker interface{ ReadBack() string }

// A Result is what a tool has to say.
type Result struct {
	Reply string
	// Expects makes Reply a question, and the call not yet done. These are the phrasings of
	// the answer, whose slots are added to the arguments for another call.
	Expects []string
	// Sources name the notes, documents and sites that Reply is from.
	Sources []string
	// Undo reverses what an Act did.
	Undo func(context.Context) error
	// Held is set by the dispatcher, if a call that the tool made waits for the owner's word.
	Held *Approval
	// Marks also count beside an error, for its sentence.
	Marks Marks
}

// A Notice is something that a skill has to say unasked.
type Notice struct {
	Text string
	// Ring keeps it sounding until the owner responds.
	Ring bool
	// Awaited says that it answers a request just made, so that quiet hours don't hold it back.
	Awaited bool
	Marks   Marks
}

// Notify returns once the owner has had the notice. Ending ctx withdraws it.
type Notify func(ctx context.Context, notice Notice)

// Background starts work that outlasts its turn, and shows its progress under the name. The notice that the work returns
// is given as Awaited, unless it has no text or JARVIS is quitting.
type Background func(name string, work func(ctx context.Context, show func(download.Progress)) Notice)

// New makes a tool of a function. The tags of its argument struct give the JSON schema; it panics if they can't.
func New[A any](name string, effect Effect, about string, run func(context.Context, A) (Result, error)) Tool {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		panic(fmt.Sprintf("tool %s: %v", name, err))
	}
	// Resolving every tool's schema would be a quarter of the start, and a command calls one.
	resolve := sync.OnceValues(func() (*jsonschema.Resolved, error) { return schema.Resolve(nil) })
	decode := func(args Args) (any, error) {
		resolved, err := resolve()
		if err != nil {
			return nil, err
		}
		var typed A
		data, err := json.Marshal(args)
		if err == nil {
			err = resolved.Validate(args)
		}
		if err == nil {
			err = json.Unmarshal(data, &typed)
		}
		if err != nil {
			return nil, misfit(err, name)
		}
		return typed, nil
	}
	return Tool{
		Name: name, About: about, Effect: effect, Schema: schema, decode: decode,
		run: func(ctx context.Context, args any) (Result, error) { return run(ctx, args.(A)) },
	}
}

// Untyped makes a tool whose schema comes from outside, as anything that marshals to JSON; nil takes any arguments.
// run may be nil for a tool that is only shown to a model. A schema that can't be resolved here is left for run to enforce.
func Untyped(name string, effect Effect, about string, rawSchema any, run func(context.Context, Args) (Result, error)) (Tool, error) {
	var schema *jsonschema.Schema
	data, err := json.Marshal(rawSchema)
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		return Tool{}, problem.Wrap(err, "The parameters of %s aren't a JSON schema; correct them.", name)
	}
	if schema == nil || string(data) == "null" || string(data) == "{}" {
		schema = &jsonschema.Schema{Type: "object"}
	}
	schema.Schema = "" // Models' servers refuse the keyword, and the validator knows only some drafts.
	resolved, unresolved := schema.Resolve(nil)
	decode := func(args Args) (any, error) {
		if unresolved == nil {
			if err := resolved.Validate(args); err != nil {
				return nil, misfit(err, name)
			}
		}
		return args, nil
	}
	return Tool{
		Name: name, About: about, Effect: effect, Schema: schema, decode: decode,
		run: func(ctx context.Context, args any) (Result, error) { return run(ctx, args.(Args)) },
	}, nil
}

func misfit(cause error, name string) error {
	return &ArgsError{problem.Wrap(cause, "Those aren't the arguments that %s takes.", name)}
}

// NotSetUp is the error of a tool that has nothing behind it. what completes "isn't set up yet".
func NotSetUp(what string) error { return problem.Wrap(ErrNotSetUp, "%s isn't set up yet.", what) }

// ErrNotSetUp is the cause of NotSetUp. It is no fault.
var ErrNotSetUp = errors.New("not set up")

// An ArgsError is a call that doesn't fit any tool. A model may be shown its cause, to correct itself.
type ArgsError struct{ error }

func (e *ArgsError) Unwrap() error { return e.error }

package routines

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

// A Routine is a file as the window and the tray show it.
type Routine struct {
	Name     string   `json:"name"`
	Phrases  []string `json:"phrases"`
	Triggers []string `json:"triggers" doc:"Its times, events and changes of state, in words."`
	Steps    []string `json:"steps"`
	Fault    string   `json:"fault,omitempty" doc:"What keeps it from running, with the line."`
}

// List gives them by name.
func (r *Routines) List() []Routine {
	all := []Routine{}
	for _, o := range r.folder.Get().routines {
		all = append(all, o.shown())
	}
	return all
}

func (r routine) shown() Routine {
	shown := Routine{Name: r.Name, Phrases: append([]string{}, r.phrases...), Triggers: []string{}, Steps: []string{}}
	for _, t := range r.times {
		shown.Triggers = append(shown.Triggers, t.text)
	}
	for _, event := range r.events {
		shown.Triggers = append(shown.Triggers, "on the event "+event)
	}
	for _, c := range r.changes {
		shown.Triggers = append(shown.Triggers, "when "+c.device+" is "+c.state)
	}
	for _, s := range r.steps {
		shown.Steps = append(shown.Steps, strings.TrimRight(s.text, ".!"))
	}
	if r.fault != nil {
		shown.Fault = problem.Sentence(r.fault)
	}
	return shown
}

type listArgs struct {
	Name string `json:"name,omitempty" jsonschema:"a routine whose steps are wanted"`
}

func (r *Routines) list(_ context.Context, a listArgs) (tool.Result, error) {
	if a.Name != "" {
		found, err := r.find(a.Name)
		shown := found.shown()
		reply := fmt.Sprintf("%s will %s.", spoken.Capital(found.Name), spoken.List(shown.Steps, "and"))
		if len(shown.Triggers) > 0 {
			reply += " It runs " + spoken.List(shown.Triggers, "and") + "."
		}
		return tool.Result{Reply: reply}, cmp.Or(err, found.fault)
	}
	var names []string
	for _, o := range r.folder.Get().routines {
		names = append(names, "“"+o.Name+"”")
	}
	if names == nil {
		return tool.Result{Reply: "You have no routines. Make one with “when I say”, your phrase, and what to do."}, nil
	}
	return tool.Result{Reply: "You have " + spoken.List(names, "and") + "."}, nil
}

func (b *book) fault() (first error) {
	for _, o := range b.routines {
		first = cmp.Or(first, o.fault)
	}
	return first
}

// check passes over a shipped routine's steps, which may name devices that this home never had.
func (r *Routines) check(ctx context.Context) (string, error) {
	b, ours := r.folder.Get(), newBook(nil)
	fault := b.fault()
	for _, o := range b.routines {
		for _, t := range o.times {
			_, err := r.next(ctx, t, r.Now())
			fault = cmp.Or(fault, err)
		}
		for _, c := range o.changes {
			if err := r.checkDevice(c); err != nil {
				fault = cmp.Or(fault, o.faultAt(c.line, strings.TrimSuffix(problem.Sentence(err), ".")))
			}
		}
		if !ours.has(o.text) {
			_, unread := r.tasks(o)
			fault = cmp.Or(fault, cmp.Or(unread...))
		}
	}
	return fmt.Sprintf("%d in %s", len(b.routines), r.Folder), fault
}

func (b *book) has(text string) bool {
	return slices.ContainsFunc(b.routines, func(o routine) bool { return o.text == text })
}

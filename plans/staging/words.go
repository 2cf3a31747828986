package staging

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/tool"
	"jarvis/internal/spoken"
	"jarvis/plans"
)

// Title is what the model called the plan, or else the start of its task.
func (p Plan) Title() string { return cmp.Or(p.Data[titleKey], p.Name) }

// progress counts the steps that write code.
func (p Plan) progress() (at, of int) {
	steps := slices.DeleteFunc(slices.Clone(p.Steps), func(s plans.Step) bool { return s.Action != code })
	return 1 + slices.IndexFunc(steps, func(s plans.Step) bool { return s.State != plans.Done }), len(steps)
}

// Status says where a plan stands, and what the owner can do next.
func (p *Plans) Status(plan Plan) string {
	label := p.Label(plan.ID)
	name := spoken.Capital(label)
	switch plan.Phase {
	case Drafting:
		return name + " is being drafted."
	case Proposed:
		return spoken.OneLine(fmt.Sprintf("%s waits for your word; say “proceed with %s”. %s", name, label, plan.Note))
	case Building:
		at, of := plan.progress()
		return spoken.OneLine(fmt.Sprintf("%s is being built, at step %d of %d. %s", name, at, of, p.Engine.Question(plan.ID)))
	case Testing:
		return spoken.OneLine(name + " is written, and is being tested. " + p.Engine.Question(plan.ID))
	case Tested:
		return fmt.Sprintf("%s has passed its tests. Look at it in the Workshop, and say “approve %s”.", name, label)
	case Approved:
		return fmt.Sprintf("%s is approved, and its files are in staging, in JARVIS's folder.\n\n```\n%s\n```", name, p.folder(Accepted, plan.ID))
	case Phase(plans.Failed):
		return fmt.Sprintf("%s has failed. %s Say “proceed with %s” to try again, or modify it.", name, plan.Note, label)
	}
	return fmt.Sprintf("%s was %s; say “proceed with %s” to take it up again.", name, plan.Phase, label)
}

func (p *Plans) heading(id string) string { return spoken.Capital(p.Label(id)) + ":" }

// Describes reports whether a text is what Describe gave for a plan.
func (p *Plans) Describes(text, id string) bool { return strings.HasPrefix(text, p.heading(id)) }

// Describe gives a plan's steps, files and tools.
func (p *Plans) Describe(plan Plan) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s.\n\n", p.heading(plan.ID), plan.Title())
	if sender := plan.Data[senderKey]; sender != "" {
		fmt.Fprintf(&text, "It came from %s, which asked: %s\n\n", sender, spoken.OneLine(plan.Task))
	}
	var caveat string
	n := 0
	for _, s := range plan.Steps {
		switch s.Action {
		case draft:
			caveat = s.Output
		case code, test:
			n++
			fmt.Fprintf(&text, "%d. %s", n, s.About)
			if files := s.Data[filesKey]; files != "" {
				fmt.Fprintf(&text, " (%s)", strings.ReplaceAll(files, "\n", ", "))
			}
			if s.State != plans.Queued {
				fmt.Fprintf(&text, ": %s", s.State)
			}
			text.WriteString(".\n")
		}
	}
	if plan.Phase != Proposed {
		return text.String() + "\n" + p.Status(plan)
	}
	return text.String() + "\n" + spoken.OneLine(caveat+" Its tools are a file editor, a shell and a browser, in a sandbox. "+plan.Note+" Say proceed, modify the plan, or cancel the plan.")
}

// settled announces the ends that the owner's own request doesn't answer.
func (p *Plans) settled(_ context.Context, r plans.Run) {
	plan := planOf(r)
	if plan.Phase != Tested && plan.State != plans.Failed {
		return
	}
	notice := tool.Notice{Text: p.Status(plan)}
	if plan.State == plans.Failed { // The reason may quote what a program printed.
		notice.Marks = r.Marks | tool.Untrusted
	} else if picture := r.Data[pictureKey]; picture != "" {
		notice.Text += fmt.Sprintf("\n\n![The site](picture:%s)", picture)
	}
	p.Announce(notice)
}

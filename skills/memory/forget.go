package memory

import (
	"context"
	"slices"
	"strings"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/memory"
	"jarvis/memory/index"
)

const mostNamed, mostChecked = 5, 20

type forgetArgs struct {
	Text string `json:"text" jsonschema:"the fewest words that name it: my sister's birthday"`
}

// traces are what was found of a subject.
type traces struct {
	subject  string
	facts    []string
	clues    memory.Clues
	mentions int
}

func (t traces) ReadBack() string {
	var found []string
	if len(t.facts) > 0 {
		found = append(found, quoted(t.facts, mostNamed))
	}
	if t.mentions > 0 {
		found = append(found, spoken.Count(t.mentions, "mention")+" of "+quoted([]string{t.subject}, 1)+" in our conversations")
	}
	return "forget, beyond undoing, " + spoken.List(found, "and")
}

func (p Parts) find(a forgetArgs) (t traces, err error) {
	if t.subject = strings.TrimRight(memory.Unadorned(a.Text), ".!?"); memory.Terms(t.subject) == nil {
		return t, problem.New("Tell me what to forget, as in “forget my sister's birthday”.")
	}
	if t.facts, err = p.Facts.Naming(t.subject); err != nil {
		return t, err
	}
	t.clues = memory.CluesTo(t.subject, t.facts)
	if t.mentions, err = p.Journal.Mentions(context.Background(), t.clues); err == nil && t.mentions == 0 && len(t.facts) == 0 {
		err = problem.New("%s I never edit your own notes; ask me to search them.", memory.Nothing)
	}
	return t, err
}

// forget leaves the facts until last, so that asking again after a failure finds the same clues.
func (p Parts) forget(ctx context.Context, t traces) (tool.Result, error) {
	ctx = context.WithoutCancel(ctx) // Talking over it must not leave it half done.
	for _, step := range []func() error{
		func() error { return p.Journal.Erase(ctx, t.clues) },
		func() error { return p.Erase(ctx, t.clues) },
		func() error { return p.Journal.Conversation.Scrub(ctx) },
		func() error { return p.Facts.Remove(t.facts) },
	} {
		if err := step(); err != nil {
			return tool.Result{}, problem.Wrap(err, "I haven't forgotten all of that. %s", problem.Sentence(err))
		}
	}
	p.Index.Scrub()
	result := tool.Result{Reply: "Forgotten.", Marks: tool.Private}
	switch notes, err := p.notesMentioning(ctx, t); {
	case err != nil:
		result.Reply += " I couldn't check your own notes. " + problem.Report(err)
	case notes != nil:
		result.Reply += " I never edit your own files, and it is still mentioned in " + quoted(notes, mostNamed) + "."
	}
	if spared := p.Spared(ctx, t.clues); spared != nil {
		result.Reply += " It stays in " + spoken.List(spared, "and") + "."
	}
	return result, nil
}

func (p Parts) notesMentioning(ctx context.Context, t traces) (names []string, _ error) {
	for _, text := range append([]string{t.subject}, t.facts[:min(len(t.facts), mostNamed)]...) {
		hits, err := p.Index.Search(ctx, index.Query{Text: text, Now: p.Now(), Limit: mostChecked})
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			name := memory.Name(hit.Path)
			whole, _ := p.Facts.Vault.Read(hit.Path) // A document has only its snippet.
			lines := append(strings.Split(whole, "\n"), name+" "+hit.Snippet)
			if slices.ContainsFunc(lines, t.clues.In) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

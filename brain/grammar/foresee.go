package grammar

import (
	"maps"
	"slices"

	"jarvis/internal/spoken"
)

// A foresight gathers what might follow the words of a search.
type foresight struct {
	spoken.Outlook
	// start is how many words there were where the phrase began.
	start int
	names spoken.Set
	// named says that a slot may take a name next.
	named bool
}

// Foresee says how a command that starts with the words may go on. It guides the search for a misheard one.
func (g *Grammar) Foresee(words []string, at Moment) spoken.Outlook {
	if len(words) > maxWords {
		return spoken.Outlook{}
	}
	s := g.search(words, at.Now)
	starts := s.skipping("lead", s.words)
	s.ahead = &foresight{Outlook: spoken.Outlook{Next: spoken.Set{}}, names: spoken.Set{}}
	for _, names := range g.names {
		maps.Copy(s.ahead.names, names())
	}
	for _, p := range g.current() {
		for _, start := range starts {
			if s.ahead.start = len(start); p.follows == nil || slices.Contains(p.follows, at.Last.Tool) {
				s.walk(p.pattern, state{words: start}, func(state) {})
			}
		}
	}
	if s.ahead.named {
		maps.Copy(s.ahead.Next, s.ahead.names)
	}
	outlook := s.ahead.Outlook
	s.ahead.Next = spoken.Set{}
	s.after("pointing", nil)
	maps.DeleteFunc(outlook.Next, func(word string, _ bool) bool { return s.ahead.Next[word] })
	return outlook
}

// note takes a word or a slot that is tried on what is left. A slot can't say whether it has the start
// of a value, such as "an hour and", so it is taken to have one if the words hold a number, or none that is strange.
func (f *foresight) note(p *pattern, left []string) {
	if p.word != "" && len(left) == 0 {
		f.Next[p.word] = true
	}
	if p.slot == nil || len(left) > maxSlotWords {
		return
	}
	isStrange := func(word string) bool { return spoken.IsName([]string{word}) && !spoken.IsUnit(word) && !f.names[word] }
	if slices.ContainsFunc(left, spoken.IsNumeral) || !slices.ContainsFunc(left, isStrange) {
		f.named = true
		f.Open = f.Open || len(left) < f.start // Any text at all might open with a slot.
	}
}

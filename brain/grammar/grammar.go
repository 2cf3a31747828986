// Package grammar turns the phrasings that skills declare into tool calls, with no language model.
//
// A skill's phrasings are one TOML file for each language:
//
//	[rules]
//	set = "set | start"
//
//	[[say]]
//	tool = "timer_set"
//	phrases = ["<set> [a] timer (for | of) {seconds:duration}"]
//	args = { label = "tea" } # Optional: fixed arguments.
//	wait = true              # Optional: it is unfinished or has many targets, so it must not end a turn early.
//	follows = ["timer_set"]  # Optional: it means something only just after a call of one of these,
//	keeps = ["label"]        # and takes these arguments from that call.
//
// Round brackets hold choices, square ones what may be left out, and angle brackets a rule's name.
// Braces fill an argument from a kind of slot, or fix it, as in {step=-10}; {:number} reads a slot and
// keeps nothing. A kind in quotation marks, {title:"name"}, gives the text as it was written in place of the
// slot's value, and {text:"fact"...} takes all the rest, however long. A phrase must cover the whole text, but for politeness.
//
// Phrases that come and go, and commands that hold others, are a tool.Skill's Learnt and Wrap.
//
// Another language's slots read through a glossary, and English is tried after it: see docs/reference/commands.md.
// English that no phrase covers may still be guessed, by a skill's gist.toml: see docs/reference/commands.md.
package grammar

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pelletier/go-toml/v2"

	"jarvis/agent/tool"
	"jarvis/brain/gist"
	"jarvis/internal/spoken"
	"jarvis/internal/tongue"
)

// maxWords is the longest text that may be a direct command.
const maxWords = 40

// common holds the rules that every skill may use.
//
//go:embed *.toml
var common embed.FS

var commonSlots = map[string]tool.Slot{
	"number": func(words []string, _ time.Time) (any, bool) { return spoken.Number(words) },
	"duration": func(words []string, _ time.Time) (any, bool) {
		duration, ok := spoken.Duration(words)
		return int(duration.Seconds()), ok
	},
	"word": func(words []string, _ time.Time) (any, bool) {
		return words[0], len(words) == 1 && spoken.IsName(words)
	},
	"numeral": func(words []string, _ time.Time) (any, bool) {
		return words[0], len(words) == 1 && spoken.IsNumeral(words[0])
	},
}

type phrasings struct {
	tongue.File
	Rules map[string]string
	Say   []struct {
		Tool           string
		Phrases        []string
		Args           tool.Args
		Wait           bool
		Follows, Keeps []string
	}
}

type phrase struct {
	pattern        *pattern
	call           tool.Call
	wait           bool
	follows, keeps []string
}

// A Moment is when words are said, and after what.
type Moment struct {
	Now time.Time
	// Last is the call that "it" and "that" would refer to, if there is one.
	Last tool.Call
	// Text, if set, is what the words came from, for slots that quote it.
	Text string
	// Unlearnt leaves out the phrases that come and go.
	Unlearnt bool
}

// A Grammar is safe for concurrent use.
type Grammar struct {
	// Classify says what kind of request some words are. A benchmark may replace it before the first use.
	Classify func(words []string) (gist.Gist, error)

	fixed    []phrase
	learners []tool.Skill
	lesson   atomic.Pointer[lesson]
	wrappers []func(tool.Sentence) []tool.Call
	names    []func() spoken.Set
	sketches []sketch
	shared   scope
	scopes   map[string]scope       // By skill.
	skillOf  map[string]*tool.Skill // By tool.
	// english is tried after the grammar of another language.
	english *Grammar
}

// A Match is a text understood as one or more calls.
type Match struct {
	Calls []tool.Call
	Wait  bool
	// Guess says that no phrasing covers the text, and that its gist was taken. A guess always waits.
	Guess bool
}

// New compiles the skills' phrasings in the language, and in English. name is the wake word.
func New(skills []tool.Skill, language, name string) (*Grammar, error) {
	var english, own, guessing phrasings
	glossary, err := tongue.NewGlossary(language)
	err = errors.Join(err, decode(common, &english, "en"), decode(common, &own, language), decode(common, &guessing, "gist"))
	if err != nil {
		return nil, err
	}
	maps.Copy(english.Rules, guessing.Rules)
	maps.Copy(english.Rules, own.Rules)
	english.Rules["name"] = name
	g := &Grammar{Classify: gist.Of, shared: scope{glossary: glossary}.with(english.Rules, commonSlots), scopes: map[string]scope{}, skillOf: map[string]*tool.Skill{}}
	for rule := range g.shared.rules {
		if _, err := g.shared.rule(rule); err != nil {
			return nil, err
		}
	}
	for _, skill := range skills {
		for _, t := range skill.Tools {
			g.skillOf[t.Name] = &skill
		}
		if skill.Learnt != nil {
			g.learners = append(g.learners, skill)
		}
		if skill.Names != nil {
			g.names = append(g.names, skill.Names)
		}
		if skill.Wrap != nil && language == "en" {
			g.wrappers = append(g.wrappers, skill.Wrap)
		}
	}
	if err := g.addSkills(skills, language); err != nil {
		return nil, err
	}
	if language != "en" {
		g.english, err = New(skills, "en", name)
	}
	return g, err
}

// addSkills compiles them side by side, since every start waits for it, and keeps their order.
func (g *Grammar) addSkills(skills []tool.Skill, language string) error {
	parts, faults := make([]Grammar, len(skills)), make([]error, len(skills))
	var compiling sync.WaitGroup
	for i, skill := range skills {
		compiling.Go(func() {
			part := &parts[i]
			part.shared, part.scopes = g.shared, map[string]scope{}
			if faults[i] = part.addPhrases(skill, language); faults[i] == nil && language == "en" {
				faults[i] = part.addSketches(skill)
			}
		})
	}
	compiling.Wait()
	for i, skill := range skills {
		if faults[i] != nil {
			return fmt.Errorf("the phrasings of %s: %w", skill.Name, faults[i])
		}
		g.fixed, g.sketches = append(g.fixed, parts[i].fixed...), append(g.sketches, parts[i].sketches...)
		maps.Copy(g.scopes, parts[i].scopes)
	}
	return nil
}

// decode reads the named file, if it is there.
func decode(files fs.FS, into any, name string) error {
	if files == nil {
		return nil
	}
	file, err := files.Open(name + ".toml")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	return toml.NewDecoder(file).DisallowUnknownFields().Decode(into)
}

func (g *Grammar) addPhrases(skill tool.Skill, language string) error {
	var file phrasings
	glossary, err := tongue.NewGlossary(language, skill.Phrasings)
	if err = errors.Join(err, decode(skill.Phrasings, &file, language)); err != nil {
		return err
	}
	s := g.shared
	s.glossary = glossary
	s = s.with(file.Rules, skill.Slots)
	g.scopes[skill.Name] = s
	for _, say := range file.Say {
		_, unknown := effectOf(skill, say.Tool)
		patterns, err := s.compileAll(say.Phrases)
		if err = errors.Join(unknown, err); err != nil {
			return err
		}
		for _, p := range patterns {
			g.fixed = append(g.fixed, phrase{p, tool.Call{Tool: say.Tool, Args: say.Args}, say.Wait, say.Follows, say.Keeps})
		}
	}
	return nil
}

func effectOf(skill tool.Skill, name string) (tool.Effect, error) {
	if i := slices.IndexFunc(skill.Tools, func(t tool.Tool) bool { return t.Name == name }); i >= 0 {
		return skill.Tools[i].Effect, nil
	}
	return "", fmt.Errorf("no tool is called %q", name)
}

// Match is Exact, or else a guess at one command, which takes a few milliseconds.
func (g *Grammar) Match(words []string, at Moment) (Match, bool) {
	return g.search(words, at.Now).match(words, at)
}

func (s *search) match(words []string, at Moment) (Match, bool) {
	if match, ok := s.exact(words, at); ok || s.exhausted() {
		return match, ok
	}
	s.effort = 0
	return s.settled(s.guess(words))
}

// Exact reads the words by the phrasings alone: as one command or several joined by "and", after any self-correction.
func (g *Grammar) Exact(words []string, at Moment) (Match, bool) {
	return g.search(words, at.Now).exact(words, at)
}

func (s *search) exact(words []string, at Moment) (Match, bool) {
	if at.Unlearnt {
		s.phrases = s.fixed
	}
	match, ok := s.literally(at)
	if !ok {
		match, ok = s.amended(s.shared.glossary.Split(words), func(words []string) (Match, bool) { return s.commands(words, at.Last) })
	}
	if match, ok = s.settled(match, ok && s.spell(match, at.Text)); !ok && s.english != nil {
		return s.english.Exact(words, at)
	}
	if s.inner {
		return match, ok
	}
	return s.wrapped(match, ok, at)
}

func (s *search) settled(match Match, ok bool) (Match, bool) {
	for _, call := range match.Calls {
		if skill := s.skillOf[call.Tool]; ok && skill != nil && skill.Settle != nil {
			skill.Settle(call, s.now)
		}
	}
	return match, ok
}

// Complete reads the words as one of the answers that a call expects, and adds its slots to the call.
func (g *Grammar) Complete(call tool.Call, expects, words []string, now time.Time) (Match, bool) {
	var phrases []phrase
	for _, text := range expects {
		// A stored question may outlive the rule that it names.
		if compiled, err := g.scopes[call.Skill].with(nil, nil).compile("<answering> (" + text + ")"); err == nil {
			phrases = append(phrases, phrase{pattern: compiled, call: call})
		}
	}
	s := g.search(words, now)
	match, ok := s.amended(s.words, func(words []string) (Match, bool) { return s.best(phrases, words, tool.Call{}) })
	if !ok && g.english != nil {
		return g.english.Complete(call, expects, words, now)
	}
	return match, ok
}

// Is reports whether the words, but for politeness, are a common rule such as "yes".
func (g *Grammar) Is(rule string, words []string) bool {
	if len(words) > maxWords {
		return false
	}
	s := g.search(words, time.Time{})
	_, ok := s.best([]phrase{{pattern: g.shared.compiled[rule]}}, s.words, tool.Call{})
	return ok || g.english != nil && g.english.Is(rule, words)
}

// Opens reports whether the words, after any politeness, start with a common rule.
func (g *Grammar) Opens(rule string, words []string) bool {
	s := g.search(words, time.Time{})
	return slices.ContainsFunc(s.skipping("lead", s.words), func(rest []string) bool { return len(s.after(rule, rest)) > 0 }) ||
		g.english != nil && g.english.Opens(rule, words)
}

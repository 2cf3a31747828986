package routines

import (
	"cmp"
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/agent/tool"
	"jarvis/internal/lazy"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/internal/textfile"
)

const (
	extension = ".txt"
	maxFile   = 16 << 10
	maxSteps  = 30
)

//go:embed shipped
var embedded embed.FS

var shipped, _ = fs.Sub(embedded, "shipped") // The name is valid.

// A routine is one file. With a fault, it answers to its phrases only to tell of that.
type routine struct {
	Name, file, text string
	phrases, events  []string
	times            []timing
	changes          []change
	steps            []step
	fault            error
}

// A step is a sentence, or else a call.
type step struct {
	line int
	text string
	call tool.Call
	// then makes it and all after it wait for all before it.
	then bool
}

// A book is all the routines, by name.
type book struct {
	routines  []routine
	phrasings []tool.Phrasing
}

// newBook gives the shipped routines for as long as there is no folder.
func newBook(files map[string]textfile.File) (b book) {
	if files == nil {
		files = map[string]textfile.File{}
		entries, _ := fs.ReadDir(shipped, ".") // They are in memory.
		for _, entry := range entries {
			text, err := fs.ReadFile(shipped, entry.Name())
			files[entry.Name()] = textfile.File{Text: string(text), Err: err}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		r := parse(name, files[name].Text)
		r.fault = cmp.Or(files[name].Err, r.fault)
		for _, phrase := range r.phrases {
			call := tool.Call{Tool: RunTool, Args: tool.Args{"name": r.Name}}
			b.phrasings = append(b.phrasings, tool.Phrasing{Pattern: "[run | start | activate | it is | [it is] time for] " + phrase, Call: call})
		}
		b.routines = append(b.routines, r)
	}
	return b
}

// plain is a text as it is heard.
func plain(text string) string { return strings.Join(spoken.Words(text), " ") }

// bullet is the mark of a list's item.
var bullet = lazy.Regexp(`^([-*•\s]+|\d+[.)]\s+)`)

func parse(file, text string) routine {
	r := routine{Name: strings.TrimSuffix(file, filepath.Ext(file)), file: file, text: text}
	for i, line := range strings.Split(text, "\n") {
		if line = bullet().ReplaceAllString(strings.TrimSpace(line), ""); line == "" || line[0] == '#' {
			continue
		}
		if remedy := r.read(i+1, line); remedy != "" {
			r.fault = cmp.Or(r.fault, r.faultAt(i+1, remedy))
		}
	}
	if len(r.phrases)+len(r.events)+len(r.times)+len(r.changes) == 0 && canSay(plain(r.Name)) {
		r.phrases = []string{plain(r.Name)}
	}
	if r.steps == nil {
		r.fault = cmp.Or(r.fault, problem.New("%s has no steps; write each command on a line of its own.", file))
	}
	return r
}

func (r routine) faultAt(line int, remedy string) error {
	return problem.New("%s, line %d: %s.", r.file, line, remedy)
}

// reserved are words that must keep their meaning.
var reserved = spoken.SetOf("yes yeah no ok okay stop cancel undo quiet approve reject please jarvis")

func canSay(phrase string) bool { return phrase != "" && !reserved[phrase] }

// read adds one line, or says what is wrong with it.
func (r *routine) read(number int, line string) (remedy string) {
	s := step{line: number, text: line}
	if first, rest, _ := strings.Cut(line, " "); plain(first) == "then" {
		s.then, s.text = true, strings.TrimSpace(rest)
	}
	key, value, keyed := strings.Cut(s.text, ":")
	if !keyed {
		key = ""
	}
	switch strings.ToLower(strings.TrimSpace(key)) {
	case "say":
		if !canSay(plain(value)) {
			return "give words of your own to say, other than yes, no or stop"
		}
		r.phrases = append(r.phrases, plain(value))
		return ""
	case "event":
		if plain(value) == "" {
			return "give the event a name, such as doorbell"
		}
		r.events = append(r.events, plain(value))
		return ""
	case "at":
		t, ok := readRepeating(spoken.Words(value))
		if !ok {
			return "give a time that comes again, such as “every weekday at 7 am” or “20 minutes before sunset”"
		}
		r.times = append(r.times, t)
		return ""
	case "when":
		c, ok := readChange(spoken.Words(value))
		if !ok {
			return "give a device and its state, such as “the hall light is on”"
		}
		c.line = number
		r.changes = append(r.changes, c)
		return ""
	case "call":
		name, args, _ := strings.Cut(strings.TrimSpace(value), " ")
		if s.call.Tool, s.text = name, name; name == "" || json.Unmarshal([]byte(cmp.Or(args, "{}")), &s.call.Args) != nil {
			return `give a tool and its arguments, such as timer_set {"seconds": 60}`
		}
	}
	switch {
	case s.text == "":
		return "put a command after “then”"
	case len(r.steps) == maxSteps:
		return "a routine has at most 30 steps, so split it in two"
	}
	r.steps = append(r.steps, s)
	return ""
}

// find takes a routine's name, one of its phrases, or some words that only its name has.
func (r *Routines) find(name string) (routine, error) {
	all, wanted := r.folder.Get().routines, plain(name)
	for _, fits := range []func(routine) bool{
		func(o routine) bool { return o.Name == name },
		func(o routine) bool { return plain(o.Name) == wanted || slices.Contains(o.phrases, wanted) },
		func(o routine) bool { return mentions(o.Name, wanted) },
	} {
		if found := slices.DeleteFunc(slices.Clone(all), func(o routine) bool { return !fits(o) }); len(found) == 1 {
			return found[0], nil
		}
	}
	return routine{}, problem.New("No one routine is called “%s”; ask me to list your routines.", tool.Shorten(name, 60))
}

// mentions reports whether a text has all of some words that name a thing.
func mentions(text, words string) bool {
	has, named := spoken.SetOf(plain(text)), false
	for _, word := range spoken.Words(words) {
		if !has[word] && word != "the" && word != "my" {
			return false
		}
		named = named || spoken.IsName([]string{word})
	}
	return named
}

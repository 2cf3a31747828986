package grammar

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"pgregory.net/rapid"

	"jarvis/agent/tool"
	"jarvis/internal/spoken"
)

func compile(rules, phrase string) (*Grammar, error) {
	file := fmt.Sprintf("[rules]\n%s\n[[say]]\ntool = 'brew'\nargs = {hot = true}\nphrases = [%q]", rules, phrase)
	anyWord := func(words []string, _ time.Time) (any, bool) { return words[0], len(words) == 1 }
	return New([]tool.Skill{{
		Name: "tea", Tools: []tool.Tool{{Name: "brew"}}, Slots: map[string]tool.Slot{"word": anyWord},
		Phrasings: fstest.MapFS{"en.toml": {Data: []byte(file)}},
	}}, "it", "Jarvis")
}

func tea(t testing.TB) *Grammar {
	g, err := compile(`brew = "brew | make [me]"`, "<brew> [some] [{kind:word}] tea [for {seconds:duration}]")
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestForesee(t *testing.T) {
	g := tea(t).english
	foresee := func(text string) spoken.Outlook { return g.Foresee(spoken.Words(text), Moment{Now: time.Now()}) }
	for text, next := range map[string]string{"": "brew", "please make": "me", "brew mint tea": "for"} {
		if got := foresee(text); !got.Next[next] {
			t.Errorf("%q: got %v, want %q", text, got, next)
		}
	}
	if got := foresee("brew mint tea for five and a"); !got.Open {
		t.Errorf("a duration under way: got %v", got)
	}
	if got := foresee("boil the cabbage"); got.Open || len(got.Next) > 0 {
		t.Errorf("no command: got %v", got)
	}
}

func TestNoPointingWordIsForeseen(t *testing.T) {
	g, err := compile("", "brew (this | some) tea")
	if got := g.english.Foresee([]string{"brew"}, Moment{}); err != nil || got.Next["this"] || !got.Next["some"] {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMatch(t *testing.T) {
	g := tea(t)
	for text, want := range map[string]string{
		"Make me some tea!": "map[hot:true]",
		"Hey Jarvis, could you please brew green tea for me, thanks": "map[hot:true kind:green]",
		"brew tea for two minutes and ten seconds":                   "map[hot:true seconds:130]",
		"brew tea for five, no, six minutes":                         "map[hot:true seconds:360]",
		"brew tea for a minute and then make mint tea":               "map[hot:true seconds:60]map[hot:true kind:mint]",
		"don't make tea":          "",
		"how do I make tea":       "",
		"make tea and a sandwich": "",
		"make tea for":            "",
	} {
		var got string
		if match, ok := g.Match(spoken.Words(text), Moment{}); ok {
			for _, call := range match.Calls {
				got += fmt.Sprint(call.Args)
			}
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestABadPhraseIsNamed(t *testing.T) {
	for phrase, want := range map[string]string{"(tea": "brackets", "tea]": "brackets", "<none>": "no rule", "<loop>": "uses itself", "{x:none}": "no kind"} {
		if _, err := compile(`loop = "a <loop>"`, phrase); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", phrase, err, want)
		}
	}
}

func TestAMatchHasOneCallForEachCommandAndNoStrayWord(t *testing.T) {
	g, vocabulary := tea(t), strings.Fields("make tea make tea and please now then not")
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom(vocabulary), 0, 8).Draw(t, "words")
		text := strings.Join(words, " ")
		if match, ok := g.Match(words, Moment{}); ok && (len(match.Calls) > strings.Count(text, "tea") || !strings.Contains(text, "make") || strings.HasPrefix(text, "not") || strings.HasSuffix(text, "not")) {
			t.Fatalf("%q gave %+v", text, match)
		}
	})
}

// Owners write patterns too, in routines and scripts.
func TestAnyPatternIsRefusedOrMatchesWithoutHarm(t *testing.T) {
	piece := rapid.SampledFrom(strings.Fields(`( ) [ ] | < > { } " ... = : tea é ' 5 <yes> <nothing> {n:number} {n:"word"...} {n=} {:} {}`))
	rapid.Check(t, func(t *rapid.T) {
		pattern := strings.Join(rapid.SliceOfN(piece, 0, 10).Draw(t, "pieces"), rapid.SampledFrom([]string{" ", ""}).Draw(t, "gap"))
		if Check(pattern, nil) != nil {
			return
		}
		learnt := []tool.Phrasing{{Pattern: pattern, Call: tool.Call{Tool: "brew"}}}
		g, err := New([]tool.Skill{{Name: "tea", Learnt: func() *[]tool.Phrasing { return &learnt }}}, "en", "Jarvis")
		if err != nil {
			t.Fatal(err)
		}
		if _, ok := g.Exact(spoken.Words("what a day"), Moment{}); ok {
			t.Errorf("%q matched a text that has none of its words", pattern)
		}
	})
}

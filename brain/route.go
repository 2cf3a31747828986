package brain

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/brain/grammar"
	"jarvis/internal/spoken"
	"jarvis/memory"
)

const (
	// questionLife is how long JARVIS waits for an answer to its own question, or for a follow-up.
	questionLife = 2 * time.Minute
	// promptAnswer is how long words that would answer its question are, by that alone, a sign of being meant for it.
	promptAnswer = 30 * time.Second
)

// A plan is what a text means after the turns before it.
type plan struct {
	route memory.Route
	grammar.Match
	// approval is the ID of one that the text decides.
	approval   string
	answer     tool.Answer
	correction *correction
	// loose says that the text is only an answer to JARVIS's question, of a kind that nearly any words could be.
	loose bool
	// secret is the reply to a text that is kept from every model, and from the history.
	secret string
}

// A reading is a text in its place in a conversation.
type reading struct {
	text         string
	words        []string
	caller       tool.Caller
	conversation *conversation
	// previous is the last request, if it is fresh.
	previous exchange
	grammar.Moment
}

// read takes the ID of a turn that the text replaces, if there is one.
func (b *Brain) read(text string, caller tool.Caller, c *conversation, amends string, now time.Time) reading {
	r := reading{text: text, words: spoken.Words(text), caller: caller, conversation: c, Moment: grammar.Moment{Now: now, Text: text}}
	if last := c.last(func(e exchange) bool { return e.ID != amends && e.Heard != "" }); now.Sub(last.At) < questionLife {
		r.previous = last
	}
	// After a notice, "it" may well be what rings.
	if calls := r.previous.Calls; len(calls) > 0 && c.last(func(e exchange) bool { return e.ID != amends }).Heard != "" {
		r.Last = calls[len(calls)-1]
	}
	return r
}

func (b *Brain) plan(r reading) plan {
	text := r.text
	if b.HoldsPIN != nil && b.HoldsPIN(r.words, r.Last) {
		return plan{route: memory.Direct, secret: "A PIN is typed in its own field, and never told to me. I've kept none of that."}
	}
	p, exact := b.exactly(r)
	if exact && !slices.ContainsFunc(p.Calls, b.holdsSecret) {
		return p
	}
	if exact || b.isSecret(text) {
		return plan{route: memory.Direct, secret: "I don't handle passwords. They belong in your password manager, and I've kept none of that."}
	}
	if match, meant := b.corrected(r); meant != nil {
		p = b.direct(match)
		p.correction = meant
		return p
	}
	if match, ok := b.grammar().Match(r.words, r.Moment); ok {
		return b.direct(match)
	}
	for _, slot := range []llm.Slot{llm.Cloud, llm.Deep, llm.Code, llm.Reason} {
		if b.Cues().In(string(slot), text) {
			return plan{route: memory.Route(slot)}
		}
	}
	return plan{route: memory.Route(llm.Fast)}
}

func (b *Brain) isSecret(text string) bool {
	return b.Cues().In("secret", text) && (b.Cues().In("owned", text) || !b.Cues().In("general", text))
}

// holdsSecret tells "add password hunter2 to my list" from "remind me to change my password".
func (b *Brain) holdsSecret(call tool.Call) bool {
	for _, value := range call.Args {
		if text, ok := value.(string); ok && b.Cues().In("secret", text) && b.Cues().In("owned", text) {
			return true
		}
	}
	return false
}

// exactly is the quick part of a plan: what the words mean with no guess.
func (b *Brain) exactly(r reading) (plan, bool) {
	if approval := r.asked(); approval != "" {
		if answer, answers := b.answer(r.words); answers {
			return plan{route: memory.Direct, approval: approval, answer: answer}, true
		}
	}
	if _, corrects := b.Cues().After("meant", r.words); corrects && r.previous.ID != "" {
		return plan{}, false
	}
	match, ok := b.matchFor(r)
	if q := r.previous.Question; q != nil && (!ok || match.Wait) {
		if answer, answers := b.grammar().Complete(q.Call, q.Expects, r.words, r.Now); answers && b.grammar().Spell(answer, r.text) {
			// "Ten" may yet become "ten seconds".
			answer.Wait = !spoken.IsUnit(r.words[len(r.words)-1])
			p := b.direct(answer)
			p.loose = answer.Wait && !ok
			return p, true
		}
	}
	return b.direct(match), ok
}

// matchFor takes the owner's aliases, which are a note in the vault, only for one who may see that.
func (b *Brain) matchFor(r reading) (grammar.Match, bool) {
	if r.caller.SeesPrivate() {
		return b.matchWithAliases(r)
	}
	return b.grammar().Exact(r.words, r.Moment)
}

func (b *Brain) direct(match grammar.Match) plan {
	for i, call := range match.Calls {
		match.Calls[i] = b.Dispatcher.Describe(call)
	}
	return plan{route: memory.Direct, Match: match}
}

// asked returns the approval that a "yes" would answer: a guest's that was just read out, or else that of the last request.
func (r reading) asked() string {
	if said := r.conversation.last(func(exchange) bool { return true }); said.Heard == "" && r.Now.Sub(said.At) < questionLife {
		return cmp.Or(said.approval, r.previous.approval)
	}
	return r.previous.approval
}

func (b *Brain) answer(words []string) (tool.Answer, bool) {
	if _, always := b.Cues().After("always", words); always {
		return tool.Always, true
	}
	if b.grammar().Is("no", words) {
		return tool.No, true
	}
	return tool.Yes, b.grammar().Is("yes", words)
}

// An Explanation is how a text would be routed.
type Explanation struct {
	Heard string       `json:"heard"`
	Route memory.Route `json:"route" enum:"direct,fast,reason,code,deep,cloud"`
	Calls []tool.Call  `json:"calls"`
}

// Explain routes a text as the start of a conversation, and runs nothing.
func (b *Brain) Explain(text string, now time.Time) Explanation {
	p := b.plan(b.read(text, b.seated(), &conversation{}, "", now))
	return Explanation{text, p.route, append([]tool.Call{}, p.Calls...)}
}

// Resolve gives the direct commands that a text is, if it is any, whatever was said before: with or without the skills' Learnt.
func (b *Brain) Resolve(text string, learnt bool) grammar.Match {
	r := b.read(text, tool.Caller{}, &conversation{}, "", b.Now())
	r.Unlearnt = !learnt
	if match, ok := b.matchFor(r); ok {
		return match
	}
	if match, ok := b.grammar().Match(r.words, r.Moment); ok {
		return match
	}
	return grammar.Match{}
}

// Read says how far a spoken text has come towards a request. If it amends a turn, it stands in that turn's place.
func (b *Brain) Read(text, amends string) spoken.Reading {
	caller := b.seated()
	r := b.read(text, caller, b.conversationOf(caller), amends, b.Now())
	p, _ := b.exactly(r)
	if p.loose && (b.isNamedIn(r.words) || r.Now.Sub(r.previous.At) > promptAnswer) { // "Jarvis is slow" names no timer.
		return spoken.Unknown
	}
	_, corrects := b.Cues().After("meant", r.words)
	for _, call := range p.Calls {
		many, lacking := b.Dispatcher.Target(call)
		if lacking {
			return spoken.Unknown
		}
		p.Wait = p.Wait || call.Effect == tool.Confirm || call.Effect == tool.Act && many
	}
	switch {
	case p.approval != "" && p.answer == tool.No:
		return spoken.Refusal
	case p.approval != "":
		return spoken.Consent
	case p.Wait, len(p.Calls) > 1:
		return spoken.Cautious
	case len(p.Calls) == 1 && p.Calls[0].Tool == b.StopTool:
		return spoken.Stop
	case len(p.Calls) == 1:
		return spoken.Command
	case len(r.words) < 3:
		return spoken.Unknown
	}
	asks := b.grammar().Opens("question", r.words) && strings.HasSuffix(text, "?")
	switch {
	case asks && !b.grammar().Is("dangling", r.words[len(r.words)-1:]):
		return spoken.Question
	case asks || b.grammar().Opens("request", r.words) || corrects && r.previous.ID != "":
		return spoken.Request
	}
	return spoken.Unknown
}

// Links reports whether a text opens with a word that ties it to what went before, or with a number.
func (b *Brain) Links(text string) bool {
	words := spoken.Words(text)
	return len(words) > 0 && (spoken.IsNumeral(words[0]) || b.grammar().Is("linking", words[:1]))
}

// Foresee says how a text may go on and become a direct command. It takes a turn's ID as Read does.
func (b *Brain) Foresee(text, amends string) spoken.Outlook {
	caller := b.seated()
	r := b.read(text, caller, b.conversationOf(caller), amends, b.Now())
	outlook := b.grammar().Foresee(r.words, r.Moment)
	if len(r.words) == 0 && r.asked() != "" {
		outlook.Next["no"] = true
	}
	return outlook
}

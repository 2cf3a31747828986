package brain

import (
	"context"
	"errors"
	"slices"
	"strings"

	"jarvis/agent/tool"
	"jarvis/brain/persona"
	"jarvis/internal/problem"
	"jarvis/memory"
)

// A turn is an exchange that is under way.
type turn struct {
	exchange
	brain        *Brain
	conversation *conversation
	caller       tool.Caller
	persona      persona.Persona
	say          func(string)
	onPrivate    func()
	// tookBack says that it undid the actions of the turn that it amends.
	tookBack bool
}

// mark comes before the text that bears the marks.
func (t *turn) mark(marks tool.Marks) {
	if t.Marks |= marks; marks&tool.Private != 0 && t.onPrivate != nil {
		t.onPrivate()
	}
}

// write adds to the reply as it is.
func (t *turn) write(text string) {
	t.Reply += text
	if !t.overtaken() {
		t.say(text)
	}
	if !t.caller.Client.Remote() {
		t.brain.OnText(t.ID, text, t.caller.Client)
	}
}

// overtaken reports whether the guest profile has come on during a reply that may be private.
func (t *turn) overtaken() bool {
	return t.caller.SeesPrivate() && (t.Route != memory.Direct || t.Marks&tool.Private != 0) && t.brain.seated().Client.Guest
}

// tell adds whole sentences to the reply, unless it has them already.
func (t *turn) tell(text string) {
	switch text = t.brain.Translate(text); {
	case text == "" || strings.HasSuffix(t.Reply, text):
	case t.Reply == "" || strings.HasSuffix(t.Reply, " "):
		t.write(text)
	default:
		t.write(" " + text)
	}
}

// relay tells a tool's reply, in character if it opens the turn's. JARVIS's own skill words its replies itself.
func (t *turn) relay(o tool.Outcome) {
	if t.mark(o.Marks); t.Reply != "" || o.Call.Skill == t.brain.OwnSkill || o.Marks&tool.Untrusted != 0 {
		t.tell(o.Reply)
		return
	}
	if o.Err != nil {
		t.tell(t.persona.Sorry)
	}
	t.tell(t.persona.Say(t.brain.Translate(o.Reply)))
}

// record keeps what came of the calls, and asks what is left open.
func (t *turn) record(outcomes []tool.Outcome, approval *tool.Approval) {
	for _, o := range outcomes {
		t.Calls, t.Marks = append(t.Calls, o.Call), t.Marks|o.Marks
		if o.Undo != nil {
			t.undo = append(t.undo, o.Undo)
		}
		if approval == nil {
			approval = o.Held
		}
		if o.Expects != nil && t.Question == nil {
			t.Question = &memory.Question{Call: o.Call, Expects: o.Expects}
			t.relay(o)
		}
	}
	if approval == nil {
		return
	}
	if t.Calls = append(t.Calls, approval.Calls...); t.caller.Client.Guest {
		t.tell("That needs the owner's approval, so I've asked for it.")
		return
	}
	t.approval = approval.ID
	t.mark(approval.Marks())
	t.tell(approval.Question)
	if t.caller.Origin == tool.Voice && approval.NeedsHand() {
		t.tell(problem.Sentence(tool.ErrNeedsHand))
	}
}

// report is record with the tools' own replies.
func (t *turn) report(outcomes []tool.Outcome, approval *tool.Approval) {
	for i, o := range outcomes {
		if o.Expects == nil && !errors.Is(o.Err, tool.ErrHeld) && (i == 0 || o.Reply != outcomes[i-1].Reply) {
			t.relay(o)
		}
	}
	t.record(outcomes, approval)
}

func (t *turn) decide(ctx context.Context, approval string, answer tool.Answer) {
	asked := t.conversation.last(func(e exchange) bool { return e.approval == approval && e.resumes != "" })
	outcomes, err := t.brain.Dispatcher.Decide(ctx, approval, t.caller, answer)
	switch {
	case err != nil:
		if slices.ContainsFunc(t.brain.Dispatcher.Waiting(), func(a *tool.Approval) bool { return a.ID == approval }) {
			t.approval = approval
		}
		t.tell(problem.Sentence(err))
	case answer == tool.No:
		t.tell(t.persona.Say("Very well, I won't."))
	case asked.resumes != "":
		t.Route = asked.resumes
		t.think(ctx, outcomes)
	default:
		t.report(outcomes, nil)
	}
}

func (t *turn) publish() {
	if !t.caller.Client.Remote() {
		t.brain.OnTurn(t.Turn, t.caller.Client)
	}
}

// end stores the owner's turn. A guest's is only held in memory.
func (t *turn) end(ctx context.Context) memory.Turn {
	t.TookMs = max(0, t.brain.Now().Sub(t.At).Milliseconds())
	if !t.caller.Client.Guest {
		t.save(ctx)
	}
	t.conversation.add(t.exchange)
	t.publish()
	return t.Turn
}

// save tells of a fault once, until it has passed.
func (t *turn) save(ctx context.Context) {
	err := t.brain.Conversation.Save(ctx, t.Turn)
	if told := t.brain.unsaved.Swap(err != nil); told || err == nil {
		return
	}
	switch sentence := problem.Report(err); {
	case strings.Contains(t.Reply, sentence):
	case problem.IsDiskFull(err): // Its sentence would deny what the turn has just done, and so invite doing it twice.
		t.tell("I can't keep our history, as the disk is full; free some space.")
	default:
		t.tell("I can't keep our history. " + sentence)
	}
}

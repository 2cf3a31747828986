package routines

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"jarvis/agent/tool"
	"jarvis/home"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

const (
	runLimit = 3 * time.Minute
	// allDone is the reply of a run that has nothing to tell.
	allDone = "Done."
)

// A task is one call of a step.
type task struct {
	step
	call tool.Call
}

// fitsRoutine leaves out what means something only in a conversation, and what would rewrite the routines.
func fitsRoutine(call tool.Call) bool {
	return !slices.Contains([]string{"assistant_undo", "assistant_stop", "assistant_repeat", saveTool, "routine_delete"}, call.Tool)
}

// resolve reads a sentence of the named routine, whose own phrase has its ordinary meaning there.
func (r *Routines) resolve(text, name string) []tool.Call {
	match := r.Resolve(text, true)
	if slices.ContainsFunc(match.Calls, func(c tool.Call) bool { return c.Tool == RunTool && c.Args["name"] == name }) {
		match = r.Resolve(text, false)
	}
	// A guess passes over words, which in a sentence of several parts may be a whole step.
	several := strings.Contains(text, ", ") || slices.ContainsFunc(spoken.Words(text), func(word string) bool { return joining[word] })
	if match.Guess && several || slices.ContainsFunc(match.Calls, func(c tool.Call) bool { return !fitsRoutine(c) }) {
		return nil
	}
	return match.Calls
}

// tasks reads the steps anew for each run, since devices come and go, and "at 7" moves on.
func (r *Routines) tasks(of routine) (tasks []task, unread []error) {
	then := false
	for _, s := range of.steps {
		calls := []tool.Call{s.call}
		if s.call.Tool == "" {
			calls = r.resolve(s.text, of.Name)
		}
		if then = then || s.then; calls == nil || !fitsRoutine(s.call) {
			unread = append(unread, of.faultAt(s.line, fmt.Sprintf("“%s” isn't a command that I can run, so reword it", tool.Shorten(s.text, 80))))
			continue
		}
		for i, call := range calls {
			s.then, then = then || i > 0 && slices.Contains(spoken.Words(s.text), "then"), false
			tasks = append(tasks, task{s, call})
		}
	}
	return tasks, unread
}

type named struct {
	Name string `json:"name"`
}

func (r *Routines) plan(a named) (tool.Plan, error) {
	found, err := r.find(a.Name)
	if err = cmp.Or(err, found.fault); err != nil {
		return tool.Plan{}, err
	}
	tasks, unread := r.tasks(found)
	plan := r.planOf(tasks, unread)
	plan.Does, plan.Name, plan.Source = "run "+found.Name, allowanceOf(found.Name), found.text
	return plan, nil
}

func allowanceOf(name string) string { return "routine " + name }

func (r *Routines) planOf(tasks []task, unread []error) (plan tool.Plan) {
	for _, t := range tasks {
		plan.Steps = append(plan.Steps, t.call)
	}
	plan.Run = func(ctx context.Context, carryOut func(int) tool.Outcome) (tool.Result, error) {
		return report(tasks, r.runAll(tasks, carryOut), unread, tool.CallerOf(ctx).Origin == tool.Trigger)
	}
	return plan
}

// runAll starts each task as soon as those before it that touch the same things have ended.
func (r *Routines) runAll(tasks []task, carryOut func(int) tool.Outcome) []tool.Outcome {
	outcomes, ended, touches := make([]tool.Outcome, len(tasks)), make([]chan struct{}, len(tasks)), make([][]string, len(tasks))
	var all sync.WaitGroup
	barrier := 0
	for i, t := range tasks {
		ended[i], touches[i] = make(chan struct{}), r.touches(t.call)
		if t.then || t.call.Tool == RunTool || i > 0 && tasks[i-1].call.Tool == RunTool {
			barrier = i
		}
		first := barrier
		all.Go(func() {
			defer close(ended[i])
			for j := range i {
				if j < first || slices.ContainsFunc(touches[j], func(thing string) bool { return slices.Contains(touches[i], thing) }) {
					<-ended[j]
				}
			}
			if err := r.switchedOff(); err != nil { // The steps are other skills', which are still on.
				outcomes[i].Reply = problem.Sentence(err)
				return
			}
			outcomes[i] = carryOut(i)
		})
	}
	all.Wait()
	return outcomes
}

func (r *Routines) switchedOff() error {
	if isOff := r.Dispatcher().IsOff; isOff != nil && isOff(Name) {
		return tool.SwitchedOff(Name)
	}
	return nil
}

var kindsOf = map[string]home.Kind{"home": home.Any, "media": home.Player, "volume": home.Player, "radio": home.Player}

// touches names the devices that a call may reach, or else its skill.
func (r *Routines) touches(call tool.Call) (things []string) {
	skill := r.Dispatcher().Describe(call).Skill
	kinds := kindsOf[skill]
	if call.Tool == "light_set" {
		kinds = home.Light
	}
	target, _ := call.Args["target"].(string)
	found, err := r.House.Find(home.Aim{Target: target}, kinds)
	switch {
	case kinds == 0 || err != nil:
		return []string{skill}
	case slices.ContainsFunc(found.Devices, func(d home.Device) bool { return d.Kind&(home.Scene|home.Script) != 0 }), kinds == home.Player && (target == "" || call.Tool == "media_play"):
		// Nothing tells which devices a scene sets, or which player will be the one that plays.
		everything, _ := r.House.Find(home.Aim{Target: "everything"}, kinds)
		found.Devices = slices.Concat(found.Devices, everything.Devices)
	}
	for _, d := range found.Devices {
		things = append(things, d.Room+"/"+d.Name)
	}
	return things
}

// tellsOfFailure finds a call that worked for only some of its devices.
func tellsOfFailure(reply string) bool { return strings.Contains(reply, " failed") }

// confirming are the skills whose actions answer only that they were done.
var confirming = spoken.SetOf("home media volume radio lists apps")

// isNews reports whether a step that worked has more to say than that.
func isNews(o tool.Outcome, unasked bool) bool {
	if o.Call.Effect == tool.Read || tellsOfFailure(o.Reply) {
		return true
	}
	return !unasked && o.Reply != allDone && (o.Call.Effect == tool.Confirm || !confirming[o.Call.Skill])
}

// report gives the steps' news in their order, and then names those that failed.
func report(tasks []task, outcomes []tool.Outcome, unread []error, unasked bool) (tool.Result, error) {
	var said, reasons []string
	failed, worked := map[string][]string{}, false
	for i, o := range outcomes {
		if !o.Call.OK {
			reason := o.Reply
			if o.Expects != nil {
				reason = "It leaves a question open, so make it more exact."
			}
			if failed[reason] == nil {
				reasons = append(reasons, reason)
			}
			failed[reason] = slices.Compact(append(failed[reason], "“"+strings.TrimRight(tasks[i].text, ".!")+"”"))
			continue
		}
		worked = true
		if isNews(o, unasked) && o.Reply != "" && !slices.Contains(said, o.Reply) {
			said = append(said, o.Reply)
		}
	}
	for _, reason := range reasons {
		said = append(said, fmt.Sprintf("%s failed. %s", spoken.List(failed[reason], "and"), reason))
	}
	for _, err := range unread {
		said = append(said, "One step failed. "+problem.Sentence(err))
	}
	if worked && !unasked && (reasons != nil || unread != nil) {
		said = append(said, "The rest is done.")
	}
	reply := cmp.Or(strings.Join(said, " "), allDone)
	if !worked {
		return tool.Result{}, problem.New("%s", reply)
	}
	return tool.Result{Reply: reply}, nil
}

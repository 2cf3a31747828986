package timer

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"jarvis/agent/tool"
	"jarvis/brain/grammar"
	"jarvis/internal/schedule"
	"jarvis/internal/spoken"
	"jarvis/internal/store"
	"jarvis/internal/store/storetest"
	"jarvis/internal/testbed"
)

var must = testbed.Must

func phrasing(t *testing.T, timers *Timers) *grammar.Grammar {
	g, err := grammar.New([]tool.Skill{timers.Skill()}, "en", "Jarvis")
	must(t, err)
	return g
}

func TestPhrasings(t *testing.T) {
	db := storetest.Open(t)
	g := phrasing(t, &Timers{DB: db, Now: time.Now})
	for text, want := range map[string]string{
		"how long on the pasta":                            "",
		"set a timer for half an hour":                     "timer_set map[seconds:1800]",
		"a timer for 1 and a 1/2 hours":                    "timer_set map[seconds:5400]",
		"cancel all timers in the kitchen":                 "timer_cancel map[all:true label:kitchen] waits",
		"set a timer for thirty seconds":                   "timer_set map[seconds:30]",
		"begin a 7-minute timer":                           "timer_set map[seconds:420]",
		"timer for 2 hours and a half":                     "timer_set map[seconds:9000]",
		"I need a 10 minute egg timer":                     "timer_set map[label:egg seconds:600]",
		"start a timer for the rice for half an hour":      "timer_set map[label:rice seconds:1800]",
		"set a timer for 1 hour called roast potatoes":     "timer_set map[label:roast potatoes seconds:3600]",
		"set a timer for five minutes for me please":       "timer_set map[seconds:300]",
		"set a second timer for ten minutes":               "timer_set map[seconds:600]",
		"set a timer":                                      "timer_set map[] waits",
		"set a timer for ten":                              "timer_set map[seconds:600] waits",
		"stop my timer":                                    "timer_cancel map[]",
		"cancel the 5 minute timer":                        "timer_cancel map[label:5 minute]",
		"cancel the second timer":                          "timer_cancel map[label:second]",
		"cancel all the tires":                             "timer_cancel map[all:true] waits",
		"pause the pasta timer":                            "timer_pause map[label:pasta]",
		"unpause my timers":                                "timer_resume map[all:true] waits",
		"add five more minutes to the timer":               "timer_adjust map[seconds:300]",
		"take a minute off the pasta timer":                "timer_adjust map[label:pasta seconds:-60]",
		"how much time is left on my timer":                "timer_status map[]",
		"status of the timers":                             "timer_status map[]",
		"don't set a timer for five minutes":               "",
		"how do I set a timer":                             "",
		"did you cancel the timer":                         "",
		"I set a timer for five minutes yesterday":         "",
		"set a timer for 5 pm":                             "",
		"set a timer for, um, 5 minutes to check the oven": "timer_set map[label:check the oven seconds:300]",
		"set a timer for noon":                             "",
		"remove all the tires":                             "",
		"stop the times":                                   "",
		"cancel all timers except the pasta":               "timer_cancel map[all:true except:pasta] waits",
		"turn off the lights in 5 minutes":                 "",
	} {
		var got string
		if match, ok := g.Exact(spoken.Words(text), grammar.Moment{}); ok {
			got = fmt.Sprint(match.Calls[0].Tool, " ", match.Calls[0].Args, map[bool]string{true: " waits"}[match.Wait])
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

// A kitchen is a running JARVIS with only timers. Its notices ring until they are withdrawn or answered.
type kitchen struct {
	t        *testing.T
	grammar  *grammar.Grammar
	timers   *Timers
	notices  chan tool.Notice
	answered chan struct{}
	last     tool.Outcome
	quit     func()
}

func openKitchen(t *testing.T, path string) *kitchen {
	db, err := store.Open(t.Context(), path)
	must(t, err)
	k := &kitchen{t: t, notices: make(chan tool.Notice, 9), answered: make(chan struct{})}
	k.timers = &Timers{DB: db, Scheduler: schedule.New(time.Now), Now: time.Now, OnChange: func([]Timer) {}, Notify: func(ctx context.Context, n tool.Notice) {
		k.notices <- n
		select {
		case <-ctx.Done():
		case <-k.answered:
		}
	}}
	k.grammar = phrasing(t, k.timers)
	ctx, cancel := context.WithCancel(t.Context())
	go k.timers.Scheduler.Run(ctx)
	must(t, k.timers.Skill().Start(ctx))
	k.quit = func() {
		cancel()
		synctest.Wait()
		must(t, db.Close())
	}
	t.Cleanup(k.quit)
	return k
}

func inKitchen(t *testing.T, test func(*kitchen)) {
	synctest.Test(t, func(t *testing.T) { test(openKitchen(t, filepath.Join(t.TempDir(), "test.db"))) })
}

func (k *kitchen) says(text, want string) {
	k.t.Helper()
	synctest.Wait()
	match, ok := k.grammar.Complete(k.last.Call, k.last.Expects, spoken.Words(text), time.Time{})
	if !ok {
		match, ok = k.grammar.Exact(spoken.Words(text), grammar.Moment{})
	}
	if !ok {
		k.t.Fatalf("%q isn't a command", text)
	}
	outcomes, _ := tool.NewDispatcher([]tool.Skill{k.timers.Skill()}, time.Now, nil).Dispatch(k.t.Context(), tool.Caller{}, match.Calls...)
	if k.last = outcomes[0]; k.last.Reply != want {
		k.t.Errorf("%q gave %q, want %q", text, k.last.Reply, want)
	}
}

func (k *kitchen) rings(after time.Duration, want tool.Notice) {
	k.t.Helper()
	start := time.Now()
	if got := <-k.notices; got != want || time.Since(start) != after {
		k.t.Errorf("got %+v after %v, want %+v after %v", got, time.Since(start), want, after)
	}
}

func TestSeveralTimersArePausedAdjustedAndRung(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.says("set a pasta timer for 10 minutes", "Timer started for pasta: 10 minutes.")
		k.says("set a timer for 5 minutes", "Timer started for 5 minutes.")
		time.Sleep(time.Minute)
		k.says("pause the 5 minute timer", "Timer paused, with 4 minutes left.")
		k.says("take 2 minutes off the pasta timer", "Timer changed, with 7 minutes left.")
		k.says("timer status", "Here are your timers. The one for pasta has 7 minutes left. The one for 5 minutes has 4 minutes left, and is paused.")
		k.rings(7*time.Minute, tool.Notice{Text: "Your timer for pasta is done.", Ring: true})
		k.says("stop the timer", "Timer stopped.")
		k.says("resume the timer", "Timer resumed, with 4 minutes left.")
		k.rings(4*time.Minute, tool.Notice{Text: "Your timer for 5 minutes is done.", Ring: true})
		k.says("add a minute", "Timer changed, with 1 minute left.")
		k.rings(time.Minute, tool.Notice{Text: "Your timer for 5 minutes is done.", Ring: true})
		k.answered <- struct{}{}
		k.says("how long is left", "You have no timers.")
	})
}

func TestAMissingDetailGetsAQuestion(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.says("set a timer", "For how long?")
		k.says("five", "Timer started for 5 minutes.")
		k.says("set a timer for ten minutes", "Timer started for 10 minutes.")
		k.says("cancel the timer", "Which timer: 5 minutes or 10 minutes?")
		k.says("ten", "Timer cancelled. It was the one for 10 minutes.")
		k.says("set a timer for five minutes", "Timer started for 5 minutes.")
		k.says("pause the timer", "Which timer: the first, the last, or all of them?")
		k.says("both", "All timers paused.")
		k.says("set a pasta timer for 20 minutes", "Timer started for pasta: 20 minutes.")
		k.says("set a timer for five minutes", "Timer started for 5 minutes.")
		k.says("cancel both timers", "You have 4 timers; name one, or say all.")
		k.says("cancel the 5 minute timer", "Which timer: the first, the last, or all of them?")
		k.says("all of them", "3 timers cancelled.")
		k.says("timer status", "Your timer for pasta has 20 minutes left.")
	})
}

func TestAllExceptSparesOneOrChangesNothing(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.says("set a pasta timer for 10 minutes", "Timer started for pasta: 10 minutes.")
		k.says("cancel all timers except the pasta", "You have no other timers.")
		k.says("set a timer for 5 minutes", "Timer started for 5 minutes.")
		k.says("set a timer for 6 minutes", "Timer started for 6 minutes.")
		k.says("cancel all timers but the pizza one", "You have no timer for pizza.")
		k.says("cancel all my timers except for the pasta timer", "2 timers cancelled.")
		k.says("timer status", "Your timer for pasta has 10 minutes left.")
	})
}

func TestWordsAboutTheTimerMeanTheOneThatThereIs(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.says("set the timer to 10 minutes", "Timer started for 10 minutes.")
		k.says("set the timer to 3 minutes", "Timer changed, with 3 minutes left.")
		time.Sleep(time.Minute)
		k.says("pause the timer", "Timer paused, with 2 minutes left.")
		k.says("start the timer", "Timer resumed, with 2 minutes left.")
		k.says("restart the timer", "Timer changed, with 3 minutes left.")
	})
}

func TestWhatCannotBeDoneChangesNothing(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.says("cancel the timer", "You have no timers.")
		k.says("set a timer for 0 seconds", "A timer can run for between 1 second and 30 days; choose a length in between.")
		k.says("set a timer for 99999999999999999999 hours", "A timer can run for between 1 second and 30 days; choose a length in between.")
		k.says("set a timer for a minute", "Timer started for 1 minute.")
		k.says("cancel the egg timer", "You have no timer for egg.")
		k.says("take two minutes off the timer", "That timer has only 1 minute left, so I left it as it is.")
		k.says("how long is left", "Your timer has 1 minute left.")
		for range maxTimers - 1 {
			k.says("set a timer for a minute", "Timer started for 1 minute.")
		}
		k.says("set a timer for a minute", "You already have 100 timers; cancel one first.")
	})
}

func TestEachActionCanBeUndone(t *testing.T) {
	for text, reply := range map[string]string{
		"set a timer for an hour": "Timer started for 1 hour.", "cancel the timer": "Timer cancelled.",
		"pause the timer": "Timer paused, with 1 minute left.", "add an hour": "Timer changed, with 1 hour and 1 minute left.",
	} {
		inKitchen(t, func(k *kitchen) {
			k.says("set a timer for a minute", "Timer started for 1 minute.")
			k.says(text, reply)
			must(t, k.last.Undo(t.Context()))
			k.says("timer status", "Your timer has 1 minute left.")
			k.rings(time.Minute, tool.Notice{Text: "Your timer for 1 minute is done.", Ring: true})
		})
	}
}

func TestAfterARestartATimerRingsOnTimeOrIsAnnouncedAsMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "test.db")
		k := openKitchen(t, path)
		k.says("set an egg timer for a minute", "Timer started for egg: 1 minute.")
		k.says("set a timer for an hour", "Timer started for 1 hour.")
		k.rings(time.Minute, tool.Notice{Text: "Your timer for egg is done.", Ring: true})
		k.quit() // Before anyone has heard it.
		time.Sleep(10 * time.Minute)
		k = openKitchen(t, path)
		k.rings(0, tool.Notice{Text: "You missed your timer for egg, which ended 10 minutes ago."})
		k.rings(49*time.Minute, tool.Notice{Text: "Your timer for 1 hour is done.", Ring: true})
	})
}

func TestASkillThatIsSwitchedOffIsSilentUntilItIsOnAgain(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		on, switchOff := context.WithCancel(k.t.Context())
		go k.timers.Skill().Run(on)
		k.says("set a timer for 5 minutes", "Timer started for 5 minutes.")
		switchOff()
		if time.Sleep(15 * time.Minute); len(k.notices) > 0 {
			t.Errorf("it gave %+v", <-k.notices)
		}
		on, switchOff = context.WithCancel(k.t.Context())
		go k.timers.Skill().Run(on)
		k.rings(0, tool.Notice{Text: "You missed your timer for 5 minutes, which ended 10 minutes ago."})
		switchOff()
	})
}

func TestAMealsTimersGoByTheirLabelsAlone(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.says("set a pasta timer for 9 minutes", "Timer started for pasta: 9 minutes.")
		k.says("set a timer for the boiled eggs for 6 minutes", "Timer started for boiled eggs: 6 minutes.")
		k.says("set an oven timer for 40 minutes", "Timer started for oven: 40 minutes.")
		k.says("how long is left on the pasta", "Your timer for pasta has 9 minutes left.")
		k.says("how's the pasta doing", "Your timer for pasta has 9 minutes left.")
		k.says("which timer goes off next", "Your timer for boiled eggs has 6 minutes left.")
		k.says("give the eggs another 2 minutes", "Timer changed, with 8 minutes left.")
		k.says("are the eggs done yet", "Your timer for boiled eggs has 8 minutes left.")
		k.says("cancel the pasta one", "Timer cancelled. It was the one for pasta.")
		for _, text := range []string{"turn off the oven", "stop the oven", "cancel the pasta"} {
			if match, ok := k.grammar.Exact(spoken.Words(text), grammar.Moment{}); ok {
				t.Errorf("%q gave %v", text, match.Calls)
			}
		}
	})
}

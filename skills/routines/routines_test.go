package routines

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"jarvis/agent/tool"
	"jarvis/brain/grammar"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/internal/testbed"
	"jarvis/internal/textfile"
)

func TestARoutineIsMadeRunUndoneAndDeletedByVoice(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.say("list my routines", "night mode", "set the mood")
	r.say("When I say movie time, turn on the porch light, then set the hall light to 30 percent.", "“movie time”", "porch light and set the hall")
	r.lit(false, false)
	r.say("Jarvis, movie time please", "Done.")
	r.lit(true, true)
	r.say("undo that")
	r.lit(false, false)

	r.say("when I say good night turn off the hall light and the porch light", "“good night”")
	r.say("when I say lights on, lights on and set a timer for 5 minutes", "“lights on”")
	r.say("lights on", "5 minutes")
	r.say("good night")
	r.lit(false, false)
	r.say("when I say stop, turn on the hall light", "must stay")
	r.say("when I say hop, turn on the hall light, frobnicate, turn on the porch light", "saved nothing")

	r.pass(time.Hour, "nothing", func() bool { return true })
	r.say("turn on the hall light")
	r.say("dim it to 40 percent")
	r.say("save that as reading time", "turn on the hall light and light_set")
	r.say("turn off the hall light")
	if r.say("reading time"); r.hall.now().Brightness != 40 {
		t.Errorf("the hall is %+v", r.hall.now())
	}

	r.say("delete the movie time routine", "Deleted")
	if calls := r.brain.Resolve("movie time", true).Calls; calls != nil {
		t.Errorf("a deleted routine gives %v", calls)
	}
	r.say("undo that")
	r.say("what does the movie routine do", "porch light")
	if _, err := os.Stat(filepath.Join(r.Folder, "night mode.txt")); err != nil {
		t.Error(err)
	}
}

func TestFilesAreLiveAndTheirFaultsAreNamed(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.write("Welcome.TXT", "\ufeff# Hello\r\n- Turn on the hall light.\r\n- frobnicate\r\n- Turn on the porch light\r\n")
	r.write("late.txt", "say: too late\nAt: whenever\nturn on the hall light")
	r.write("loop.txt", "run the pool routine")
	r.write("pool.txt", "run the loop routine")
	r.say("too late", "late.txt, line 2")
	r.say("loop", "calls itself")
	r.porch.before = func() error { return errors.New("broken") }
	r.say("welcome", "The rest is done.", "“Turn on the porch light” failed", "Welcome.TXT, line 3")
	r.lit(true, false)
	if _, err := r.check(t.Context()); err == nil {
		t.Error("the check found no fault")
	}
}

func TestStepsRunTogetherUnlessOrderMatters(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.hall.before = func() error {
		testbed.Await(t, "the later step", func() bool { return r.porch.now().On })
		return nil
	}
	r.write("both.txt", "set the hall light to 10 percent\nset the hall light to 70 percent\nturn on the porch light\nthen turn off the porch light")
	if r.say("both"); r.hall.now().Brightness != 70 {
		t.Errorf("the hall is %+v", r.hall.now())
	}
	r.lit(true, false)
}

func TestStepsAreApprovedOnceExceptDoors(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.say("when I say tea time, ring the neighbour", "Shall I save", "bell_ring")
	r.say("yes", "“tea time”")
	r.say("tea time", "Rung.")
	r.write("tea time.txt", "say: tea time\nring the neighbour\nturn on the hall light\n")
	r.say("tea time", "Shall I run tea time")
	r.lit(false, false)
	r.say("always allow", "Rung.")
	r.say("tea time", "Rung.")

	r.write("outer.txt", "run the inner routine")
	r.write("inner.txt", "ring the neighbour")
	r.say("outer", "Shall I")
	r.say("always allow", "Rung.")
	r.write("inner.txt", "ring the neighbour\nring the neighbour")
	r.say("outer", "Shall I")

	r.say("when I say open sesame, unlock the front door", "“open sesame”", "each time")
	for range 2 {
		if r.say("open sesame", "Shall I run open sesame, which will unlock"); !r.door.now().Locked {
			t.Fatal("the door opened unasked")
		}
		r.say("always allow", "Front Door is now unlocked")
		r.say("lock the front door")
	}
}

func TestTimesEventsAndChangesStartRoutines(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.say("turn on the porch light every day at sunset", "From now on, every day at sunset")
	r.write("bell.txt", "event: Door Bell\nturn on the hall light")
	r.write("follow.txt", "when: the hall light turns on\nturn off the porch light")
	r.write("stale.txt", "at: 1 pm\nturn on the hall light")
	w := r.newWatcher()
	w.glance(t.Context())
	r.live()
	r.pass(5*time.Hour+56*time.Minute, "sunset", func() bool { return r.porch.now().On })
	r.lit(false, true)

	if _, err := r.OnEvent("knock"); err == nil {
		t.Error("an event that nothing waits for was taken")
	}
	run, err := r.OnEvent("door bell")
	must(t, err)
	run(t.Context())
	w.glance(t.Context())
	w.running.Wait()
	r.lit(true, false)
	r.locked(func() {
		if r.notices != nil {
			t.Errorf("routines that worked said %q", r.notices)
		}
	})
}

func TestAFirstConnectionIsNoChange(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.write("follow.txt", "when: the hall light turns on\nturn on the porch light")
	connect := sync.OnceFunc(func() { must(t, r.hall.SetPower(t.Context(), true)) })
	r.House.Reach = func(context.Context, []string) { connect() }
	w := r.newWatcher()
	w.glance(t.Context())
	connect()
	w.glance(t.Context())
	w.running.Wait()
	r.lit(true, false)
}

func TestADoorOnAScheduleAsksWhenItIsDue(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.say("unlock the front door every day at 1 pm", "approval each time")
	r.newWatcher().glance(t.Context())
	r.live()
	if r.pass(time.Hour, "the door's question", func() bool { return len(r.asked) == 1 }); !r.door.now().Locked {
		t.Error("the door opened unasked")
	}
}

func TestACommandWaitsAcrossARestart(t *testing.T) {
	folder := t.TempDir()
	r := newRig(t, folder)
	r.say("turn on the hall light in 20 minutes", "in 20 minutes")
	r.say("at 11 pm turn on the porch light", "11 PM")
	r.say("ring the neighbour in 10 minutes", "Shall I")
	r.say("yes", "Set:")
	r.say("unlock the front door in 15 minutes", "set nothing")
	r.say("lights off at sunset", "5:5")
	r.say("cancel the scheduled command", "That could be")
	r.say("cancel lights off", "Cancelled")
	r.say("turn on the attic light in an hour", "set nothing")
	r.say("lights on in two hours")
	r.say("cancel that", "Cancelled “lights on”")
	r.say("lights on in an hour")
	r.say("undo that")
	r.lit(false, false)

	r = newRig(t, folder)
	must(t, r.start(t.Context()))
	r.say("list my scheduled commands", "neighbour", "hall light", "porch light")
	r.live()
	r.pass(10*time.Minute, "the approved call", func() bool { return r.sent == 1 })
	r.pass(10*time.Minute, "the hall", func() bool { return r.hall.now().On })
	r.pass(12*time.Hour, "word of the stale one", func() bool { return strings.Contains(fmt.Sprint(r.notices), "I skipped “turn on the porch light”") })
	if r.lit(true, false); !r.door.now().Locked {
		t.Error("the door opened unasked")
	}
	r.say("list my scheduled commands", nothingWaits)
}

func TestAGuestDefersOnlyWhatItMayDo(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.say("turn on the hall light in 20 minutes")
	r.brain.Dispatcher.Confine([]string{"home", laterTool, "later_list"})
	r.say("list the scheduled commands", nothingWaits)
	r.say("night mode in 5 minutes", "isn't open to a guest")
	r.say("unlock the front door in 5 minutes", "set nothing")
	r.say("lights off in 5 minutes", "Set:")
}

func TestATimeDefersOnlyWhatItShould(t *testing.T) {
	r := newRig(t, t.TempDir())
	for text, want := range map[string]string{
		"lights off in 20 minutes":                            "later_set",
		"could you pause the music in half an hour please":    "later_set",
		"play Barry White at 11 pm":                           "later_set",
		"in ten minutes, dim the lights":                      "later_set",
		"night mode tomorrow at 7":                            "later_set",
		"lights on 20 minutes before sunset":                  "later_set",
		"turn on the hall light and turn it off in 5 minutes": "home_power later_set",
		"every weekday at 7 am turn on the hall light":        "routine_save",
		"remind me to turn off the lights in 20 minutes":      "reminder_set",
		"wake me up at 7 am":                                  "alarm_set",
		"play dancing in the dark":                            "media_play",
		"set the lights at 10 percent":                        "light_set",
		"is the hall light on at 11 pm":                       "",
		"stop in 5 minutes":                                   "",
		"what time is it in 20 minutes":                       "",
		"save that as a note":                                 "",
	} {
		var got []string
		for _, call := range r.brain.Explain(text, monday).Calls {
			if want != "" || call.Effect != tool.Read {
				got = append(got, call.Tool)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, want %q", text, got, want)
		}
	}
}

func TestTimesComeWhenTheyShould(t *testing.T) {
	r := newRig(t, t.TempDir())
	for text, want := range map[string]string{
		"7:30":                              "Tue 07:30",
		"every Friday at 6 pm":              "Fri 18:00",
		"every 2 hours":                     "Mon 14:00",
		"every weekend at 9 am":             "Sat 09:00",
		"sunset":                            "Mon 17:5",
		"every evening 1 hour after sunset": "Mon 18:5",
		"every Thursday at sunrise":         "Thu 06:2",
		"half an hour before sunrise":       "Tue 05:5",
	} {
		timing, ok := readRepeating(spoken.Words(text))
		if at, err := r.next(t.Context(), timing, monday); !ok || err != nil || !strings.HasPrefix(at.Format("Mon 15:04"), want) {
			t.Errorf("%q: got %v, %v, %v; want %s", text, at, ok, err, want)
		}
	}
	if _, sets := sunCrossing(time.Date(2026, time.June, 21, 12, 0, 0, 0, time.UTC), 69.65, 18.96, 1); sets {
		t.Error("the midnight sun sets in Tromsø")
	}
}

func TestAnyFileGivesStepsOrAFault(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split("say:|at:|when:|call:|event:|then|every|day|2|hours|sunset|before|is|on|{|}|#|-|\n|\n|é|31st|february", "|"))
	rapid.Check(t, func(t *rapid.T) {
		o := parse("any.txt", strings.Join(rapid.SliceOf(pieces).Draw(t, "words"), " "))
		if o.fault == nil && len(o.steps) == 0 {
			t.Fatal("neither steps nor a fault")
		}
		for _, timing := range o.times {
			if at, ok := timing.clock(monday); !ok || !at.After(monday) {
				t.Fatalf("%q comes at %v", timing.text, at)
			}
		}
	})
}

func TestTheShippedRoutinesAreCommands(t *testing.T) {
	r := newRig(t, t.TempDir())
	for name, want := range map[string]string{
		"night mode":   "media_select volume_set light_set",
		"set the mood": "light_set media_play media_select media_play",
	} {
		plan, err := r.plan(named{name})
		var got []string
		for _, call := range plan.Steps {
			got = append(got, call.Tool)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, %v; want %s", name, plan.Steps, err, want)
		}
	}
}

func TestNothingRunsOnceTheSkillIsOff(t *testing.T) {
	r := newRig(t, t.TempDir())
	var off atomic.Bool
	r.Dispatcher().IsOff = func(skill string) bool { return skill == Name && off.Load() }
	r.write("evening.txt", "say: good evening\nevent: dusk\nat: 1 pm\n1. turn on the hall light\n2) then turn on the porch light")
	r.say("turn on the porch light in two hours", "Set")
	watching, stop := context.WithCancel(t.Context())
	r.newWatcher().glance(watching)
	r.hall.before = func() error { off.Store(true); return nil }
	r.say("good evening", "switched off")
	stop()
	if _, err := r.OnEvent("dusk"); !errors.Is(err, tool.ErrNotSetUp) {
		t.Errorf("an event gave %v", err)
	}
	r.live()
	r.pass(time.Hour, "the routine's time", func() bool { return true })
	r.pass(time.Hour, "the command's time", func() bool {
		return slices.ContainsFunc(r.notices, func(n string) bool { return strings.Contains(n, "I skipped") })
	})
	r.lit(true, false)
	r.locked(func() {
		if len(r.notices) != 1 {
			t.Errorf("it said %q", r.notices)
		}
	})
}

func TestAFileThatCantBeReadIsKeptWhenDeleted(t *testing.T) {
	r := newRig(t, t.TempDir())
	text := strings.Repeat("turn on the hall light\n", 1000)
	r.write("huge.txt", text)
	r.say("delete the huge routine", "Deleted")
	r.say("undo that")
	for _, name := range []string{"huge.txt", "huge.txt.old"} {
		if kept, err := os.ReadFile(filepath.Join(r.Folder, name)); string(kept) != text {
			t.Errorf("%s has %d bytes: %v", name, len(kept), err)
		}
	}
}

func FuzzAFileRunsOrSaysWhyNot(f *testing.F) {
	f.Add("say: 50% off (now)\nat: every weekday 20 minutes before sunrise\n- lights on")
	f.Add("when: the door is open\r\nat: every 2 hours\r\nthen call: timer_set {\"seconds\": 60}")
	r := New(Parts{Place: func(context.Context) (float64, float64, error) { return 51.51, -0.13, nil }})
	f.Fuzz(func(t *testing.T, text string) {
		b := newBook(map[string]textfile.File{"any.txt": {Text: text}})
		o := b.routines[0]
		if o.fault != nil && !problem.Known(o.fault) || o.fault == nil && len(o.steps) == 0 || len(o.steps) > maxSteps {
			t.Fatalf("%d steps, and the fault %v", len(o.steps), o.fault)
		}
		for _, p := range b.phrasings {
			if err := grammar.Check(p.Pattern, nil); err != nil {
				t.Fatalf("the phrase %q is no pattern: %v", p.Pattern, err)
			}
		}
		for _, timing := range o.times {
			if at, err := r.next(t.Context(), timing, monday); err == nil && !at.After(monday) {
				t.Fatalf("%q comes at %v, and so would run without end", timing.text, at)
			}
		}
	})
}

func TestWhatIsTurnedOnForAWhileGoesOffAgain(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.live()
	r.say("turn on the porch light for ten minutes", "Turned on", "“turn off the porch light” in 10 minutes")
	r.lit(false, true)
	r.pass(10*time.Minute, "the end", func() bool { return !r.porch.now().On })
}

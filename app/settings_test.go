package app

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zalando/go-keyring"

	"jarvis/agent/tool"
	"jarvis/internal/secrets"
	"jarvis/internal/testbed"
	"jarvis/memory"
)

func TestSettingsApplyAtOnce(t *testing.T) {
	a := open(t, "# Mine.")
	must(t, a.Settings.Save("clock", map[string]any{"hours": 24.0}))
	if turn, err := a.Chat(t.Context(), "what time is it", false); err != nil || strings.Contains(turn.Reply, "M") {
		t.Errorf("got %q, %v", turn.Reply, err)
	}
	must(t, a.Settings.Save("listening", map[string]any{"wake_word": "Friday"}))
	must(t, a.Settings.Save("language", map[string]any{"language": "it"}))
	expectReplies(t, a, "Friday, che ore sono?", "Sono le")

	text, err := os.ReadFile(a.home.Path("config.toml"))
	must(t, err)
	must(t, os.WriteFile(a.home.Path("config.toml"), []byte(strings.Replace(string(text), "language = 'it'", "# English again.", 1)), 0o600))
	a.tasks.Go(a.Settings.watch)
	testbed.Await(t, "the edit", func() bool { return a.Brain.Speaks() == "en" })
	expectReplies(t, a, "Friday, what time is it?", "The time now is")
}

func TestTheVaultMoves(t *testing.T) {
	a, folder := open(t, ""), t.TempDir()
	must(t, os.Mkdir(filepath.Join(folder, "Diary"), 0o700))
	must(t, os.WriteFile(filepath.Join(folder, "Diary", "Owls.md"), []byte("Owls hunt at night."), 0o600))
	a.tasks.Go(a.followVault)
	holds := func(words string) func() bool {
		return func() bool {
			detail, _ := a.Index.Check(t.Context())
			return a.Vault.Folder() == folder && strings.Contains(detail, words)
		}
	}
	must(t, a.Settings.Save("vault", map[string]any{"folder": folder}))
	testbed.Await(t, "the note", holds("notes: 1,"))
	must(t, a.Settings.Save("vault", map[string]any{"exclude": []any{"Diary"}}))
	testbed.Await(t, "the note to go", holds("notes: 0,"))
}

func TestEverySkillSwitchesOffAndOn(t *testing.T) {
	a := open(t, "")
	for _, topic := range a.Settings.Topics() {
		if topic.Switchable {
			must(t, a.Settings.file.Save(switchesName, map[string]any{"off": append(a.Settings.file.Values(switchesName)["off"].([]any), topic.Name)}))
		}
	}
	must(t, a.Settings.relearn())
	for _, info := range a.Skills(t.Context(), tool.Client{}) {
		if info.Off != canSwitch(info.Skill) || info.Off && (info.Ready || len(info.Tools) > 0) {
			t.Errorf("got %+v", info)
		}
	}
	if turn, _ := a.Chat(t.Context(), "what time is it", false); turn.Route == memory.Direct || len(turn.Calls) > 0 {
		t.Errorf("got %+v", turn)
	}
	if _, err := a.Call(t.Context(), "clock_now", nil); err == nil || !strings.Contains(err.Error(), "switched off") {
		t.Errorf("got %v", err)
	}

	var starts, running atomic.Int32
	a.keepSkill(tool.Skill{Name: "clock", Start: func(context.Context) error { starts.Add(1); return nil }, Run: func(ctx context.Context) {
		running.Add(1)
		<-ctx.Done()
		running.Add(-1)
	}})
	for _, on := range []bool{true, false, true} {
		must(t, a.Settings.Switch("clock", on))
		testbed.Await(t, "the background work", func() bool { return (running.Load() == 1) == on })
	}
	if expectReplies(t, a, "what time is it", "The time now is"); starts.Load() != 1 || a.Settings.Switch("assistant", false) == nil {
		t.Errorf("it started %d times, or the assistant was switched off", starts.Load())
	}
}

func TestASecretIsStoredAndNeverShown(t *testing.T) {
	keyring.MockInit()
	a := open(t, "")
	must(t, a.Settings.SetSecret("news", "NEWSAPI_KEY", " hunter2\n"))
	form, err := a.Settings.Form("news")
	must(t, err)
	if shown, _ := json.Marshal(form); !slices.Equal(form.Secrets, []Secret{{"NEWSAPI_KEY", true}}) || strings.Contains(string(shown), "hunter2") || secrets.Get("NEWSAPI_KEY") != "hunter2" {
		t.Errorf("got %s", shown)
	}
	if err := a.Settings.SetSecret("news", "hunter2", "x"); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
	if must(t, a.Settings.SetSecret("news", "NEWSAPI_KEY", "")); secrets.Get("NEWSAPI_KEY") != "" {
		t.Error("it wasn't removed")
	}
}

func TestAnAddressThatIsASecretStaysInTheFile(t *testing.T) {
	a := open(t, `
calendar.ics = ["https://example.com/ical/me%40example.com/private-hunter2/basic.ics", "webcal://example.com/?id=hunter2"]
news.topics = { cats = "https://me:hunter2@example.com" }
n8n.webhooks = { tea = "GET hunter2" }`)
	for _, name := range []string{"calendar", "news", "n8n"} {
		form, err := a.Settings.Form(name)
		must(t, err)
		if shown, _ := json.Marshal(form); strings.Contains(string(shown), "hunter2") {
			t.Errorf("got %s", shown)
		}
	}
	form, err := a.Settings.Form("calendar")
	must(t, err)
	second := form.Values["ics"].([]any)[1].(string)
	if a.Settings.Save("calendar", map[string]any{"ics": []any{second + "x"}}) == nil || a.Settings.Save("news", map[string]any{"feeds": []any{second}}) == nil {
		t.Error("a stand-in was saved as an address")
	}
	must(t, a.Settings.Save("calendar", map[string]any{"ics": []any{"https://example.org/new.ics", second}}))
	if got := a.Settings.file.Values("calendar")["ics"].([]any); !slices.Equal(got, []any{"https://example.org/new.ics", "webcal://example.com/?id=hunter2"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzStandIn(f *testing.F) {
	f.Add("", "")
	f.Add("a/b@", "#?\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "hunter2"
		for _, form := range []string{"https://example.com/%s", "https://example.com?%s", "https://me:%s@example.com/v1"} {
			address := fmt.Sprintf(form, before+secret+after)
			shown := conceal("news.feeds", address, nil).(string)
			if back, err := reveal("news.feeds", shown, address); strings.Contains(shown, secret) || back != address || err != nil {
				t.Errorf("%q is shown as %q, and comes back as %q, %v", address, shown, back, err)
			}
		}
	})
}

func TestPlainSettingsAreShown(t *testing.T) {
	for _, text := range []string{"", "http://127.0.0.1:8000/mcp", "https://example.com/api/v1/", "me@example.com", `C:\Notes`, "ollama:qwen3:4b", "/home/me/a.ics"} {
		if got := standIn("any.key", text); got != text {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}

func TestAFormWithNoCheckIsTriedByUsingIt(t *testing.T) {
	a := open(t, "proactive.quiet_hours = 'off'")
	for name, want := range map[string]string{
		"clock": "The time now is", "proactive": "aren't quiet", "desktop": "No talk key", "setup": "setup.releases",
		"sums": "42", "timer": "timer", "plan": "plan", "apps": "applications", "profile": "It is on",
	} {
		if check, err := a.Settings.Test(t.Context(), name); err != nil || !strings.Contains(check.Detail, want) {
			t.Errorf("%s gave %+v, %v", name, check, err)
		}
	}
}

func TestEachTrialCallsAToolThatOnlyReads(t *testing.T) {
	a := open(t, "")
	for _, form := range append(a.ownForms(), a.Brain.Dispatcher.Declared()...) {
		call := a.Brain.Dispatcher.Describe(tool.Call{Tool: form.Trial.Tool, Args: form.Trial.Args})
		if call.Tool != "" && (call.Skill == "" || call.Effect != tool.Read) {
			t.Errorf("%s is tried by %+v", form.Name, call)
		}
	}
}

func TestAnotherWhisperLibraryNeedsNoRestart(t *testing.T) {
	a := open(t, "")
	before := a.engines.ears()
	must(t, a.Settings.Save("hearing", map[string]any{"library": filepath.Join(t.TempDir(), "whisper")}))
	if a.engines.ears() == before {
		t.Error("the recogniser would be kept")
	}
}

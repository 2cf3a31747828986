package app

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"jarvis/agent/llm"
	"jarvis/internal/spoken"
)

func TestWithNoModelOneIsOfferedAndPulledOnlyAfterAYes(t *testing.T) {
	var pulls atomic.Int32
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/pull" {
			pulls.Add(1)
		}
		_, _ = fmt.Fprintln(w, map[string]string{"/api/tags": `{"models": []}`, "/api/pull": `{"status": "success"}`}[r.URL.Path])
	}))
	defer ollama.Close()
	a := open(t, "")
	a.Config.Model.Set(llm.Settings{Host: ollama.URL})
	for _, step := range []struct {
		text, reply string
		pulls       int32
	}{
		{"why is the sky blue?", "Shall I download " + llm.Suggestion().Name, 0},
		{"No thanks.", "I won't", 0},
		{"yes", "Shall I download", 0},
		{"what time is it", "The time now is", 0},
		{"yes", "Shall I download", 0},
		{"Yeah, go ahead.", "asking Ollama", 1},
	} {
		turn, err := a.Chat(t.Context(), step.text, false)
		if a.tasks.Wait(); err != nil || !strings.Contains(turn.Reply, step.reply) || pulls.Load() != step.pulls {
			t.Fatalf("%q gave %q, %v, after %d pulls", step.text, turn.Reply, err, pulls.Load())
		}
	}
}

func TestTheMicrophoneIsClosedInWords(t *testing.T) {
	a := open(t, "")
	_, err := a.Chat(t.Context(), "Turn your mic off, please.", false)
	must(t, err)
	if kept, err := muteChoice.Get(t.Context(), a.db); !kept || !a.Board.Status().Muted {
		t.Errorf("got %+v, and %v, %v for the next start", a.Board.Status(), kept, err)
	}
}

func TestWhatTiesMoreToACommand(t *testing.T) {
	english, italian := open(t, "").Brain, open(t, `language = "it"`).Brain
	for word, want := range map[string][2]bool{"in": {true, true}, "10,": {true, true}, "Except": {true, true}, "tranne": {false, true}, "nella": {false, true}, "he": {}, "…": {}} {
		if got := [2]bool{english.Links(word), italian.Links(word)}; got != want {
			t.Errorf("%q: got %v in English and Italian, want %v", word, got, want)
		}
	}
}

func TestHowFarATextHasCome(t *testing.T) {
	a := open(t, "")
	for text, want := range map[string]spoken.Reading{
		"Stop.": spoken.Stop, "Set a timer for five minutes.": spoken.Command, "Set a timer for five minutes and": spoken.Unknown,
		"Set a timer.": spoken.Cautious, "Cancel all timers.": spoken.Cautious, "Download a model.": spoken.Cautious,
		"Why is the sky blue?": spoken.Question, "What is the capital of?": spoken.Request, "Tell me a story.": spoken.Request,
		"Can I have a large latte?": spoken.Unknown, "What a lovely day.": spoken.Unknown,
	} {
		if got := a.Brain.Read(text, ""); got != want {
			t.Errorf("%q read as %d, want %d", text, got, want)
		}
	}
}

func TestEachStoredFormatOpens(t *testing.T) {
	copies, _ := filepath.Glob("testdata/format*.db")
	if migrations, _ := filepath.Glob("../internal/store/migrations/*.sql"); len(copies) != len(migrations) {
		t.Errorf("there are the copies %q for the formats %q", copies, migrations)
	}
	for i, path := range copies {
		stored, err := os.ReadFile(path)
		must(t, err)
		home := Home(t.TempDir())
		must(t, os.WriteFile(home.Path("jarvis.db"), stored, 0o600))
		a := openHome(t, home)
		history, err := a.Brain.Conversation.Recent(t.Context(), 9)
		must(t, err)
		if len(history) < 3 || history[0].Calls[0].Args["label"] != "tea" || history[2].Question == nil {
			t.Errorf("%s: got %+v", path, history)
		}
		// Each format adds to what the one before it holds.
		for _, kept := range [][2]string{{"timer_status", "tea has 4 minutes left, and is paused"}, {"reminder_list", "water the fern"}, {"later_list", "turn off the lights"}}[:i+1] {
			if reply, err := a.Call(t.Context(), kept[0], nil); err != nil || !strings.Contains(reply, kept[1]) {
				t.Errorf("%s: got %q, %v", path, reply, err)
			}
		}
	}
}

package app

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/testbed"
	"jarvis/voice/models"
)

// openAt opens a JARVIS whose clock shows an hour of 10 March 2027, which the test may change.
func openAt(t *testing.T, home Home, hour *atomic.Int32) *App {
	a, err := Open(t.Context(), home, models.Store{}, func() time.Time { return time.Date(2027, 3, 10, int(hour.Load()), 0, 0, 0, time.UTC) })
	must(t, err)
	t.Cleanup(func() { must(t, a.Close()) })
	return a
}

func TestTheBriefingAndTheOfferOnARainyDay(t *testing.T) {
	evening := time.Date(2027, 3, 10, 17, 0, 0, 0, time.UTC).Unix()
	services := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, map[string]string{
			"/v1/search":   `{"results":[{"name":"Cork"}]}`,
			"/v1/forecast": fmt.Sprintf(`{"hourly":{"time":[%d],"temperature_2m":[9],"weather_code":[63]}}`, evening),
			"/feed":        "<rss><channel><title>Daily</title><item><title>Strike ends</title></item></channel></rss>",
		}[r.URL.Path])
	}))
	defer services.Close()
	var hour atomic.Int32
	hour.Store(8)
	home, write := modelHome(t)
	write(strings.ReplaceAll("[weather]\nserver = 'URL'\ngeocoder = 'URL'\n[news]\nfeeds = ['URL/feed']", "URL", services.URL))
	a := openAt(t, home, &hour)
	expectReplies(t, a,
		"Brief me.", "Good morning. It's Wednesday, March 10. Here are the headlines",
		"What's the weather?", "Which town", "Cork.", "Rain is likely",
		"Remind me at 5 pm to post my form.", "Reminder set",
	)
	expectReplies(t, a, "Brief me.", "Good morning.", "What about tomorrow?", "Here is Thursday, March 11")
	turn, err := a.Chat(t.Context(), "Good morning.", false)
	if must(t, err); !strings.Contains(turn.Reply, "Rain is likely. Your reminder is set for 5 PM today: post your form. Here are") || turn.Marks != tool.Private|tool.Untrusted {
		t.Errorf("the briefing was %q, marked %v", turn.Reply, turn.Marks)
	}

	for _, skill := range a.Brain.Dispatcher.Skills() {
		if skill.Name == "proactive" {
			skill.Run(t.Context())
		}
	}
	hour.Store(9)
	a.tasks.Go(func() { a.Live.scheduler.Run(a.ctx) })
	testbed.Await(t, "the offer", func() bool {
		said, _ := a.Brain.LastReply()
		return said == "Shall I remind you earlier, at 4 PM, to allow for rain at 5 PM?"
	})
	expectReplies(t, a, "Yes.", "Reminder set for 4 PM today: allow for rain at 5 PM")
	if server, answers := a.Models.Pulse(t.Context()); server != "Ollama" || !answers {
		t.Errorf("the pulse of %q is %v", server, answers)
	}
}

func TestQuietHoursHoldBackOnlyWhatCanWait(t *testing.T) {
	var hour atomic.Int32
	hour.Store(23)
	home := Home(t.TempDir())
	must(t, os.WriteFile(home.Path("config.toml"), []byte("[proactive]\nquiet_hours = '22:30-06:00'"), 0o600))
	a := openAt(t, home, &hour)
	a.Live.notify(t.Context(), tool.Notice{Text: "Rings.", Ring: true})
	a.Live.notify(t.Context(), tool.Notice{Text: "Asked for.", Awaited: true})
	a.Live.notify(t.Context(), tool.Notice{Text: "Can wait."})

	// With a guest seated, what is released joins the withheld notices, where it can be seen without a speaker.
	a.Board.seatGuest(true)
	releasedAt := func(h int32) (texts []string) {
		hour.Store(h)
		over, stop := context.WithCancel(t.Context())
		stop()
		a.Live.scheduler.Run(over) // It starts what is due, once.
		for _, notice := range a.Live.withheld {
			texts = append(texts, notice.Text)
		}
		return texts
	}
	if early, late := releasedAt(24+5), releasedAt(24+6); early != nil || fmt.Sprint(late) != "[Can wait.]" {
		t.Errorf("released at 5: %q; at 6: %q", early, late)
	}
}

func TestTheBriefingSaysOnceWhatItCouldNotGet(t *testing.T) {
	var hour atomic.Int32
	home, dead := Home(t.TempDir()), "http://"+testbed.FreeAddress(t)
	config := fmt.Appendf(nil, "weather = {town = 'Cork', server = %q, geocoder = %[1]q}\nnews.feeds = [%[1]q]", dead)
	must(t, os.WriteFile(home.Path("config.toml"), config, 0o600))
	expectReplies(t, openAt(t, home, &hour),
		"Brief me.", "I couldn't get the weather or the news. 127.0.0.1 isn't answering")
}

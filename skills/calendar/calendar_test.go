package calendar

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"jarvis/agent/tool"
	"jarvis/brain/grammar"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/internal/testbed"
)

var (
	must = testbed.Must
	// newYork's clocks go forward on Sunday, 14 March 2027, and Europe's two weeks later.
	newYork, _ = time.LoadLocation("America/New_York")
	wednesday  = time.Date(2027, 3, 10, 8, 10, 0, 0, newYork)
	owner      = tool.Caller{Origin: tool.Typed}
)

// A desk is a JARVIS with only this skill.
type desk struct {
	*testing.T
	*tool.Dispatcher
	grammar  *grammar.Grammar
	password string
	last     tool.Outcome
	approval *tool.Approval
}

func newDesk(t *testing.T, settings Settings) *desk {
	d := &desk{T: t, password: "sesame"}
	now := func() time.Time { return wednesday }
	c := New(now, func(string) string { return d.password })
	must(t, settings.Validate())
	c.Settings.Set(settings)
	var err error
	d.grammar, err = grammar.New([]tool.Skill{c.Skill()}, "en", "Jarvis")
	must(t, err)
	d.Dispatcher = tool.NewDispatcher([]tool.Skill{c.Skill()}, now, nil)
	return d
}

func (d *desk) say(text, want string) {
	d.Helper()
	match, ok := d.grammar.Exact(spoken.Words(text), grammar.Moment{Now: wednesday})
	if d.last.Expects != nil {
		match, ok = d.grammar.Complete(d.last.Call, d.last.Expects, spoken.Words(text), wednesday)
	}
	var outcomes []tool.Outcome
	var err error
	switch {
	case text == "yes":
		outcomes, err = d.Decide(d.Context(), d.approval.ID, owner, tool.Yes)
		must(d, err)
	case !ok:
		d.Fatalf("%q wasn't understood", text)
	default:
		if outcomes, d.approval = d.Dispatch(d.Context(), owner, match.Calls...); d.approval != nil {
			outcomes = []tool.Outcome{{Result: tool.Result{Reply: d.approval.Question}}}
		}
	}
	if d.last = outcomes[0]; !strings.HasPrefix(d.last.Reply, want) {
		d.Errorf("%q gave %q (%v), want %q", text, d.last.Reply, d.last.Err, want)
	}
}

func (d *desk) undo() {
	d.Helper()
	must(d, d.last.Undo(d.Context()))
}

func ics(events ...string) string {
	text := "BEGIN:VCALENDAR|VERSION:2.0|PRODID:test|"
	for _, e := range events {
		if !strings.HasPrefix(e, "BEGIN:") {
			e = "BEGIN:VEVENT|DTSTAMP:20270101T000000Z|" + e + "|END:VEVENT"
		}
		text += e + "|"
	}
	return strings.ReplaceAll(text+"END:VCALENDAR|", "|", "\r\n")
}

func TestPhrasings(t *testing.T) {
	d := newDesk(t, Settings{})
	for text, want := range map[string]string{
		"what's on my calendar next week":                          "calendar_list map[when:next week]",
		"when is my next meeting":                                  "calendar_list map[next:true]",
		"schedule a meeting with Sam tomorrow at 3 for 30 minutes": "calendar_add map[at:tomorrow at 3 seconds:1800 title:meeting with sam]",
		"move my 3 pm meeting to Friday":                           "calendar_move map[title:meeting to:friday when:3 pm]",
		"cancel tomorrow's dentist appointment":                    "calendar_cancel map[title:dentist appointment when:tomorrow]",
		"cancel my order":                                          "",
		"cancel all my meetings":                                   "",
		"cancel my meeting if it rains":                            "",
		"don't cancel my meeting":                                  "",
		"add this to my calendar":                                  "",
		"delete everything from my calendar":                       "",
		"schedule a meeting every Monday at 9":                     "",
	} {
		var got string
		if match, ok := d.grammar.Exact(spoken.Words(text), grammar.Moment{Now: wednesday}); ok {
			got = fmt.Sprint(match.Calls[0].Tool, " ", match.Calls[0].Args)
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	d.say("cancel my meeting", "No calendar is set up yet; name a CalDAV server")
}

const outlookZone = `BEGIN:VTIMEZONE|TZID:(UTC+01:00) Amsterdam\, Berlin|` +
	"BEGIN:STANDARD|DTSTART:16010101T030000|TZOFFSETFROM:+0200|TZOFFSETTO:+0100|RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|END:STANDARD|" +
	"BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:+0100|TZOFFSETTO:+0200|RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3|END:DAYLIGHT|END:VTIMEZONE"

var untidy = "\ufeff" + ics(outlookZone,
	`UID:a|SUMMARY:Sync|DTSTART;TZID="(UTC+01:00) Amsterdam, Berlin":20270301T150000|RRULE:FREQ=WEEKLY;UNTIL=20270329T130000Z;`,
	"UID:b|SUMMARY:Call, brief\\; caf\xc3| \xa9|DTSTART;TZID=Pacific Standard Time:20270310T090000|DESCRIPTION:not|folded at all",
	"uid:c|summary:D\xe9jeuner|dtstart:20270310T130000|BEGIN:VALARM|SUMMARY:Beep|END:VALARM",
	"UID:d|SUMMARY:Trip|DTSTART;VALUE=DATE:20270313|DTEND;VALUE=DATE:20270315",
	"UID:e|SUMMARY:Gym|DTSTART;TZID=/mozilla.org/1/America/New_York:20270309T070000|RRULE:FREQ=DAILY;COUNT=4|EXDATE:20270310T120000Z",
	"UID:e|SUMMARY:Late gym|RECURRENCE-ID;TZID=America/New_York:20270311T070000|DTSTART:20270312T010000Z",
	"UID:e|STATUS:CANCELLED|RECURRENCE-ID:20270312T120000Z|DTSTART:20270312T120000Z",
)

func TestCalendarsAsPeopleSaveThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.ics")
	must(t, os.WriteFile(path, []byte(untidy), 0o600))
	d := newDesk(t, Settings{ICS: []string{path}})
	d.say("what's on my calendar", "You have 2 events: Call, brief; café at 12 PM today; Déjeuner at 1 PM.")
	if d.last.Marks != tool.Private {
		t.Errorf("the owner's own events are marked %v", d.last.Marks)
	}
	d.say("what's on my calendar tomorrow", "You have Late gym at 8 PM tomorrow.")
	d.say("what's on my calendar tomorrow morning", "You have nothing")
	d.say("what's on my calendar on Friday", "You have nothing in your calendar for friday.")
	d.say("what's on my calendar on Sunday", "You have Trip from Saturday through Sunday.")
	d.say("what's on my calendar on March 8 2027", "You have Sync at 9 AM")
	d.say("what's on my calendar on Monday", "You have Sync at 10 AM on Monday.")
	d.say("what's on my calendar on March 29", "You have Sync at 9 AM")
	d.say("what's on my calendar on April 5", "You have nothing")
	d.say("what was on my calendar last week", "You have Sync at 9 AM on Monday, March 1.")
	d.say("what's on my calendar in April", "You have nothing in your calendar for april.")
	d.say("am I free on Saturday at 3", "You have Trip")
	d.say("remove trip from my calendar", "I can only read that calendar")
}

func subscribed(t testing.TB, text string) (c *Calendars, path string) {
	c, path = New(func() time.Time { return wednesday }, nil), filepath.Join(t.TempDir(), "mine.ics")
	c.Settings.Set(Settings{ICS: []string{path}})
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return c, path
}

func TestAFeedIsParsedAgainOnlyWhenItChanges(t *testing.T) {
	c, path := subscribed(t, ics("UID:a|SUMMARY:Tea|DTSTART:20270310T130000"))
	ask := func() Event { return c.Between(t.Context(), wednesday, wednesday.Add(day))[0] }
	if first, second := ask(), ask(); first.component != second.component {
		t.Error("it was parsed twice")
	}
	must(t, os.WriteFile(path, []byte(ics("UID:a|SUMMARY:Gym|DTSTART:20270310T130000")), 0o600))
	if got := ask().Title; got != "Gym" {
		t.Errorf("got %q after the edit", got)
	}
}

func BenchmarkAQuestionOfFiveThousandEvents(b *testing.B) {
	var events []string
	for i := range 5000 {
		events = append(events, fmt.Sprintf("UID:%d|SUMMARY:Meeting|DURATION:PT1H|DESCRIPTION:%s|DTSTART;TZID=Europe/Rome:%s",
			i, strings.Repeat("agenda ", 50), wednesday.AddDate(0, 0, -i/2).Format(timeLayout)))
	}
	c, _ := subscribed(b, ics(events...))
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			c.feeds.Clear()
			c.Between(b.Context(), wednesday, wednesday.Add(day))
		}
	})
	b.Run("later", func(b *testing.B) {
		for b.Loop() {
			c.Between(b.Context(), wednesday, wednesday.Add(day))
		}
	})
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			fmt.Fprint(w, "<html>Sign in</html>")
			return
		}
		fmt.Fprint(w, ics("UID:a|SUMMARY:Fine|DTSTART:20270310T130000", `UID:b|DTSTART;TZID="x"y:20270310T130000`, "UID:c|DTSTART:soon",
			"UID:d|DTSTART:20270310T130000|RRULE:FREQ=SECONDLY", "UID:e|DTSTART;TZID=Nowhere:20270310T130000", "BEGIN:VEVENT|UID:f"))
	}))
	defer server.Close()
	d := newDesk(t, Settings{ICS: []string{server.URL}})
	if d.say("what's on my calendar", "You have Fine at 1 PM today. I skipped 5 of the events in 127.0.0.1"); d.last.Marks != tool.Private|tool.Untrusted {
		t.Errorf("a subscription is marked %v", d.last.Marks)
	}
	newDesk(t, Settings{ICS: []string{server.URL + "/login"}}).say("what's on my calendar", "What I got from 127.0.0.1 isn't a calendar")
	d = newDesk(t, Settings{ICS: []string{"http://" + testbed.FreeAddress(t) + "/private-key.ics"}})
	if d.say("what's on my calendar", "127.0.0.1 isn't answering"); strings.Contains(d.last.Err.Error(), "private-key") {
		t.Errorf("the error has the address: %v", d.last.Err)
	}
	for _, bad := range []Settings{{CalDAV: "http://example.org/"}, {CalDAV: "https://a:b@example.org/"}, {ICS: []string{"mine.ics"}}} {
		if bad.Validate() == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}

func TestDamageStaysInTheWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(untidy)-9).Draw(t, "at")
		damage := rapid.StringMatching(`[;:,"=0-9\n]{0,3}`).Draw(t, "damage")
		wantInWindow(t, untidy[3:max(3, at)]+damage+untidy[at+rapid.IntRange(0, 8).Draw(t, "lost"):])
	})
}

func FuzzICS(f *testing.F) {
	f.Add(untidy[3:])
	f.Add(ics("UID:a|SUMMARY:![a](b)|DTSTART:20270101T090000Z|DURATION:PT1H|RRULE:FREQ=WEEKLY;BYDAY=MO;UNTIL=20280101|EXDATE:20270315"))
	f.Fuzz(func(t *testing.T, text string) { wantInWindow(t, text) })
}

func wantInWindow(t rapid.TB, text string) {
	calendar, _ := parseICS(text)
	if calendar == nil {
		return
	}
	to := wednesday.AddDate(0, 1, 0)
	events, _ := (&sheet{data: calendar}).between(context.Background(), wednesday, to)
	for _, e := range events {
		if e.End.Before(e.Start) || e.End.Before(wednesday) || !e.Start.Before(to) || strings.Contains(e.Title, "](") {
			t.Fatalf("%s runs from %v to %v", e.Title, e.Start, e.End)
		}
	}
}

func TestRadicale(t *testing.T) {
	address := testbed.Radicale(t, "owner", "sesame")
	send := func(method, path, body string) string {
		request, err := http.NewRequest(method, address+"/owner/home/"+path, strings.NewReader(body))
		must(t, err)
		response, err := login{"owner", "sesame"}.Do(request)
		must(t, err)
		defer response.Body.Close()
		data, err := io.ReadAll(response.Body)
		must(t, err)
		return string(data)
	}
	d := newDesk(t, Settings{CalDAV: address + "/.well-known/caldav", User: "owner"})
	d.password = "wrong"
	d.say("what's on my calendar", "127.0.0.1 refused the login")
	d.password = "sesame"
	d.say("what's on my calendar", "Your account at 127.0.0.1 has no calendar")
	send("MKCALENDAR", "", "")

	d.say("add dinner to my calendar on Friday from 7 to 9 pm", "Added to your calendar: Dinner at 7 PM on Friday, until 9 PM.")
	undo := d.last.Undo
	d.say("am I free on Friday at 8 pm", "You have Dinner at 7 PM")
	d.say("cancel my meeting on Friday at 8 pm", "I found no such event")
	must(t, undo(t.Context()))
	d.say("schedule a meeting between 11 and 1 tomorrow", "Added to your calendar: Meeting at 11 AM tomorrow, until 1 PM.")
	d.undo()
	d.say("add dentist appointment to my calendar on Friday", "At what time, or all day?")
	d.say("at 3", "Added to your calendar: Dentist appointment at 3 PM on Friday.")
	d.say("move my dentist appointment to 7", "Moved: Dentist appointment is now at 7 PM on Friday.")
	d.say("move my dentist appointment to Monday", "Moved: Dentist appointment is now at 7 PM on Monday.")
	d.undo()
	d.say("cancel my dentist appointment", "Cancelled: Dentist appointment at 7 PM on Friday.")
	d.undo()
	d.say("put spring cleaning on my calendar for Sunday all day", "Added to your calendar: Spring cleaning all day on Sunday.")
	d.say("cancel my meeting on Sunday", "I found no such event")
	d.say("cancel my next appointment", "Cancelled: Dentist appointment")
	d.undo()
	d.say("what's on my calendar this week", "You have 2 events: Dentist appointment at 7 PM on Friday; Spring cleaning all day on Sunday.")

	send("PUT", "team.ics", ics("UID:team|SUMMARY:Team meeting|X-KEPT:yes|DTSTART;TZID=America/New_York:20270301T100000|DURATION:PT30M|RRULE:FREQ=WEEKLY;BYDAY=MO,TH"))
	d.say("cancel my meeting", "Which one: Team meeting at 10 AM tomorrow or Dentist")
	d.say("the one tomorrow", "Cancelled, this once: Team meeting at 10 AM tomorrow.")
	d.say("move my team meeting on Monday to Tuesday at 11", "Moved, this once: Team meeting is now at 11 AM on Tuesday.")
	d.say("what's on my calendar next week", "You have 2 events: Team meeting at 11 AM on Tuesday; Team meeting at 10 AM on Thursday, March 18.")
	d.say("cancel my team meeting on Tuesday", "Cancelled, this once")
	stale := d.last.Undo
	d.say("when is my next team meeting", "You have Team meeting at 10 AM on Thursday, March 18.")
	stored := send("GET", "team.ics", "")
	if !strings.Contains(stored, "X-KEPT:yes") {
		t.Errorf("a property was lost:\n%s", stored)
	}
	send("PUT", "team.ics", strings.Replace(stored, "X-KEPT:yes", "X-KEPT:edited", 1))
	if err := stale(t.Context()); problem.Sentence(err) != problem.Sentence(errChanged) {
		t.Errorf("undoing over another's edit gave %v", err)
	}

	shared := "UID:board|SUMMARY:Board meeting|DTSTART:20270320T150000Z|ORGANIZER:mailto:chair@example.org|ATTENDEE:mailto:owner@example.org"
	send("PUT", "board.ics", ics(shared))
	d = newDesk(t, Settings{CalDAV: address + "/owner/home/", User: "owner"})
	d.say("cancel the board meeting", "Shall I cancel the event board meeting, which has other attendees")
	send("PUT", "board.ics", ics(shared+"|LOCATION:Upstairs"))
	d.say("yes", "That event has just been changed")
	d.say("cancel the board meeting", "Shall I cancel")
	if d.say("yes", "Cancelled: Board meeting"); d.last.Undo != nil || d.last.Marks&tool.Untrusted == 0 {
		t.Errorf("a cancelled invitation gave %+v", d.last)
	}
	d.say("when is my board meeting", "I found no such event")
}

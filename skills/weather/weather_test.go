package weather

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jarvis/agent/tool"
	"jarvis/brain/grammar"
	"jarvis/internal/spoken"
	"jarvis/internal/store/storetest"
	"jarvis/internal/testbed"
	"jarvis/internal/tongue"
)

var (
	newYork, _ = time.LoadLocation("America/New_York")
	wednesday  = time.Date(2027, 3, 10, 8, 10, 0, 0, newYork)
)

// openMeteo has it rain on Thursday and Monday from 3 PM to 6 PM; between them the clocks change. Its last day is nulls.
func openMeteo(w http.ResponseWriter, r *http.Request) {
	reply, query := map[string]any{"generationtime_ms": 0.5}, r.URL.Query()
	defer func() { _ = json.NewEncoder(w).Encode(reply) }()
	if r.URL.Path == "/v1/search" {
		if query.Get("name") == "portland" {
			reply["results"] = []spot{{Name: "Portland", Region: "Oregon", CountryCode: "US", Latitude: 45}, {Name: "Portland", Region: "Maine", CountryCode: "US", Latitude: 43}}
		}
		return
	}
	if query.Get("timezone") != "auto" || query.Get("timeformat") != "unixtime" {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	hourly := map[string][]any{}
	for i := range 16 * 24 {
		at := time.Date(2027, 3, 10, 0, 0, 0, 0, newYork).Add(time.Duration(i) * time.Hour)
		values := map[string]any{"time": at.Unix(), "temperature_2m": float64(at.Hour())/2 - 0.3, "wind_speed_10m": 9.5, "precipitation_probability": 3, "weather_code": 2}
		if (at.Day() == 11 || at.Day() == 15) && 15 < at.Hour() && at.Hour() <= 18 {
			values["precipitation_probability"], values["weather_code"], values["wind_speed_10m"] = 80, 63, 40
		}
		for name, value := range values {
			if i >= 15*24-1 && name != "time" {
				value = nil
			}
			hourly[name] = append(hourly[name], value)
		}
	}
	reply["timezone"], reply["utc_offset_seconds"], reply["hourly"] = "America/New_York", -18000, hourly
	reply["current"] = map[string]any{"temperature_2m": -2.6, "weather_code": 45}
}

func TestWeather(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		openMeteo(w, r)
	}))
	defer server.Close()
	db := storetest.Open(t)
	now := func() time.Time { return wednesday }
	var w *Weather
	start := func() {
		w = New(db, now)
		w.Settings.Set(Settings{Server: server.URL, Geocoder: server.URL})
	}
	start()
	g, err := grammar.New([]tool.Skill{w.Skill()}, "en", "Jarvis")
	testbed.Must(t, err)
	italian, err := tongue.NewCatalogue("it", phrasings)
	testbed.Must(t, err)
	var last tool.Outcome
	say := func(text, want string) {
		t.Helper()
		match, ok := g.Exact(spoken.Words(text), grammar.Moment{Now: wednesday})
		if last.Expects != nil {
			match, ok = g.Complete(last.Call, last.Expects, spoken.Words(text), wednesday)
		}
		if !ok {
			t.Fatalf("%q wasn't understood", text)
		}
		outcomes, _ := tool.NewDispatcher([]tool.Skill{w.Skill()}, now, nil).Dispatch(t.Context(), tool.Caller{}, match.Calls...)
		if last = outcomes[0]; last.Reply != want {
			t.Errorf("%q gave\n%q, want\n%q", text, last.Reply, want)
		}
		for sentence := range strings.SplitAfterSeq(want, ". ") {
			if sentence = strings.TrimSpace(sentence); last.Err == nil && italian.Translate(sentence) == sentence {
				t.Errorf("%q has no Italian", sentence)
			}
		}
	}

	if say("what's the weather", askTown); w.Skill().IsSetUp(t.Context()) || w.HasTown(t.Context()) || requests.Load() > 0 {
		t.Errorf("with no town it made %d requests, or counted as set up", requests.Load())
	}
	say("Atlantis", "I can't find that place. "+askTown)
	say("I live in Portland, Maine", "I'll give the weather for Portland, Maine. Right now, it's 27 degrees and foggy. For the rest of today, expect 39 to 52 degrees. It should stay dry. "+credit)
	say("use Celsius", "I'll give the weather in Celsius.")
	say("what's the weather", "Right now, it's minus 3 degrees and foggy. For the rest of today, expect 4 to 11 degrees. It should stay dry.")

	start()
	requests.Store(0)
	say("will it rain tomorrow", "Tomorrow, it will be partly cloudy: 0 to 11 degrees, with wind of 40 kilometres an hour. Rain is likely from 3 PM.")
	say("will it rain tomorrow morning", "Tomorrow in the morning, it will be partly cloudy: 3 to 5 degrees. It should stay dry.")
	say("weather on Monday at 3 pm", "At 3 PM on Monday, it will be partly cloudy: 7 degrees. Rain is likely.")
	say("forecast for the week", "From today to Tuesday, it will be partly cloudy: 0 to 11 degrees. Rain is likely tomorrow and on Monday.")
	say("weather on March 25", "I have the forecast only from now to 15 days ahead; ask about a time in that.")
	say("use Fahrenheit", "I'll give the weather in Fahrenheit.")
	say("weather in Portland tonight", "Tonight in Portland, Maine, it will be partly cloudy: 31 to 52 degrees. It should stay dry.")
	for hour, want := range map[int]string{9: "", 14: "rain"} {
		if got, err := w.Foul(t.Context(), time.Date(2027, 3, 11, hour, 0, 0, 0, newYork)); got != want || err != nil {
			t.Errorf("at %d on Thursday it is %q, %v", hour, got, err)
		}
	}
	outlook, err := w.Outlook(t.Context(), "", "")
	if want := (OutlookDay{"2027-03-11", "rain", 31, 52, 80}); err != nil || len(outlook.Days) != outlookDays || outlook.Days[1] != want {
		t.Errorf("the outlook is %+v, %v; want %+v second", outlook, err, want)
	}
	if requests.Load() != 1 {
		t.Errorf("one town took %d requests", requests.Load())
	}
	say("weather in Portland Texas", "I can't find a place called portland texas; try a larger town nearby.")

	server.Close()
	start()
	say("what's the weather", "127.0.0.1 isn't answering; check the connection, or try again later.")
	if _, err := w.check(t.Context()); err == nil || !strings.Contains(err.Error(), "isn't answering") {
		t.Errorf("the check gave %v", err)
	}
}

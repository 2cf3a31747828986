// Package weather is the skill of the forecast, from Open-Meteo.
package weather

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"slices"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/fetch"
	"jarvis/internal/problem"
	"jarvis/internal/settings"
	"jarvis/internal/store"
)

const (
	credit = "Weather data by Open-Meteo.com."

	askTown = "Which town are you in?"

	celsius, fahrenheit = "celsius", "fahrenheit"

	chosen   store.Choice[preferences] = "weather"
	credited store.Choice[bool]        = "credited Open-Meteo"
)

//go:embed *.toml
var phrasings embed.FS

var errNoTown = problem.Wrap(tool.ErrNotSetUp, "The weather has no town yet; ask for the weather, and I'll ask you for it.")

// Settings are the [weather] section. What the owner tells JARVIS outweighs them.
type Settings struct {
	Town     string `toml:"town" doc:"Your town, until you tell JARVIS another."`
	Units    string `toml:"units" doc:"Empty means those of your town's country." enum:",celsius,fahrenheit"`
	Server   string `toml:"server" doc:"Open-Meteo's address, or your own copy's."`
	Geocoder string `toml:"geocoder" doc:"The address that finds towns."`
}

// Validate takes the units in any letter case.
func (s *Settings) Validate() error {
	if s.Units = strings.ToLower(s.Units); !areUnits(s.Units) {
		return errors.New(`weather.units must be "celsius" or "fahrenheit"`)
	}
	if !fetch.IsAddress(s.Server) || !fetch.IsAddress(s.Geocoder) {
		return errors.New("weather.server and weather.geocoder must be web addresses")
	}
	return nil
}

func areUnits(units string) bool { return units == "" || units == celsius || units == fahrenheit }

type preferences struct {
	Town  *spot  `json:"town"`
	Units string `json:"units"`
}

// Weather knows the owner's town, and asks Open-Meteo.
type Weather struct {
	Settings *settings.Section[Settings]

	db                *store.DB
	now               func() time.Time
	forecasts, places fetch.Client
}

// New contacts nothing.
func New(db *store.DB, now func() time.Time) *Weather {
	return &Weather{
		Settings: settings.Of(func() Settings {
			return Settings{Server: "https://api.open-meteo.com", Geocoder: "https://geocoding-api.open-meteo.com"}
		}),
		db: db, now: now,
		forecasts: fetch.Client{Limit: 1 << 20, Keep: 15 * time.Minute, Now: now}, places: fetch.Client{Limit: 1 << 20, Keep: 30 * 24 * time.Hour, Now: now},
	}
}

// Skill declares the tools.
func (w *Weather) Skill() tool.Skill {
	set := tool.New("weather_set", tool.Act, "Change the home town or the units of the weather.", w.set)
	set.OwnerOnly = true
	return tool.Skill{
		Name: "weather", Does: "give the weather",
		Tools:     []tool.Tool{tool.New("weather_get", tool.Read, "Tell the weather outside, now or as forecast: temperature, rain, snow, wind.", w.get), set},
		Phrasings: phrasings,
		Slots:     map[string]tool.Slot{"place": place, "town": town, "day": day, "hour": hour, "weekend": weekend, "next_week": nextWeek},
		Openings:  []string{askTown, "Right now,"},
		Settings:  w.Settings,
		Check:     w.check,
	}
}

// answers are what the owner may choose.
type answers struct {
	Home  string `json:"home,omitempty" jsonschema:"only as the answer to which town the user is in"`
	Units string `json:"units,omitempty" jsonschema:"celsius or fahrenheit, only if the user said"`
}

type args struct {
	Place string `json:"place,omitempty" jsonschema:"a town or region; by default, home"`
	Date  string `json:"date,omitempty" jsonschema:"the first day, as YYYY-MM-DD; by default, today"`
	Days  int    `json:"days,omitempty" jsonschema:"how many days, if more than one"`
	Time  string `json:"time,omitempty" jsonschema:"morning, afternoon, evening, night or HH:MM"`
	answers
}

func (w *Weather) get(ctx context.Context, a args) (tool.Result, error) {
	known, err := chosen.Get(ctx, w.db)
	if err != nil {
		return tool.Result{}, err
	}
	// Being a Read, it only fills in what is missing.
	var news answers
	if known.Town == nil && w.Settings.Get().Town == "" {
		if news.Home = a.Home; a.Place+a.Home == "" {
			return tool.Result{Reply: askTown, Expects: []string{"<town_answer>"}}, nil
		}
	}
	var opening string
	if news != (answers{}) {
		learnt, err := w.set(ctx, news)
		if errors.Is(err, errNoPlace) {
			return tool.Result{Reply: "I can't find that place. " + askTown, Expects: []string{"<town_answer>"}}, nil
		} else if err != nil {
			return tool.Result{}, err
		}
		opening = learnt.Reply + " "
	}
	where, err := w.where(ctx, a.Place)
	if err != nil {
		return tool.Result{}, err
	}
	f, err := w.forecast(ctx, where)
	if err != nil {
		return tool.Result{}, err
	}
	r := report{forecast: f, now: w.now().In(f.zone), imperial: w.isImperial(ctx, a.Units, where)}
	if a.Place != "" {
		r.in = " in " + where.String()
	}
	reply, err := r.tell(a)
	if done, _ := credited.Get(ctx, w.db); err == nil && !done {
		_ = credited.Set(ctx, w.db, true) // At worst it is said twice.
		reply += " " + credit
	}
	return tool.Result{Reply: opening + reply}, err
}

func (w *Weather) set(ctx context.Context, a answers) (tool.Result, error) {
	old, err := chosen.Get(ctx, w.db)
	if err != nil {
		return tool.Result{}, err
	}
	fresh := preferences{old.Town, cmp.Or(strings.ToLower(a.Units), old.Units)}
	if !areUnits(fresh.Units) || a == (answers{}) {
		return tool.Result{}, problem.New("Name a town, or say Celsius or Fahrenheit.")
	}
	reply := "I'll give the weather in " + map[string]string{celsius: "Celsius.", fahrenheit: "Fahrenheit."}[fresh.Units]
	if a.Home != "" {
		found, err := w.locate(ctx, a.Home)
		if err != nil {
			return tool.Result{}, err
		}
		fresh.Town, reply = &found, "I'll give the weather for "+found.String()+"."
	}
	return tool.Result{Reply: reply, Undo: func(ctx context.Context) error { return chosen.Set(ctx, w.db, old) }}, chosen.Set(ctx, w.db, fresh)
}

// usingFahrenheit are the countries and territories whose forecasts do.
var usingFahrenheit = strings.Fields("US AS GU MP PR VI BS BZ KY FM MH PW")

// isImperial goes by the units asked for, or the owner's, or those of the home town, or else those of the place.
func (w *Weather) isImperial(ctx context.Context, asked string, place spot) bool {
	known, _ := chosen.Get(ctx, w.db) // The place was just found through it.
	if units := cmp.Or(asked, known.Units, w.Settings.Get().Units); units != "" {
		return strings.EqualFold(units, fahrenheit)
	}
	if home, err := w.where(ctx, ""); err == nil {
		place = home
	}
	return slices.Contains(usingFahrenheit, place.CountryCode)
}

// where finds a place, or by default the owner's town.
func (w *Weather) where(ctx context.Context, name string) (spot, error) {
	known, err := chosen.Get(ctx, w.db)
	switch {
	case err != nil:
		return spot{}, err
	case known.Town != nil && (name == "" || strings.EqualFold(name, known.Town.Name)):
		return *known.Town, nil
	case name+w.Settings.Get().Town == "":
		return spot{}, errNoTown
	}
	return w.locate(ctx, cmp.Or(name, w.Settings.Get().Town))
}

func (w *Weather) atHome(ctx context.Context) (spot, forecast, error) {
	home, err := w.where(ctx, "")
	if err != nil {
		return home, forecast{}, err
	}
	f, err := w.forecast(ctx, home)
	return home, f, err
}

func (w *Weather) check(ctx context.Context) (string, error) {
	home, _, err := w.atHome(ctx)
	return home.String() + ". " + credit, err
}

// HasTown contacts nothing.
func (w *Weather) HasTown(ctx context.Context) bool {
	known, _ := chosen.Get(ctx, w.db) // A database that fails has no town to give.
	return known.Town != nil || w.Settings.Get().Town != ""
}

// Foul returns "rain", "snow" or the like if that is likely at home within two hours of a time, and otherwise "".
func (w *Weather) Foul(ctx context.Context, at time.Time) (string, error) {
	_, f, err := w.atHome(ctx)
	if wet := f.between(at.Add(-2*time.Hour), at.Add(2*time.Hour)).wet(likely); len(wet) > 0 {
		return wet.falling(), nil
	}
	return "", err
}

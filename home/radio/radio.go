// Package radio is the driver that plays internet radio on this computer, through mpv.
package radio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"jarvis/home"
	"jarvis/internal/fetch"
	"jarvis/internal/problem"
	"jarvis/internal/process"
	"jarvis/internal/settings"
	"jarvis/internal/store"
)

const (
	// maxTries is how many stations of one name are tried, since the directory lists dead ones.
	maxTries = 3

	lastStation store.Choice[station] = "last station"
)

var errOff = problem.Wrap(errGone, "The radio isn't on.")

// Settings are the [radio] section.
type Settings struct {
	Stations  map[string]string `toml:"stations" doc:"Your own stations: a name, and the address of its stream."`
	Country   string            `toml:"country" doc:"Two letters, such as FI. Its stations come first where names repeat."`
	Directory string            `toml:"directory" doc:"A radio-browser server. Leave it empty to have one found."`
	Player    string            `toml:"player" doc:"The mpv program, by its name or its path."`
}

// Validate admits only web addresses, since mpv would open files and devices too.
func (s *Settings) Validate() error {
	for name, address := range s.Stations {
		if !fetch.IsAddress(address) {
			return fmt.Errorf("the station %s needs an address that starts with http:// or https://", name)
		}
	}
	if s.Directory != "" && !fetch.IsAddress(s.Directory) {
		return errors.New("radio.directory must be a web address")
	}
	return nil
}

// A Radio runs mpv only while it plays, and must be closed.
type Radio struct {
	Settings *settings.Section[Settings]

	db      *store.DB
	web     fetch.Client
	started atomic.Bool

	mu      sync.Mutex
	player  *mpv
	station string
	volume  int
}

// New contacts nothing.
func New(db *store.DB, now func() time.Time) *Radio {
	return &Radio{
		Settings: settings.Of(func() Settings { return Settings{Player: "mpv"} }),
		db:       db, web: fetch.Client{Limit: 2 << 20, Keep: time.Hour, Now: now}, volume: 100,
	}
}

// Start says that JARVIS runs for good. One that serves a single command would end mpv at once.
func (r *Radio) Start(context.Context) error {
	r.started.Store(true)
	return nil
}

// IsOn answers from memory.
func (r *Radio) IsOn() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.player != nil && !r.player.isGone()
}

// Device is the radio as one of the home's.
func (r *Radio) Device() home.Device {
	return home.Device{ID: "radio", Name: "Radio", Kind: home.Player, Slow: true, Driver: r}
}

// Check gives the path of mpv.
func (r *Radio) Check(context.Context) (string, error) {
	path, err := process.Find(r.Settings.Get().Player)
	if err != nil {
		return "", problem.Wrap(err, "The radio plays through the program mpv; install that.")
	}
	return path, nil
}

// Tune leaves what was playing on, unless the new station opens.
func (r *Radio) Tune(ctx context.Context, wanted string) (string, error) {
	if !r.started.Load() {
		return "", problem.New("The radio plays only while JARVIS runs; start it with: jarvis")
	}
	program, err := r.Check(ctx)
	if err != nil {
		return "", err
	}
	stations, err := r.choose(ctx, wanted)
	if err != nil {
		return "", err
	}
	r.mu.Lock()
	volume := r.volume
	r.mu.Unlock()
	stations = stations[:min(len(stations), maxTries)]
	for i, s := range stations {
		var player *mpv
		turn, cancel := share(ctx, len(stations)-i)
		player, err = play(turn, program, s.Address, volume)
		if cancel(); err == nil {
			r.replace(player, s.Name)
			return s.Name, lastStation.Set(ctx, r.db, s)
		}
	}
	return "", problem.Wrap(err, "%s won't play; check the speaker and the connection, or try another station.", stations[0].Name)
}

// share leaves time for the other stations, if this one hangs.
func share(ctx context.Context, stations int) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok && stations > 1 {
		return context.WithTimeout(ctx, time.Until(deadline)/2)
	}
	return context.WithCancel(ctx)
}

func (r *Radio) choose(ctx context.Context, wanted string) ([]station, error) {
	if wanted == "" {
		last, err := lastStation.Get(ctx, r.db)
		if err == nil && last.Address == "" {
			err = home.ErrNoStation
		}
		return []station{last}, err
	}
	found, err := r.find(ctx, wanted)
	if err == nil && len(found) == 0 {
		err = problem.New("I can't find a station called %s; try another name, or a kind of music.", wanted)
	}
	return found, err
}

func (r *Radio) replace(player *mpv, station string) {
	r.mu.Lock()
	old := r.player
	r.player, r.station = player, station
	r.mu.Unlock()
	if old != nil {
		old.close()
	}
}

// Close stops it.
func (r *Radio) Close() { r.replace(nil, "") }

// do gives errGone if nothing plays.
func (r *Radio) do(ctx context.Context, result any, command ...any) error {
	r.mu.Lock()
	player := r.player
	r.mu.Unlock()
	if player == nil {
		return errGone
	}
	return player.do(ctx, result, command...)
}

func (r *Radio) set(ctx context.Context, property string, value any) error {
	err := r.do(ctx, nil, "set_property", property, value)
	if errors.Is(err, errGone) {
		return errOff
	}
	return err
}

// State names the song if the station sends it.
func (r *Radio) State(ctx context.Context) (home.State, error) {
	var paused, muted bool
	var volume float64
	var song string
	err := errors.Join(r.do(ctx, &paused, "get_property", "pause"), r.do(ctx, &muted, "get_property", "mute"), r.do(ctx, &volume, "get_property", "volume"))
	if errors.Is(err, errGone) {
		return home.State{}, nil
	}
	if r.do(ctx, &song, "get_property", "metadata/by-key/icy-title") == nil && song != "" {
		song += " on "
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return home.State{On: true, Playing: !paused, Muted: muted, Volume: int(math.Round(volume)), Title: song + r.station}, err
}

// SetPower comes on at the last station.
func (r *Radio) SetPower(ctx context.Context, on bool) error {
	if on {
		return r.Press(ctx, home.Resume)
	}
	r.Close()
	return nil
}

// Press has only the buttons that make sense of a live stream.
func (r *Radio) Press(ctx context.Context, button home.Button) (err error) {
	switch button {
	case home.Stop:
		if !r.IsOn() {
			return errOff
		}
		r.Close()
	case home.Pause:
		err = r.set(ctx, "pause", true)
	case home.Resume:
		if err = r.set(ctx, "pause", false); errors.Is(err, errGone) {
			_, err = r.Tune(ctx, "")
		}
	default:
		err = home.ErrUnable
	}
	return err
}

// SetVolume is a share of the computer's, and holds for later stations.
func (r *Radio) SetVolume(ctx context.Context, percent int) error {
	err := r.set(ctx, "volume", percent)
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.volume = cmp.Or(percent, r.volume)
	}
	return err
}

// SetMuted silences only the radio.
func (r *Radio) SetMuted(ctx context.Context, muted bool) error { return r.set(ctx, "mute", muted) }

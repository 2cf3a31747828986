package home

import (
	"context"
	"errors"
	"fmt"

	"jarvis/internal/problem"
)

// A Driver stands for one device, and implements any of the abilities below. Each method returns
// when its context ends, and returns nil only once the device has said that it did the thing.
type Driver interface {
	// State is read before each command, so it answers from memory wherever the protocol allows.
	// It fails if the device is out of reach, unless that only means that it is off.
	State(ctx context.Context) (State, error)
}

// ErrUnable is returned, with nothing sent, for an ability that this one device lacks: colour on a white bulb.
// Such a device is left out of a group without a word.
var ErrUnable = errors.New("the device lacks the ability")

// ErrNoStation is a Tuner's error if none is named and it has played none.
var ErrNoStation = problem.New("Name a station or a kind of music the first time.")

// A VolumeLimit is the cause of an Amplifier's refusal to go above it.
type VolumeLimit int

func (l VolumeLimit) Error() string { return fmt.Sprint("over the limit of ", int(l)) }

// A State holds the fields that go with a device's abilities. Levels run from 0 to 100.
type State struct {
	On, Locked, Muted, Playing          bool
	Brightness, Position, Speed, Volume int
	Color                               Color
	// Idle marks a player that is on, and known to have nothing playing or paused.
	Idle bool
	// Temperature is the measured one, and Setpoint the wanted one, in the device's own unit.
	Temperature *float64
	Setpoint    float64
	// Reading is a sensor's or a person's state, in words that follow "is": "42%", "at home".
	Reading string
	// Title and Artist are what is playing or paused, as far as the device tells.
	Title, Artist string
	// Selected is the present option of each of a Selector's menus.
	Selected map[Menu]string
}

// The abilities.
type (
	// A Switcher turns on and off. On runs a scene or starts a robot, and off docks it.
	Switcher interface {
		SetPower(ctx context.Context, on bool) error
	}
	// A Dimmer comes on at any brightness above 0, and goes off at 0.
	Dimmer interface {
		SetBrightness(ctx context.Context, percent int) error
	}
	// A Tinter comes on in a colour.
	Tinter interface {
		SetColor(ctx context.Context, color Color) error
	}
	// An Opener is closed at 0 and wide open at 100.
	Opener interface {
		SetPosition(ctx context.Context, percent int) error
	}
	// A Locker locks and unlocks.
	Locker interface {
		SetLocked(ctx context.Context, locked bool) error
	}
	// A Blower comes on at any speed above 0, and goes off at 0.
	Blower interface {
		SetSpeed(ctx context.Context, percent int) error
	}
	// A Regulator holds a temperature, and refuses one outside its range.
	Regulator interface {
		SetTemperature(ctx context.Context, degrees float64) error
	}
	// A Cleaner cleans the rooms with the names.
	Cleaner interface {
		Switcher
		Clean(ctx context.Context, rooms []string) error
	}
	// An Amplifier has a volume.
	Amplifier interface {
		SetVolume(ctx context.Context, percent int) error
		SetMuted(ctx context.Context, muted bool) error
	}
	// A Transport has a player's buttons.
	Transport interface {
		Press(ctx context.Context, button Button) error
	}
	// A Jukebox finds and plays an item, and returns its title.
	Jukebox interface {
		Play(ctx context.Context, item Item) (title string, err error)
	}
	// A Tuner plays a radio station, or the last one if none is named, and returns its name.
	Tuner interface {
		Tune(ctx context.Context, station string) (name string, err error)
	}
	// A Selector has inputs, apps or other menus.
	Selector interface {
		// Options gives a menu's names from memory, at once, since routing reads them. A menu that it lacks has none.
		Options(menu Menu) []string
		// Select is given one of the Options, exactly.
		Select(ctx context.Context, menu Menu, option string) error
	}
	// A Keypad has a remote control's keys.
	Keypad interface {
		Key(ctx context.Context, key Key) error
	}
	// A Library lists titles, best first. It and a Jukebox have 15 seconds, where others have 3.
	Library interface {
		Browse(ctx context.Context, shelf Shelf, item Item) (titles []string, err error)
	}
	// A Continuer plays on from where the owner left the item or, with no Query, the last thing watched.
	Continuer interface {
		Continue(ctx context.Context, item Item) (title string, err error)
	}
)

// A Menu is a list of a Selector's, of which one option holds at a time.
type Menu string

// The menus.
const (
	Inputs     Menu = "input"
	SoundModes Menu = "sound_mode"
	Presets    Menu = "preset"
	Apps       Menu = "app"
	Outputs    Menu = "output" // Where the sound comes out.
)

// A Preset is the owner's name for several settings of one player. What is left out stays as it is.
type Preset struct {
	Input     string `toml:"input,omitempty" json:"input,omitempty"`
	SoundMode string `toml:"sound_mode,omitempty" json:"sound_mode,omitempty"`
	Output    string `toml:"output,omitempty" json:"output,omitempty"`
	Volume    *int   `toml:"volume,omitempty" json:"volume,omitempty"`
}

// A Key is one of a Keypad's.
type Key string

// The keys.
const (
	KeyUp    Key = "up"
	KeyDown  Key = "down"
	KeyLeft  Key = "left"
	KeyRight Key = "right"
	KeyOK    Key = "ok"
	KeyBack  Key = "back"
	KeyHome  Key = "home"
	KeyMenu  Key = "menu"
)

// A Shelf is a part of a Library. An Item's Kind narrows any of them.
type Shelf string

// The shelves.
const (
	Matching   Shelf = "search" // What matches the Item's Query or, with none, all of its Kind.
	Unfinished Shelf = "unfinished"
	Recent     Shelf = "recent"
)

// A Button is one of a Transport's.
type Button string

// The buttons. A Transport that lacks one returns ErrUnable.
const (
	Pause      Button = "pause"
	Resume     Button = "resume"
	Stop       Button = "stop"
	Next       Button = "next"
	Previous   Button = "previous"
	Restart    Button = "restart"
	Forward    Button = "forward"
	Rewind     Button = "rewind"
	Eject      Button = "eject"
	ShuffleOn  Button = "shuffle_on"
	ShuffleOff Button = "shuffle_off"
	RepeatOn   Button = "repeat_on"
	RepeatOff  Button = "repeat_off"
)

// An Item is something to play, in the owner's words. With no Query, any music will do.
type Item struct {
	Query   string `json:"query,omitempty" jsonschema:"the title, artist or genre; leave out for any music"`
	Kind    string `json:"kind,omitempty" jsonschema:"track, album, artist, playlist, podcast, audiobook, movie, video, tv_show or episode, if the user said"`
	Service string `json:"service,omitempty" jsonschema:"such as spotify or plex, if the user said"`
}

// Package voice is the spoken loop: it finds the owner's requests in the microphone's sound,
// hands them over as text, and speaks the answers.
//
// The loop keeps time by counting frames of sound, so a recording takes the same course through it
// as a live microphone does.
package voice

import (
	"context"
	"errors"
	"regexp"
	"time"

	"jarvis/internal/spoken"
	"jarvis/voice/audio"
	"jarvis/voice/hearing"
	"jarvis/voice/vad"
)

// frameTime is the loop's tick. All of its lengths are in frames unless their type says otherwise.
const frameTime = vad.Frame * time.Second / audio.HearingRate

// playedFrame is how many samples the speaker plays in a frame.
const playedFrame = vad.Frame * audio.SpeakingRate / audio.HearingRate

func frames(d time.Duration) int { return int((d + frameTime - 1) / frameTime) }

// A Mode says which speech is meant for JARVIS. The hotkey works in all of them.
type Mode string

// The modes.
const (
	Wake   Mode = "wake"   // What is said with the wake word, and follow-ups.
	Always Mode = "always" // Also any command or request.
	Push   Mode = "push"   // Only what is said with the hotkey.
	// Open takes every word, for a recording that holds nothing but requests.
	Open Mode = "open"
)

// Settings are the [listening] section of config.toml.
type Settings struct {
	Mode            Mode    `toml:"mode" doc:"wake needs the wake word; always also takes any command or question; push takes only the hotkey." enum:"wake,always,push"`
	WakeWord        string  `toml:"wake_word" doc:"One or two words. A rare word wakes falsely less often."`
	Hotkey          string  `toml:"hotkey" doc:"Held while you speak. Empty means none."`
	Microphone      string  `toml:"microphone" doc:"Part of its name. Otherwise, and while that is unplugged, the system's default."`
	Pause           float64 `toml:"pause" doc:"Seconds of silence that end any turn: 0.3 to 5."`
	FollowUp        float64 `toml:"follow_up" doc:"Seconds after a reply that need no wake word: 0 to 30."`
	LowerOtherSound bool    `toml:"lower_other_sound" doc:"Turns other programs down while JARVIS listens."`
}

// Defaults are the settings that config.toml changes.
func Defaults() Settings {
	return Settings{Mode: Wake, WakeWord: "Jarvis", Hotkey: "Ctrl+Alt+J", Pause: 1.2, FollowUp: 5, LowerOtherSound: true}
}

var wakeWord = regexp.MustCompile(`^\pL{3,}( \pL+)?$`) // Counting each word's letters here would take 2 MB.

const longestWakeWord = 40

// Validate checks the settings.
func (s *Settings) Validate() error {
	switch {
	case s.Mode != Wake && s.Mode != Always && s.Mode != Push:
		return errors.New(`listening.mode must be "wake", "always" or "push"`)
	case !wakeWord.MatchString(s.WakeWord) || len([]rune(s.WakeWord)) > longestWakeWord:
		return errors.New("listening.wake_word must be one or two words of letters only, from 3 to 40 characters in all")
	case !(s.Pause >= 0.3 && s.Pause <= 5):
		return errors.New("listening.pause must be from 0.3 to 5 seconds")
	case !(s.FollowUp >= 0 && s.FollowUp <= 30):
		return errors.New("listening.follow_up must be from 0 to 30 seconds")
	}
	return nil
}

// A State is what the loop is doing.
type State string

// The states.
const (
	Asleep    State = "asleep"
	Listening State = "listening"
	Thinking  State = "thinking"
	Speaking  State = "speaking"
)

// A Request is the owner's words.
type Request struct {
	Text string
	// Amends says that the last request was ended too early, and that this is all of it.
	Amends bool
	// ByKey says that a hand was on the hotkey.
	ByKey bool
}

// Timing is when a request passed each stage, from the start of the loop's sound.
type Timing struct {
	SpeechEnded time.Duration // As the loop detected it.
	Hearing     time.Duration // The transcription that was used began.
	Heard       time.Duration
	Ended       time.Duration // The turn was handed over.
	Answered    time.Duration // The first piece of the reply was ready to be said.
	Audible     time.Duration // Its first audible sample was played.
}

// A Detector gives the probability that each frame of a stream holds speech.
type Detector interface {
	Speech(frame []float32) (float32, error)
}

// Parts are what a Loop works with.
type Parts struct {
	Settings
	Language   string
	Detector   Detector
	Transcribe func(context.Context, hearing.Request) (hearing.Transcript, error)
	Speak      func(ctx context.Context, text string) ([]float32, error)
	// Openings are the first words of common replies, which are said as a piece of their own.
	Openings func() []string
	// NoEcho says that the microphone can't hear the speaker.
	NoEcho bool
	// Locked, if set, says whether the desktop is, and so may speak nothing private.
	Locked func() bool

	// Answer hands say the reply as it comes. It is never called twice at once.
	Answer func(ctx context.Context, request Request, say func(string))
	// Read says whether a text is already a whole request. It must be quick.
	Read func(text string, amends bool) spoken.Reading
	// Foresee says how a text may go on and become a direct command. It must be quick too.
	Foresee func(text string, amends bool) spoken.Outlook
	// Links says whether a word may tie more to a command, as "in" or a number does.
	Links func(word string) bool

	Observer
}

// An Observer watches a Loop. Its functions are optional. They run inside the loop, and must neither wait nor call it.
type Observer struct {
	OnState func(State)
	// OnSound sees each frame while listening or speaking: the microphone's or the speaker's, with its rate.
	OnSound func(state State, samples []float32, rate int)
	OnWake  func()
	// OnReply sees the timing of the latest request, once its reply is heard.
	OnReply func(Timing)
	OnError func(error)
}

func (o *Observer) fillIn() {
	if o.OnState == nil {
		o.OnState = func(State) {}
	}
	if o.OnSound == nil {
		o.OnSound = func(State, []float32, int) {}
	}
	if o.OnWake == nil {
		o.OnWake = func() {}
	}
	if o.OnReply == nil {
		o.OnReply = func(Timing) {}
	}
	if o.OnError == nil {
		o.OnError = func(error) {}
	}
}

package app

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"jarvis/agent/tool"
	"jarvis/face"
	"jarvis/internal/download"
	"jarvis/internal/problem"
	"jarvis/internal/schedule"
	"jarvis/internal/screenlock"
	"jarvis/internal/settings"
	"jarvis/internal/store"
	"jarvis/memory"
	"jarvis/skills/proactive"
	"jarvis/voice"
	"jarvis/voice/duck"
	"jarvis/voice/hearing"
	"jarvis/voice/models"
)

const (
	// retryAfter is the wait before a model that failed to load is tried again. A wrong file would only come again.
	retryAfter = 20 * time.Second
	// voiceWait is how long a reply waits for the voice, which may be downloading.
	voiceWait                     = 15 * time.Second
	muteChoice store.Choice[bool] = "muted"
)

var errNotLive = problem.New("JARVIS isn't running, so it isn't listening; start it with: jarvis")

// Live is what runs only while JARVIS runs for good: the microphone, the speaker and the scheduler.
type Live struct {
	app       *App
	scheduler *schedule.Scheduler
	loop      atomic.Pointer[voice.Loop]
	devices   voice.Devices
	replies   stopwatch
	// soundedAt is when it last spoke or rang, in Unix milliseconds.
	soundedAt atomic.Int64
	unasked   *settings.Section[proactive.Settings]

	mu           sync.Mutex
	muted, hears bool
	// withheld are the notices that wait for the guest profile to end.
	withheld []tool.Notice
}

type databaseCheck struct{}

// checkDatabaseAfter goes on daily, since a running JARVIS reads from its cache and would meet damage only at its next start.
func (l *Live) checkDatabaseAfter(wait time.Duration) {
	l.scheduler.At(databaseCheck{}, l.app.now().Add(wait), func(ctx context.Context) {
		if _, err := l.app.db.Check(ctx); ctx.Err() == nil {
			l.app.Board.report("database", err)
			l.checkDatabaseAfter(24 * time.Hour)
		}
	})
}

// Start returns at once, and JARVIS listens as soon as it can. mode, if set, overrides the
// settings, and played, if set, sees all that is played. Close stops it.
func (l *Live) Start(mode voice.Mode, played func([]float32)) error {
	a := l.app
	muted, err := muteChoice.Get(a.ctx, a.db)
	if err != nil {
		return err
	}
	parts := a.voiceParts(&session{brain: a.Brain, onTurn: func(memory.Turn) {}})
	ducker := duck.New()
	parts.Transcribe, parts.Speak, parts.Observer = l.transcribe, l.speak, l.observer(ducker)
	parts.Locked = func() bool { return a.Board.guestSeated() || screenlock.Locked() }
	loop := voice.New(parts)
	l.loop.Store(loop)
	l.setListening(func() { l.muted = muted })
	l.tune(loop, mode)
	l.connectDevices(played)

	a.tasks.Go(func() {
		l.devices.Run(a.ctx, loop)
		loop.Close()
		ducker.Close()
	})
	a.tasks.Go(func() { l.followSettings(loop, mode) })
	a.tasks.Go(a.Settings.watch)
	a.tasks.Go(func() { l.scheduler.Run(a.ctx) })
	l.checkDatabaseAfter(time.Minute)
	a.tasks.Go(a.followVault)
	a.tasks.Go(a.showHome)
	for _, skill := range a.Brain.Dispatcher.Declared() {
		a.keepSkill(skill)
	}
	return nil
}

func (l *Live) tune(loop *voice.Loop, mode voice.Mode) {
	listening := l.app.Config.Listening.Get()
	listening.Mode = cmp.Or(mode, listening.Mode)
	loop.Retune(listening, l.app.Config.language())
	l.app.Board.update(func(f *facts) {
		if f.wakeWord = listening.WakeWord; listening.Mode == voice.Push {
			f.wakeWord = ""
		}
	})
}

// followSettings keeps the loop tuned, and the models that the settings want loaded.
func (l *Live) followSettings(loop *voice.Loop, mode voice.Mode) {
	a, c := l.app, &l.app.Config
	type wanted struct {
		language  language
		listening voice.Settings
		hearing   models.Hearing
		speaking  speaking
	}
	read := func() wanted { return wanted{c.Language.Get(), c.Listening.Get(), c.Hearing.Get(), c.Speaking.Get()} }
	settings.Follow(a.ctx, read, func(ctx context.Context, _ wanted) {
		l.tune(loop, mode)
		a.Board.report(partHearingServer, nil) // They may have been another server's.
		a.Board.report(partVoiceServer, nil)
		_ = a.Settings.relearn() // The openings need it. The watcher reports a fault.
		l.loadModels(ctx, loop)
		if err := a.Brain.Warm(ctx); ctx.Err() == nil {
			a.Board.report(partTools, err)
		}
	}, c.Language, c.Listening, c.Hearing, c.Speaking)
}

func (l *Live) connectDevices(played func([]float32)) {
	board := l.app.Board
	l.devices.Choice, l.devices.OnPlayed = l.app.Config.devices, played
	l.devices.OnSpeaker = func(err error) { board.report(partSpeaker, err) }
	l.devices.OnMicrophone = func(open bool, err error) {
		board.report(partMicrophone, err)
		board.update(func(f *facts) { f.microphone = open })
	}
}

func (l *Live) observer(ducker *duck.Ducker) voice.Observer {
	board := l.app.Board
	return voice.Observer{
		OnState: func(state voice.State) {
			board.update(func(f *facts) { f.loop = state })
			board.Publish(Event{Mouth: &face.Mouth{}})
			ducker.Set(state != voice.Asleep && l.app.Config.Listening.Get().LowerOtherSound)
		},
		OnSound: func(state voice.State, samples []float32, rate int) {
			if state == voice.Speaking {
				l.soundedAt.Store(l.app.now().UnixMilli())
				board.Publish(Event{Mouth: new(face.MouthOf(samples, rate))})
				return
			}
			board.Publish(Event{Level: levelOf(samples)})
		},
		OnReply: func(t voice.Timing) { l.replies.note("spoken", t.Audible-t.SpeechEnded) },
	}
}

// loadModels opens the microphone as soon as hearing is there, and only then turns to the voice.
func (l *Live) loadModels(ctx context.Context, loop *voice.Loop) {
	a := l.app
	idle := func() {
		for loop.Busy() && ctx.Err() == nil {
			time.Sleep(100 * time.Millisecond)
		}
	}
	for {
		deaf := a.engines.loadHearing(ctx)
		if ctx.Err() != nil {
			return
		}
		a.Board.report(partHearing, deaf)
		l.setListening(func() { l.hears = deaf == nil })
		dumb := a.engines.speaker.local.warm(ctx, idle)
		if ctx.Err() != nil {
			return
		}
		a.Board.report(partVoice, dumb)
		failure := errors.Join(deaf, dumb)
		a.Board.update(func(f *facts) { f.voiceReady = failure == nil })
		if failure == nil || errors.Is(failure, download.ErrChecksum) || !schedule.Sleep(ctx, retryAfter) {
			return
		}
	}
}

// changeVoice prepares a new persona's voice.
func (l *Live) changeVoice() {
	l.withLoop(func(loop *voice.Loop) { l.app.tasks.Go(func() { l.loadModels(l.app.ctx, loop) }) })
}

func (l *Live) transcribe(ctx context.Context, request hearing.Request) (hearing.Transcript, error) {
	transcript, err := l.app.hear(ctx, request)
	if ctx.Err() == nil {
		l.app.Board.report(partHearing, err)
	}
	return transcript, err
}

var errVoiceComing = problem.New("My voice isn't ready yet, so my replies are only written for now.")

func (l *Live) speak(ctx context.Context, text string) ([]float32, error) {
	patient, cancel := context.WithTimeoutCause(ctx, voiceWait, errVoiceComing)
	defer cancel()
	samples, err := l.app.speak(patient, text)
	if ctx.Err() == nil {
		l.app.Board.report(partVoice, err)
	}
	return samples, err
}

func (l *Live) setListening(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	l.devices.Listen(l.hears && !l.muted)
	l.app.Board.update(func(f *facts) { f.muted = l.muted })
}

// Mute closes the microphone or opens it again, now and after a restart.
func (l *Live) Mute(ctx context.Context, muted bool) error {
	l.setListening(func() { l.muted = muted })
	return muteChoice.Set(ctx, l.app.db, muted)
}

func (l *Live) withLoop(do func(*voice.Loop)) {
	if loop := l.loop.Load(); loop != nil {
		do(loop)
	}
}

// Key is the talk key going down or up.
func (l *Live) Key(down bool) {
	if down {
		l.withLoop((*voice.Loop).Press)
	} else {
		l.withLoop((*voice.Loop).Release)
	}
}

// Hush cuts off the reply and silences what rings.
func (l *Live) Hush() { l.withLoop((*voice.Loop).Hush) }

func (l *Live) dictate(write voice.Scribe) error {
	if loop := l.loop.Load(); loop != nil {
		return loop.Dictate(l.whileOwnerSeated(write))
	}
	return errNotLive
}

// reply runs write, aloud if that is wanted and possible. Either the caller or the owner may cut it off.
func (l *Live) reply(ctx context.Context, aloud bool, write func(context.Context, func(string))) {
	loop := l.loop.Load()
	if loop == nil || !aloud {
		write(ctx, func(string) {})
		return
	}
	loop.Say(func(spoken context.Context, say func(string)) {
		spoken, cancel := context.WithCancel(spoken)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		write(spoken, say)
	})
}

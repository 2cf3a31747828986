package voice

import (
	"context"
	"slices"
	"sync"
	"time"

	"jarvis/internal/problem"
	"jarvis/internal/schedule"
	"jarvis/voice/audio"
	"jarvis/voice/device"
	"jarvis/voice/vad"
)

const (
	// recheck is how often a missing device is looked for, and a running one checked.
	recheck = time.Second
	// zerosWarning is how long a microphone may give nothing but zeros.
	zerosWarning = 10 * time.Second
)

var errOnlyZeros = problem.New("The microphone gives only silence; check that it isn't muted, and that the right one is chosen.")

// A Choice names devices by parts of their names. The system's defaults stand in for those that are missing.
type Choice struct {
	Microphone, Speaker, SecondSpeaker string
	// Centre plays through the centre channel of 5.1.
	Centre bool
}

// OpenSpeaker has fill write what is played.
func (c Choice) OpenSpeaker(fill func([]float32)) (*device.Device, error) {
	return device.Speaker([]string{c.Speaker, c.SecondSpeaker}, c.Centre, fill)
}

// Devices connects a Loop to a microphone and a speaker, either of which may come and go.
type Devices struct {
	// Choice is asked again each second.
	Choice func() Choice
	// OnMicrophone may see an error though the device is open, if it is useless.
	OnMicrophone func(open bool, err error)
	OnSpeaker    func(error)
	// OnPlayed, if set, sees all that is played.
	OnPlayed func([]float32)

	once   sync.Once
	wanted chan bool

	mu      sync.Mutex
	heard   []float32
	played  []float32
	sounded bool // The microphone has given more than zeros.
	hearing bool
	playing bool
	steps   chan [2][]float32
}

func (d *Devices) init() {
	d.once.Do(func() {
		d.wanted = make(chan bool, 1)
		d.steps = make(chan [2][]float32, frames(5*time.Second))
	})
}

// Listen opens or closes the microphone, which starts closed. One caller at a time.
func (d *Devices) Listen(open bool) {
	d.init()
	select {
	case <-d.wanted:
	default:
	}
	d.wanted <- open
}

// Run drives the loop until ctx ends.
func (d *Devices) Run(ctx context.Context, l *Loop) {
	d.init()
	var keepers sync.WaitGroup
	defer keepers.Wait()
	keepers.Go(func() { d.keepMicrophone(ctx, l) })
	keepers.Go(func() { d.keepSpeaker(ctx, l) })

	// The loop's time goes on without the devices, so that a typed request still gets its answer.
	standIn := time.NewTicker(frameTime)
	defer standIn.Stop()
	for whole := false; ; {
		select {
		case <-ctx.Done():
			return
		case step := <-d.steps:
			if d.locked(func() { whole = d.hearing && d.playing }); whole {
				standIn.Reset(3 * frameTime)
			}
			l.step(step[0], step[1])
			if d.OnPlayed != nil {
				d.OnPlayed(step[1])
			}
		case <-standIn.C:
			standIn.Reset(frameTime)
			d.standIn(l)
		}
	}
}

func (d *Devices) standIn(l *Loop) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.playing {
		l.player.fill(make([]float32, playedFrame))
	}
	if !d.hearing {
		d.send(nil)
	}
}

// send pairs a frame with what was played meanwhile. The echo canceller needs the two to stay in step.
func (d *Devices) send(heard []float32) {
	const slack = 4 * playedFrame
	if len(d.played) > slack {
		d.played = slices.Delete(d.played, 0, len(d.played)-playedFrame)
	}
	played := make([]float32, playedFrame)
	d.played = slices.Delete(d.played, 0, copy(played, d.played))
	select {
	case d.steps <- [2][]float32{heard, played}:
	default: // The machine is so busy that the sound would be stale.
	}
}

func (d *Devices) hear(samples []float32) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.hearing {
		d.hearing, d.heard, d.played = true, nil, nil
	}
	d.sounded = d.sounded || audio.Peak(samples) > 0
	for d.heard = append(d.heard, samples...); len(d.heard) >= vad.Frame; d.heard = slices.Delete(d.heard, 0, vad.Frame) {
		d.send(slices.Clone(d.heard[:vad.Frame]))
	}
}

func (d *Devices) locked(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
}

func (d *Devices) keepMicrophone(ctx context.Context, l *Loop) {
	var microphone *device.Device
	var opened time.Time
	var chosen string
	shut := func() {
		if microphone != nil {
			microphone.Close()
		}
		microphone = nil
		d.locked(func() { d.hearing, d.sounded = false, false })
	}
	defer shut()
	for wanted := false; ; {
		select {
		case <-ctx.Done():
			return
		case wanted = <-d.wanted:
		case <-time.After(recheck):
		}
		rechosen := d.Choice().Microphone != chosen
		if microphone != nil && (!wanted || rechosen || microphone.Gone() || microphone.Outranked()) {
			shut()
			l.change(func() { l.loseMicrophone(wanted && !rechosen) })
		}
		var err error
		if microphone == nil && wanted {
			chosen = d.Choice().Microphone
			microphone, err = device.Microphone([]string{chosen}, d.hear)
			opened = time.Now()
		}
		d.locked(func() {
			if microphone != nil && !d.sounded && time.Since(opened) > zerosWarning {
				err = errOnlyZeros
			}
		})
		d.OnMicrophone(microphone != nil, err)
	}
}

func (l *Loop) loseMicrophone(unexpectedly bool) {
	cutShort := l.ear.attending() && l.mouth.reply == nil
	if l.deafen(); cutShort && unexpectedly {
		l.tell("I lost the microphone. Please say that again.")
	}
}

func (d *Devices) keepSpeaker(ctx context.Context, l *Loop) {
	for ctx.Err() == nil {
		chosen := d.Choice()
		speaker, err := chosen.OpenSpeaker(func(out []float32) {
			l.player.fill(out)
			d.locked(func() { d.playing, d.played = true, append(d.played, out...) })
		})
		d.OnSpeaker(err)
		for keep := true; keep; {
			keep = schedule.Sleep(ctx, recheck) && err == nil && d.Choice() == chosen && !speaker.Gone() && !speaker.Outranked()
		}
		if err == nil {
			speaker.Close()
			d.locked(func() { d.playing = false })
		}
	}
}

// Play sounds a recording through the speaker, with no loop.
func (c Choice) Play(ctx context.Context, samples []float32) error {
	var p player
	p.add(samples)
	p.add(silence(200 * time.Millisecond)) // Pushes the end out of the device's buffer.
	speaker, err := c.OpenSpeaker(p.fill)
	if err != nil {
		return err
	}
	defer speaker.Close()
	for p.queued() > 0 && schedule.Sleep(ctx, frameTime) {
		if speaker.Gone() {
			return problem.New("The speaker stopped before I had finished; check that it is plugged in.")
		}
	}
	return ctx.Err()
}

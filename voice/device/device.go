// Package device opens microphones and speakers: those of Linux's sound server, or else miniaudio's.
package device

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"jarvis/internal/problem"
	"jarvis/voice/audio"
)

// A device that has been quiet for stall is gone. A Bluetooth one may take until lateStart to begin.
const stall, lateStart = 1500 * time.Millisecond, 6 * time.Second

// microphonePeriod is the loop's frame. A shorter one would only wake the process more often.
const microphonePeriod = 32 * time.Millisecond

// The channels of 5.1 are front left, front right, centre, bass, back left and back right.
const surround, centreChannel = 6, 2

// A system is a connection to the computer's sound, which runs at most one stream.
type system interface {
	list(records bool) ([]endpoint, error)
	// start follows the system's default if id is empty.
	start(s stream, id string) error
	// close returns once the stream has made its last exchange.
	close()
}

type endpoint struct {
	id, name  string
	isDefault bool
}

// A stream's exchange reads what was recorded, or writes over silence what is to be played.
type stream struct {
	records        bool
	rate, channels int
	exchange       func([]float32)
}

// A Device is a running microphone or speaker.
type Device struct {
	Name    string
	records bool
	// wanted are parts of names, in order of preference. The system's default comes after them.
	wanted []string

	system   system
	deadline atomic.Int64 // For the next exchange, in Unix nanoseconds.
}

// Microphone hands hear mono samples at audio.HearingRate, which are valid only during the call.
func Microphone(wanted []string, hear func([]float32)) (*Device, error) {
	d, err := open(wanted, stream{records: true, rate: audio.HearingRate, channels: 1, exchange: hear})
	if err != nil {
		return nil, problem.Wrap(err, "I can't find a microphone; plug one in, or let JARVIS use it in the system's sound settings.")
	}
	return d, nil
}

// Speaker has fill write mono samples at audio.SpeakingRate. With centre, they go to the centre channel of 5.1.
func Speaker(wanted []string, centre bool, fill func([]float32)) (*Device, error) {
	s := stream{rate: audio.SpeakingRate, channels: 1, exchange: fill}
	if centre {
		s.channels, s.exchange = surround, func(output []float32) {
			mono := make([]float32, len(output)/surround)
			fill(mono)
			for i, sample := range mono {
				output[i*surround+centreChannel] = sample
			}
		}
	}
	d, err := open(wanted, s)
	if err != nil {
		return nil, problem.Wrap(err, "I can't find a speaker, so my replies are only written; plug one in, or choose one in the system's sound settings.")
	}
	return d, nil
}

func open(wanted []string, s stream) (_ *Device, err error) {
	d := &Device{records: s.records, wanted: wanted}
	if d.system, err = connect(); err != nil {
		return nil, err
	}
	exchange := s.exchange
	s.exchange = func(samples []float32) {
		if !d.Gone() { // Sound from before a sleep doesn't join up with sound after it.
			d.deadline.Store(time.Now().Add(stall).UnixNano())
		}
		exchange(samples)
	}
	chosen, err := d.choose(d.system)
	if err == nil {
		d.Name = chosen.name
		d.deadline.Store(time.Now().Add(lateStart).UnixNano())
		err = d.system.start(s, chosen.id)
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Microphones names those that there are, or none if there is no sound system.
func Microphones() (names []string) {
	system, err := connect()
	if err != nil {
		return nil
	}
	defer system.close()
	all, _ := system.list(true)
	for _, e := range all {
		names = append(names, e.name)
	}
	return names
}

// choose gives the default no id, so that the stream follows when that changes.
func (d *Device) choose(system system) (endpoint, error) {
	all, err := system.list(d.records)
	if err != nil {
		return endpoint{}, err
	}
	for _, name := range d.wanted {
		matches := func(e endpoint) bool {
			return name != "" && strings.Contains(strings.ToLower(e.name), strings.ToLower(name))
		}
		if i := slices.IndexFunc(all, matches); i >= 0 {
			return all[i], nil
		}
	}
	if len(all) == 0 {
		return endpoint{}, errors.New("no devices")
	}
	return endpoint{name: all[max(0, slices.IndexFunc(all, func(e endpoint) bool { return e.isDefault }))].name}, nil
}

// Gone reports whether the device has stopped: it was unplugged, its server died, or the computer slept.
func (d *Device) Gone() bool { return time.Now().UnixNano() > d.deadline.Load() }

// Outranked reports whether the names now pick another device, since one has come or gone.
func (d *Device) Outranked() bool {
	if strings.Join(d.wanted, "") == "" {
		return false
	}
	system, err := connect() // The running one belongs to the device's thread.
	if err != nil {
		return false
	}
	defer system.close()
	chosen, err := d.choose(system)
	return err == nil && chosen.name != d.Name
}

// Close stops the device. No callback runs after it.
func (d *Device) Close() { d.system.close() }

func floats(data []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/4)
}

package device

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/gen2brain/malgo"

	"jarvis/internal/testbed"
	"jarvis/voice/audio"
)

func TestWaitingForASoundServerLeaksNoHandle(t *testing.T) {
	nowhere := filepath.Join(t.TempDir(), "nowhere")
	t.Setenv("PULSE_SERVER", "unix:"+nowhere)
	t.Setenv("ALSA_CONFIG_PATH", nowhere)
	handlesAfter := func(tries int) int {
		for range tries {
			Microphones()
		}
		handles, _ := os.ReadDir("/proc/self/fd")
		return len(handles)
	}
	if first, last := handlesAfter(1), handlesAfter(10); last > first {
		t.Errorf("there were %d handles, and then %d", first, last)
	}
}

func pactl(t *testing.T, args ...string) {
	t.Helper()
	testbed.Must(t, exec.CommandContext(t.Context(), "pactl", args...).Run())
}

func plug(t *testing.T, name string, options ...string) {
	pactl(t, append([]string{"load-module", "module-null-sink", "norewinds=1", "sink_name=" + name, "sink_properties=device.description=" + name}, options...)...)
}

const level = 0.25

func steady(out []float32) {
	for i := range out {
		out[i] = level
	}
}

// awaiting gives an exchange for a microphone, and a wait until that has heard the levels, one on each channel.
func awaiting(t *testing.T, levels ...float32) (hear func([]float32), wait func()) {
	var heard atomic.Bool
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.01 }
	hear = func(in []float32) {
		if len(in) > 0 && slices.EqualFunc(in[:len(levels)], levels, near) {
			heard.Store(true)
		}
	}
	return hear, func() { testbed.Await(t, "the sound", heard.Load) }
}

func start(t *testing.T, system system, name string, s stream) {
	t.Cleanup(system.close)
	chosen, err := (&Device{records: s.records, wanted: []string{name}}).choose(system)
	testbed.Must(t, err)
	s.rate = audio.SpeakingRate
	testbed.Must(t, system.start(s, chosen.id))
}

func TestOnlyTheCentreChannelSounds(t *testing.T) {
	t.Setenv("PULSE_SERVER", testbed.SoundServer(t, "room"))
	plug(t, "receiver", "channels=6", "channel_map=front-left,front-right,rear-left,rear-right,front-center,lfe")
	speaker, err := Speaker([]string{"unplugged", "Receiver"}, true, steady)
	testbed.Must(t, err)
	defer speaker.Close()
	server, err := connectServer()
	testbed.Must(t, err)
	hear, wait := awaiting(t, 0, 0, level, 0, 0, 0)
	start(t, server, "receiver", stream{records: true, channels: surround, exchange: hear})
	wait()
}

// It runs on the sound server here, for want of WASAPI and a card.
func TestMiniaudioOpensNamedDevices(t *testing.T) {
	t.Setenv("PULSE_SERVER", testbed.SoundServer(t, "room"))
	plug(t, "headset")
	hear, wait := awaiting(t, level)
	for _, s := range []stream{{channels: 1, exchange: steady}, {records: true, channels: 1, exchange: hear}} {
		system, err := connectMiniaudio(malgo.BackendPulseaudio)
		testbed.Must(t, err)
		start(t, system, "headset", s)
	}
	wait()
}

func TestDevicesFollowTheDefaults(t *testing.T) {
	t.Setenv("PULSE_SERVER", testbed.SoundServer(t, "room", "hall"))
	pactl(t, "set-default-source", "hall.monitor")
	speaker, err := Speaker([]string{"unplugged"}, false, steady)
	testbed.Must(t, err)
	defer speaker.Close()
	hear, wait := awaiting(t, level)
	microphone, err := Microphone(nil, hear)
	testbed.Must(t, err)
	defer microphone.Close()

	plug(t, "headset")
	pactl(t, "set-default-sink", "headset")
	pactl(t, "set-default-source", "headset.monitor")
	wait()
}

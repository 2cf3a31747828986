package bench

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"jarvis/app"
	"jarvis/app/api"
	"jarvis/internal/testbed"
	"jarvis/sdk"
	"jarvis/voice"
	"jarvis/voice/audio"
	"jarvis/voice/voicetest"
)

// installed is the built program with its models in place, beside a real sound server.
func installed(b *testing.B, config string) *testbed.Program {
	p := testbed.NewProgram(b, config)
	p.Env = append(p.Env, "PULSE_SERVER="+testbed.SoundServer(b, "speaker", "room"))
	must(b, p.Tool("pactl", "set-default-source", "room.monitor").Run())
	p.Run("listen", "--input", wav(b, voicetest.Pause(0.1)))
	return p
}

func wav(b *testing.B, sound []float32) string {
	path := filepath.Join(b.TempDir(), "sound.wav")
	must(b, os.WriteFile(path, audio.WAV(sound, audio.HearingRate), 0o600))
	return path
}

func startListening(b *testing.B, p *testbed.Program, args ...string) (testbed.Running, api.Client, *process.Process) {
	running := p.Start(args...)
	client := api.Client{URL: running.URL, Token: running.Token}
	awaitStatus(b, client, "the microphone", func(s app.Status) bool { return s.State == voice.Asleep })
	watched, err := process.NewProcess(int32(running.Process.Pid))
	must(b, err)
	return running, client, watched
}

func BenchmarkLaunch(b *testing.B) {
	p := installed(b, "")
	p.Env = append(p.Env, "DISPLAY="+testbed.Display(b))
	var times []time.Duration
	for range 5 {
		start := time.Now()
		running, _, _ := startListening(b, p)
		times = append(times, time.Since(start))
		time.Sleep(2 * time.Second)
		running.Stop(syscall.SIGTERM)
	}
	fmt.Println()
	row("From launching the window to listening, ms", "median %d, worst %d", ms(times, 50), ms(times, 100))
}

func BenchmarkIdle(b *testing.B) {
	p := installed(b, "")
	_, _, jarvis := startListening(b, p, "serve", "--port", "0")
	time.Sleep(5 * time.Second)
	fmt.Println("\nArmed for the wake word: share of a core")
	talk := backgrounds(b)[2].sound[:60*audio.HearingRate]
	for _, g := range []background{{"In quiet", voicetest.Noise(20, 0.0005)}, {"With continuous talk", audio.Scaled(talk, 4)}} {
		path := wav(b, g.sound)
		_, err := jarvis.Percent(0)
		must(b, err)
		must(b, p.Tool("paplay", "--device=room", path).Run())
		percent, err := jarvis.Percent(0)
		must(b, err)
		row(g.name, "%.1f%%", percent)
	}
}

// BenchmarkIndexing speaks to the microphone of a JARVIS with an empty vault, and then while it indexes a large one.
func BenchmarkIndexing(b *testing.B) {
	p := installed(b, `speaking.voice = "piper"`)
	_, client, _ := startListening(b, p, "serve", "--port", "0")
	atRest := replyTime(b, p, client)
	writeNotes(b, filepath.Join(p.Home, "vault"), 10000)
	isIndexing := func(s app.Status) bool { return len(s.Downloads) > 0 }
	awaitStatus(b, client, "the index to start", isIndexing)
	indexing := replyTime(b, p, client)
	awaitStatus(b, client, "the index to be still at work", isIndexing)
	fmt.Println()
	row("From the end of a command to its reply, ms", "%d at rest, %d during a first index", atRest, indexing)
}

// BenchmarkBuilding times replies while a pipeline's build keeps every core busy.
func BenchmarkBuilding(b *testing.B) {
	p := installed(b, "speaking.voice = 'piper'\n"+busyTeam(b))
	_, client, _ := startListening(b, p, "serve", "--port", "0")
	atRest := replyTime(b, p, client)
	_, err := sdk.Client(client).Start(b.Context(), buildOrder(b))
	must(b, err)
	testbed.Await(b, "the build to start", isBuilding)
	building := replyTime(b, p, client)
	testbed.Await(b, "the build to be still at work", isBuilding)
	fmt.Println()
	row("From the end of a command to its reply, ms", "%d at rest, %d during a build", atRest, building)
}

func awaitStatus(b *testing.B, client api.Client, what string, holds func(app.Status) bool) {
	testbed.Await(b, what, func() bool {
		status, err := api.Get[app.Status](b.Context(), client, "/api/status")
		return err == nil && holds(status)
	})
}

// replyTime is a median, in milliseconds.
func replyTime(b *testing.B, p *testbed.Program, client api.Client) int64 {
	path := wav(b, slices.Concat(voicetest.Pause(0.3), voicetest.Say(b, "Jarvis, what time is it?")))
	var times []time.Duration
	for range 9 {
		time.Sleep(time.Second)
		must(b, p.Tool("paplay", "--device=room", "--latency-msec=20", path).Run())
		said := time.Now()
		awaitStatus(b, client, "the reply", func(s app.Status) bool { return s.State == voice.Speaking })
		times = append(times, time.Since(said))
		_, err := api.Post[[]byte](b.Context(), client, "/api/voice/stop", nil)
		must(b, err)
		time.Sleep(time.Second)
	}
	return ms(times, 50)
}

var turns = flag.Int("turns", 1000, "how many turns the memory is watched for")

func BenchmarkMemory(b *testing.B) {
	_, client, jarvis := startListening(b, installed(b, ""), "serve", "--port", "0")
	var files [][]byte
	for _, text := range []string{"Set a timer for an hour and ten minutes.", "What time is it?", "Cancel the timer.", "Timer status."} {
		files = append(files, audio.WAV(voicetest.Say(b, "Jarvis, "+text), audio.HearingRate))
	}
	var sizes []uint64
	for turn := 1; turn <= *turns; turn++ {
		_, err := api.Post[api.Listened](b.Context(), client, "/api/listen?wake=true&fast=true", bytes.NewReader(files[turn%len(files)]))
		if must(b, err); turn%(*turns/5) == 0 {
			memory, err := jarvis.MemoryInfo()
			must(b, err)
			sizes = append(sizes, memory.RSS/1e6)
		}
	}
	fmt.Println()
	row(fmt.Sprintf("Memory after each %d turns, MB", *turns/5), "%d", sizes)
}

package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"jarvis/app"
	"jarvis/voice/audio"
	"jarvis/voice/voicetest"
)

func BenchmarkWake(b *testing.B) {
	a := open(b, "piper", "")
	names, commands := slices.Concat(clips(b, "wake/jarvis/*.flac"), clips(b, "wake/hey-jarvis/*.flac")), clips(b, "commands/*/*.flac")
	fmt.Println("\nThe wake word is heard")
	for _, g := range backgrounds(b)[:2] {
		if !strings.Contains(g.name, *only) {
			continue
		}
		heard := map[string]*tally{"alone": {}, "first": {}, "last": {}}
		for i, name := range names {
			command := commands[i%len(commands)].sound
			for place, sound := range map[string][]float32{
				"alone": name.sound,
				"first": named(b, name.sound, command),
				"last":  slices.Concat(voicetest.Pause(0.4), words(b, command), level(b, words(b, name.sound), command, 0)),
			} {
				if replay := listen(b, a, g.over(b, sound, i), app.ReplayOptions{Wake: true, Fast: true}); !heard[place].add(replay.Woke) {
					miss(place+" "+name.name, replay)
				}
			}
		}
		row(g.name, "alone %s, first %s, last %s", heard["alone"], heard["first"], heard["last"])
	}
}

var hours = flag.Float64("hours", 6, "how much sound to search for false wakes")

// conversation returns sentences that nobody has said to JARVIS: the data's conversations and requests, in a fixed shuffle.
func conversation(b *testing.B) (sentences []string) {
	paths, _ := filepath.Glob(filepath.Join(*data, "locomo", "*.json"))
	for _, path := range append(paths, filepath.Join(*data, "phrases", "clinc.jsonl")) {
		file, err := os.ReadFile(path)
		must(b, err)
		for _, found := range regexp.MustCompile(`"text": ?"([^"\\]+)"`).FindAllStringSubmatch(string(file), -1) {
			if !strings.Contains(strings.ToLower(found[1]), "jarvis") {
				sentences = append(sentences, found[1])
			}
		}
	}
	slices.Sort(sentences)
	sentences = slices.Compact(sentences)
	rand.New(rand.NewPCG(5, 6)).Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	return sentences
}

// readers fill out the hours. Most are Flite's, which speaks 70 times quicker than life.
var readers = []string{"slt", "rms", "awb", "kal16", "piper:en_US-john-medium", "slt", "rms", "awb", "kal16", "piper:en_US-ljspeech-medium"}

func readOut(b *testing.B, reader, text string) []float32 {
	if strings.HasPrefix(reader, "piper") {
		return voicetest.SayAs(b, reader, text)
	}
	wav := filepath.Join(b.TempDir(), "talk.wav")
	must(b, exec.Command("flite", "-voice", reader, "-t", text, "-o", wav).Run())
	defer os.Remove(wav)
	return voicetest.Read(b, wav)
}

func BenchmarkFalseWakes(b *testing.B) {
	a := open(b, "piper", "")
	var heard time.Duration
	var wakes int
	play := func(name string, sound []float32) {
		heard += audio.Duration(len(sound), audio.HearingRate)
		if replay := listen(b, a, sound, app.ReplayOptions{Wake: true, Fast: true}); replay.Woke {
			wakes++
			miss(name, replay)
		}
	}
	for _, pattern := range []string{"read-speech/*.flac", "orders/*.flac", "commands/*/*.flac", "wake/other/*.flac", "noise/kitchen.flac"} {
		for _, c := range clips(b, pattern) {
			play(c.name, c.sound)
		}
	}
	play("everyday sounds", ogg(b, "noise/esc10/*.ogg"))
	play("music", ogg(b, "noise/music/*.ogg"))
	fmt.Println("\nFalse wakes")
	row("Recordings", "%d in %.2f hours", wakes, heard.Hours())
	for i, sentences := range slices.Collect(slices.Chunk(conversation(b), 4)) {
		if heard.Hours() >= *hours {
			break
		}
		talk := readOut(b, readers[i%len(readers)], strings.Join(sentences, " "))
		before := heard
		if play(strings.Join(sentences, " "), talk); heard.Truncate(15*time.Minute) > before || heard.Hours() >= *hours {
			row("With synthetic speech added", "%d in %.2f hours", wakes, heard.Hours())
		}
	}
}

// Package whisper hears speech with whisper.cpp, in process.
//
// whisper.cpp runs the network. The decoding is ours, because the voice loop needs what
// whisper_full keeps to itself: the odds of the wake word, and the words that came second.
package whisper

import (
	"bytes"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"

	"jarvis/internal/problem"
	"jarvis/voice/audio"
	"jarvis/voice/hearing"
	"jarvis/voice/whisper/ggml"
)

// Lengths in positions of the encoder's window, which last 20 ms each.
const (
	position = audio.HearingRate / 50 // In samples.
	// Whisper was trained on windows of 1,500 positions, and costs in proportion. In a window cut to
	// the clip it can't find the end, and repeats itself. So a few anchors stand in for the rest: see anchor.
	anchors = 16
	// margin is the silence left after the clip, wideMargin the same for a second try, and thinMargin for what is overheard.
	thinMargin, margin, wideMargin = 20, 50, 400
	// longest is the most speech that one window takes.
	longest = 1400
)

// ErrDamaged is the cause when a model's file can't be used.
var ErrDamaged = errors.New("unusable model")

// Options say which model hears what.
type Options struct {
	Model    string // The path of a ggml file.
	Language string // An ISO 639-1 code.
	Name     string // The wake word.
}

// A Recognizer keeps a model loaded.
type Recognizer struct {
	network *network
	busy    chan struct{} // A lock that can be waited for with a context.
	prompt  []token
	words   vocabulary
	name    name
}

// Open loads a model, after Start.
func Open(options Options) (*Recognizer, error) {
	network, err := load(options.Model)
	if err != nil {
		return nil, problem.Wrap(errors.Join(ErrDamaged, err), "The hearing model %s is missing, cut off or not a Whisper model; replace it, or remove hearing.model from config.toml.", options.Model)
	}
	r := &Recognizer{network: network, busy: make(chan struct{}, 1), prompt: []token{network.start}, words: readVocabulary(network)}
	switch language := network.language(options.Language); {
	case network.multilingual && language >= 0:
		r.prompt = append(r.prompt, language, network.transcribe)
	case options.Language != "en":
		network.close()
		return nil, problem.New("The hearing model doesn't know the language %q; change language or hearing.model in config.toml.", options.Language)
	}
	if err := r.learnName(options.Name); err != nil {
		network.close()
		return nil, err
	}
	return r, nil
}

func load(path string) (*network, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	positions, err := ggml.Positions(file)
	if err != nil {
		return nil, err
	}
	anchor(positions)
	return openNetwork(file)
}

// anchor moves a sample of the window's late positions, the very last among them, to the front of the
// table. The encoder knows order only by this table, so silence that is put before a clip then
// counts as the far end of a full window.
func anchor(positions [][]byte) {
	var table [][]byte
	last, stride := len(positions)-1, len(positions)*3/4/anchors
	for i := anchors - 1; i >= 0; i-- {
		table = append(table, positions[last-i*stride])
	}
	moved := bytes.Join(append(table, positions...), nil)
	for _, row := range positions {
		moved = moved[copy(row, moved):]
	}
}

// Close frees the model, once no call is using it.
func (r *Recognizer) Close() error {
	r.busy <- struct{}{}
	r.network.close()
	return nil
}

// Transcribe hears speech of any length.
func (r *Recognizer) Transcribe(ctx context.Context, request hearing.Request) (hearing.Transcript, error) {
	if len(request.Samples) <= longest*position {
		return r.transcribeWindow(ctx, request)
	}
	var texts []string
	for rest := request.Samples; len(rest) > 0; rest = rest[len(request.Samples):] {
		request.Samples = rest[:windowEnd(rest)]
		transcript, err := r.transcribeWindow(ctx, request)
		if err != nil {
			return hearing.Transcript{}, err
		}
		texts, request.Name = append(texts, strings.Fields(transcript.Text)...), hearing.AsAnyWord
	}
	return hearing.Transcript{Text: strings.Join(texts, " ")}, nil
}

// windowEnd finds the quietest moment in the second half of a window's worth of samples.
func windowEnd(samples []float32) int {
	const moment = 10 * position
	if len(samples) <= longest*position {
		return len(samples)
	}
	end, least := 0, 0.0
	for at := longest * position / 2; at+moment <= longest*position; at += moment / 2 {
		if power := audio.Power(samples[at : at+moment]); end == 0 || power <= least {
			end, least = at+moment/2, power
		}
	}
	return end
}

func (r *Recognizer) transcribeWindow(ctx context.Context, request hearing.Request) (hearing.Transcript, error) {
	select {
	case r.busy <- struct{}{}:
		defer func() { <-r.busy }()
	case <-ctx.Done():
		return hearing.Transcript{}, ctx.Err()
	}
	first := margin
	if request.Overheard {
		first = thinMargin
	}
	d, err := r.decode(ctx, request, first)
	if err == nil && d.looped && d.deservesAnotherTry() {
		d, err = r.decode(ctx, request, wideMargin)
	}
	if err != nil {
		return hearing.Transcript{}, err
	}
	return d.transcript(ctx)
}

// deservesAnotherTry spares the wide window, which costs four times as much, for talk without a trace of the name.
func (d *decoder) deservesAnotherTry() bool {
	return !d.request.Overheard && (d.request.Name != hearing.AtEitherEnd || d.trace != hearing.NoTrace)
}

func (r *Recognizer) decode(ctx context.Context, request hearing.Request, margin int) (*decoder, error) {
	d := &decoder{Recognizer: r, request: request, prompt: r.promptAfter(request.Question), threads: threads(), patient: margin == wideMargin}
	if request.Overheard {
		d.threads = 1 // More are quicker, but spend part of their time waiting for each other.
	}
	if err := r.encode(request.Samples, margin, d.threads); err != nil {
		return nil, err
	}
	return d, d.run(ctx)
}

// promptAfter gives Whisper a question as the text that came before, which is all that tells "Rice." from "Rise."
func (r *Recognizer) promptAfter(question string) []token {
	const longestQuestion = 32
	if question == "" {
		return r.prompt
	}
	asked := r.network.tokenize(" " + question)
	return slices.Concat([]token{r.network.before}, asked[max(0, len(asked)-longestQuestion):], r.prompt)
}

func (r *Recognizer) encode(samples []float32, margin, threads int) error {
	// Whisper hears a faint microphone worse than the same sound made louder.
	samples = audio.Scaled(samples, 0.5/max(audio.Peak(samples), 0.005))
	samples = slices.Concat(make([]float32, anchors*position), samples)
	return r.network.encode(samples, min(len(samples)/position+margin, r.network.window), threads)
}

// threads leaves half of a larger processor alone: half its threads share a core, and ggml waits for the slowest.
func threads() int { return min(runtime.NumCPU(), max(2, min(runtime.NumCPU()/2, 8))) }

// Package hearing is what the voice loop asks of a speech recogniser.
package hearing

import (
	"context"

	"jarvis/internal/spoken"
)

// A Recognizer turns speech into text. It is safe for concurrent use.
type Recognizer interface {
	Transcribe(ctx context.Context, request Request) (Transcript, error)
}

// A Request is a stretch of sound in which speech was detected.
type Request struct {
	Samples []float32 // At audio.HearingRate.
	Name    Expectation
	// Strays is how many words of other talk may come before the speaker's first.
	Strays int
	// Question is what the speech may answer, and so tells which words are likely.
	Question string
	// Overheard says that the speech is probably not for JARVIS, so sparing the processor counts for more than speed.
	Overheard bool
	// Judge, if set, lets a recogniser mend a text into a command that sounds nearly as right. It must be quick.
	Judge func(text string) Ruling
}

// A Ruling says what a text is, and what it may yet become.
type Ruling struct {
	Verdict Verdict
	spoken.Outlook
}

// A Verdict says what a text is to JARVIS.
type Verdict int

// The verdicts.
const (
	Foreign  Verdict = iota // It isn't for JARVIS, or mustn't be guessed at.
	Garbled                 // It is, but may be misheard.
	Sensible                // It is a question or a request in free words.
	Weighty                 // It is a direct command that has free words or many targets, or asks first.
	Command                 // It is any other direct command.
)

// An Expectation says how ready a recogniser should be to hear the wake word.
type Expectation int

// The expectations, from the least ready.
const (
	AsAnyWord     Expectation = iota
	AtEitherEnd               // It may open or close a sentence.
	KnownToOpenIt             // It was already heard at the start of these samples.
)

// A Transcript is empty where the sound held no words.
type Transcript struct {
	Text string
	// Trace is how close the wake word came to being heard anywhere in it.
	Trace Trace
}

// A Trace is what there was of a wake word that wasn't heard.
type Trace int

// The traces, from the least.
const (
	NoTrace Trace = iota
	Faint         // Enough where no word was written in its place. Another name, such as "Travis", leaves as much.
	Near
)

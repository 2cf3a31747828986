package app

import (
	"context"
	"sync"

	"jarvis/agent/tool"
	"jarvis/brain"
	"jarvis/internal/sandbox"
	"jarvis/internal/spoken"
	"jarvis/memory"
	"jarvis/voice"
	"jarvis/voice/hearing"
	"jarvis/voice/vad"
)

// A session joins one voice loop to the brain.
type session struct {
	brain *brain.Brain
	// client is zero for the computer's own microphone.
	client tool.Client
	// onTurn sees each turn as it ends.
	onTurn func(memory.Turn)

	mu   sync.Mutex
	last string // The ID of the turn that an amendment would replace.
}

// voiceParts are those of a loop that answers through the session.
func (a *App) voiceParts(s *session) voice.Parts {
	return voice.Parts{
		Settings: a.Config.Listening.Get(), Language: a.Config.language(), Detector: vad.New(),
		Transcribe: a.hear, Speak: a.speak, Openings: a.engines.speaker.local.openings,
		Answer: s.answer, Read: s.read, Foresee: s.foresee, Links: s.brain.Links,
	}
}

// hear and speak have builds pause for them.
func (a *App) hear(ctx context.Context, request hearing.Request) (hearing.Transcript, error) {
	if !request.Overheard {
		defer sandbox.Pause()()
	}
	return a.engines.Transcribe(ctx, request)
}

func (a *App) speak(ctx context.Context, text string) ([]float32, error) {
	if a.Board.Status().State != voice.Speaking { // The rest of a reply is made well ahead.
		defer sandbox.Pause()()
	}
	return a.engines.speaker.Speak(ctx, text)
}

func (s *session) answer(ctx context.Context, request voice.Request, say func(string)) {
	origin := tool.Voice
	if request.ByKey {
		origin = tool.Hotkey
	}
	turn := s.brain.Answer(ctx, brain.Request{Text: request.Text, Caller: tool.Caller{Origin: origin, Client: s.client}, Amends: s.amended(request.Amends), OnPrivate: func() { voice.Confide(ctx) }}, say)
	s.mu.Lock()
	s.last = turn.ID
	s.mu.Unlock()
	s.onTurn(turn)
}

func (s *session) read(text string, amends bool) spoken.Reading {
	return s.brain.Read(text, s.amended(amends))
}

func (s *session) foresee(text string, amends bool) spoken.Outlook {
	return s.brain.Foresee(text, s.amended(amends))
}

func (s *session) amended(amends bool) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if amends {
		return s.last
	}
	return ""
}

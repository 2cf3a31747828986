package voice

import (
	"cmp"
	"strings"

	"jarvis/internal/spoken"
	"jarvis/voice/echo"
	"jarvis/voice/hearing"
)

// understand takes the request out of a transcript.
func (l *Loop) understand(u *utterance, t hearing.Transcript) {
	text, named := l.request(u, t.Text)
	if named {
		l.OnWake()
	}
	if u.name == hearing.KnownToOpenIt && u.sent == "" && !named && l.name.In(text) && l.Read(text, false) == spoken.Unknown {
		// The name seemed to stand alone, but the sentence has gone on: it was only a mention.
		u.addressed, u.phraseStart, l.ear.invitation = false, l.now, invitation{}
		return
	}
	if _, voiced := l.ear.tape.loudness(u.nameEnd, u.end); text == "" && u.nameEnd > max(0, u.start) && voiced >= u.shortest() {
		// Whisper took the pause after the name for the end. The rest is heard by itself.
		u.start, u.heardTo, u.name = u.nameEnd, min(u.nameEnd, u.end-1), hearing.AsAnyWord
		return
	}
	if text == "" {
		if named && u.text == "" {
			u.chime, l.ear.invitation = true, u.awaitRequest()
		}
		return
	}
	if text, reading := l.read(u, text); u.sent == "" || reading >= spoken.Cautious || l.ownerWentOn(u) {
		u.text, u.reading = text, reading
	}
}

// ownerWentOn reports whether what followed an early end was a word or more, in the same voice.
// A clatter or someone else's remark doesn't take back a command.
func (l *Loop) ownerWentOn(u *utterance) bool {
	level, voiced := l.ear.tape.loudness(u.sentEnd, u.end)
	return voiced >= 2*u.shortest() && level > l.ear.ownerLevel-quieterBy
}

func (l *Loop) cutName(u *utterance, transcript string) (before, after string, named bool) {
	return l.name.Cut(l.withoutOwnWords(u, transcript), u.strays())
}

// request is a transcript without the name and JARVIS's own words.
func (l *Loop) request(u *utterance, transcript string) (_ string, named bool) {
	before, after, named := l.cutName(u, transcript)
	if named && u.name == hearing.KnownToOpenIt {
		return after, true
	}
	return cmp.Or(after, before), named
}

// read finds the request in a text. Over other talk, a stray word or few may follow it.
func (l *Loop) read(u *utterance, text string) (string, spoken.Reading) {
	text, reading := l.readSentences(u, text)
	if reading >= spoken.Cautious || !u.talk.known {
		return text, reading
	}
	for _, part := range shortenings(text, l.Links) {
		// A group is never cut out of a sentence: the rest may be its exception.
		if reading := l.Read(part, u.sent != ""); reading == spoken.Stop || reading == spoken.Command {
			return part, reading
		}
	}
	return text, reading
}

// readSentences is read, but never cuts one short.
func (l *Loop) readSentences(u *utterance, text string) (string, spoken.Reading) {
	reading := l.Read(text, u.sent != "")
	if reading >= spoken.Cautious || !u.talk.known {
		return text, reading
	}
	for _, part := range sentences(text) {
		if reading := l.Read(part, u.sent != ""); reading == spoken.Stop || reading == spoken.Cautious || reading == spoken.Command && len(strings.Fields(part)) > 1 {
			return part, reading
		}
	}
	return text, reading
}

// judge tells the recogniser which transcripts are worth mending, and into what.
func (l *Loop) judge(u *utterance, read func(*utterance, string) (string, spoken.Reading)) func(string) hearing.Ruling {
	return func(transcript string) hearing.Ruling {
		l.mu.Lock()
		defer l.mu.Unlock()
		text, named := l.request(u, transcript)
		if invited := u.invitation; !named && !u.addressed && (invited.until == 0 || invited.kind == forRequests) {
			return hearing.Ruling{}
		}
		return hearing.Ruling{Verdict: u.verdict(read(u, text)), Outlook: l.Foresee(text, u.sent != "")}
	}
}

func (u *utterance) verdict(text string, reading spoken.Reading) hearing.Verdict {
	switch words := len(strings.Fields(text)); {
	case words == 0:
		return hearing.Foreign
	case reading == spoken.Unknown:
		return hearing.Garbled
	case reading < spoken.Cautious:
		return hearing.Sensible
	case reading == spoken.Stop && u.invitation.kind == forCommands && words == 1, reading == spoken.Refusal: // Neither does harm.
		return hearing.Command
	case reading == spoken.Consent, reading == spoken.Stop, words == 1: // One changed word of one is a guess from nothing.
		return hearing.Foreign
	case reading == spoken.Cautious:
		return hearing.Weighty
	}
	return hearing.Command
}

// withoutOwnWords leaves a command whole if it only quotes JARVIS: "add five minutes", over "five minutes left".
func (l *Loop) withoutOwnWords(u *utterance, text string) string {
	rest := l.removeEcho(u, text)
	isCommand := func(text string) bool { return l.Read(text, u.sent != "") >= spoken.Cautious }
	kept := strings.Fields(rest)
	if ownersOpening := len(kept) > 1 && strings.HasPrefix(text, kept[0]+" "+kept[1]); ownersOpening && isCommand(text) && !isCommand(rest) {
		return text
	}
	return rest
}

func (l *Loop) removeEcho(u *utterance, text string) string {
	switch said := strings.Join(l.mouth.said, " "); {
	case u.sent != "" && !l.NoEcho: // The reply may have run into the rest of the request, whose words it repeats.
		fields := strings.Fields(text)
		asked := min(len(fields), len(strings.Fields(u.sent)))
		return strings.TrimSpace(strings.Join(fields[:asked], " ") + " " + echo.Remove(strings.Join(fields[asked:], " "), said, false))
	case u.own:
		return echo.Remove(text, said, true)
	case u.nearOwn: // Its speech outlasts ours, so only its opening may be the echo. Later words are the owner quoting.
		if rest := echo.Remove(text, said, false); rest != "" && strings.HasSuffix(strings.TrimSpace(text), rest) {
			return rest
		}
	}
	return text
}

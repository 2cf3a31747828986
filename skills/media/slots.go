package media

import (
	"slices"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/home"
	"jarvis/internal/spoken"
)

var (
	// elsewhere marks what is played by another skill, or is no recording at all.
	elsewhere = spoken.SetOf(`radio fm station stations channel frequency news headlines briefing weather forecast joke jokes timer alarm
		reminder reminders voicemail voicemails message messages email emails mail calendar list
		game games match quiz trivia puzzle chess checkers draughts poker solitaire sudoku bingo blackjack rummy canasta scrabble
		monopoly tetris pong pinball minecraft fortnite sims mario pacman hangman charades dominoes ludo uno tac tictactoe crossword
		cards dice football soccer cricket tennis golf basketball baseball bejeweled flappy gta snake pokemon sirius npr
		pandora show program programs programme programmes`)
	// pastimes are games whose words may each be in a title.
	pastimes = []string{
		"with me", "with you", "with us", "against me", "candy crush", "angry bird", "clash of", "temple run", "subway surf",
		"space invaders", "call of duty", "twenty questions", "20 questions", "hide and seek", "paper scissors", "trivial pursuit",
		"never have i", "truth or dare", "would you rather",
	}
	// asides make the words another request.
	asides = []string{
		"next song", "next track", "next tune", "next number", "next hit", "song forward", "on this playlist", "light on", "light off", "lights off", "lamp on", "lamp off",
	}
	notTitles = slices.Concat(pastimes, asides)
	// pointers start words that name nothing by themselves.
	pointers = spoken.SetOf("it that this those them again back along dead fair nice safe outside around with about how what why your you more another after next")
	services = []string{"spotify", "plex", "youtube", "youtube music", "apple music", "amazon music", "tidal", "deezer", "netflix", "audible", "soundcloud", "itunes"}
	kinds    = map[string]string{
		"song": "track", "track": "track", "album": "album", "artist": "artist", "band": "artist", "playlist": "playlist",
		"play list": "playlist", "podcast": "podcast", "audiobook": "audiobook", "audio book": "audiobook", "movie": "movie",
		"film": "movie", "video": "video", "episode": "episode", "tv show": "tv_show", "tv series": "tv_show", "series": "tv_show",
	}
	genres = spoken.SetOf(`music song songs playlist album tunes podcast audiobook jazz rock pop rap hop blues soul funk reggae metal
		country classical folk techno punk indie gospel bluegrass opera`)
)

func slots(h *home.Home) map[string]tool.Slot {
	player := h.Slot(home.Want{Kinds: home.Player, Places: true})
	speaker := h.Slot(home.Want{Kinds: home.Player})
	option := func(menus ...home.Menu) tool.Slot {
		return func(words []string, _ time.Time) (any, bool) {
			name := strings.Join(words, " ")
			return name, len(words) <= 4 && slices.ContainsFunc(h.Devices(home.Player), func(d home.Device) bool { _, _, has := d.Option(name, menus...); return has })
		}
	}
	mode, app := option(home.Presets, home.SoundModes, home.Outputs), option(home.Apps)
	return h.Slots(map[string]tool.Slot{
		// What plays "on the radio" is a station.
		"output": func(words []string, now time.Time) (any, bool) {
			target, ok := player(words, now)
			return target, ok && !slices.Contains(words, "radio")
		},
		"speaker": speaker,
		// A screen is no radio, and not this computer, whose programs are another skill's.
		"screen": func(words []string, now time.Time) (any, bool) {
			target, ok := speaker(words, now)
			return target, ok && !slices.ContainsFunc(words, func(word string) bool { return notScreens[word] })
		},
		"option": option(home.Menus...), "input": option(home.Inputs), "outlet": option(home.Outputs), "label": label,
		// A mode gives way to a scene of the same name.
		"mode": func(words []string, now time.Time) (any, bool) {
			name, ok := mode(words, now)
			if ok {
				_, err := h.Find(home.Aim{Target: strings.Join(words, " ") + " mode"}, home.Scene|home.Script)
				ok = err != nil
			}
			return name, ok
		},
		// A receiver's maker has its own word for a preset.
		"numbered": func(words []string, now time.Time) (any, bool) {
			last := len(words) - 1
			if kind := strings.Join(words[:last], " "); kind != "preset" && kind != "quick select" {
				return nil, false
			}
			return option(home.Presets)([]string{"quick", "select", words[last]}, now)
		},
		"app": func(words []string, now time.Time) (any, bool) {
			name, ok := app(words, now)
			return name, ok || slices.Contains(services, strings.Join(words, " "))
		},
		"key": func(words []string, _ time.Time) (any, bool) {
			return words[0], len(words) == 1 && slices.Contains(keys, home.Key(words[0]))
		},
		"title": title,
		// film is a title that names no screen or service: "let's watch TV" asks for none.
		"film": func(words []string, now time.Time) (any, bool) {
			query, ok := title(words, now)
			_, isScreen := speaker(words, now)
			return query, ok && !isScreen && !vague[words[0]]
		},
		// music is a title that shows itself to be one, for verbs with other uses.
		"music": func(words []string, now time.Time) (any, bool) {
			query, ok := title(words, now)
			return query, ok && slices.ContainsFunc(words, func(word string) bool { return genres[word] })
		},
		"kind": func(words []string, _ time.Time) (any, bool) {
			kind, ok := kinds[strings.Join(words, " ")]
			return kind, ok
		},
		"service": func(words []string, _ time.Time) (any, bool) {
			name := strings.Join(words, " ")
			return name, slices.Contains(services, name)
		},
	})
}

var (
	vague      = spoken.SetOf("a an some something anything my out for over")
	picking    = spoken.SetOf("first second third fourth fifth sixth seventh eighth last other same new different")
	contrasts  = spoken.SetOf("else different")
	notScreens = spoken.SetOf("radio computer pc laptop system")
	notLabels  = spoken.SetOf("on off mute silent standby sleep max maximum full half a an my next previous channel percent % and")
)

// label is a short name that an input may have.
func label(words []string, _ time.Time) (any, bool) {
	_, isNumber := spoken.Number(words)
	return strings.Join(words, " "), len(words) <= 3 && !isNumber && home.IsTitle(words) && !slices.ContainsFunc(words, func(word string) bool { return notLabels[word] })
}

// standsIn finds words that mean a title without being one: "the first one", "something else".
func standsIn(words []string) bool {
	last := words[len(words)-1]
	return len(words) <= 3 && (last == "one" && len(words) > 1 && picking[words[len(words)-2]] || contrasts[last] && vague[words[0]])
}

func title(words []string, _ time.Time) (any, bool) {
	text := strings.Join(words, " ")
	_, isNumber := spoken.Number(words)
	return text, home.IsTitle(words) && !isNumber && !slices.Contains(services, text) && (!pointers[words[0]] || len(words) > 3) && !standsIn(words) &&
		!slices.ContainsFunc(words, func(word string) bool { return elsewhere[word] }) &&
		!slices.ContainsFunc(notTitles, func(other string) bool { return strings.Contains(" "+text, " "+other) })
}

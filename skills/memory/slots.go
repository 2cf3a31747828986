package memory

import (
	"slices"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/spoken"
	"jarvis/memory"
)

var (
	// "Remember that time we went to Rome" and "remember that this is my song" state nothing that would last.
	noFact   = spoken.SetOf("this that it time song day night one thing guy movie film place when to for")
	passing  = spoken.SetOf("song track tune music album command request question")
	personal = spoken.SetOf("my our i we")
	asking   = spoken.SetOf("where when who what which how")
	owning   = spoken.SetOf("my our")
)

func (p Parts) slots() map[string]tool.Slot {
	sees := func() bool { return p.Blind == nil || !p.Blind() }
	lasting := func(words []string) bool {
		at := slices.IndexFunc(words, func(word string) bool { return passing[word] })
		return at < 1 || !slices.Contains([]string{"this", "that", "last", "previous", "current"}, words[at-1])
	}
	return map[string]tool.Slot{
		"subject": p.Slot(func(words []string, _ string) bool { return lasting(words) }),
		"fact":    p.Slot(func(words []string, _ string) bool { return len(words) > 1 && !noFact[words[0]] && lasting(words) }),
		// "Forget that, I don't need it" takes back a request.
		"stated": p.Slot(func(words []string, _ string) bool { return !noFact[words[0]] && !noFact[words[len(words)-1]] }),
		"claim": p.Slot(func(words []string, text string) bool {
			opens := personal[words[0]] || words[0] == "the" && len(words) > 1 && !noFact[words[1]]
			return opens && memory.IsClaim(text) && !slices.ContainsFunc(words, func(word string) bool { return asking[word] })
		}),
		"mine":  p.Slot(func(words []string, _ string) bool { return owning[words[0]] && lasting(words) }),
		"known": p.Slot(func(_ []string, text string) bool { return sees() && p.Facts.Knows(text) }),
		"named": p.Slot(func(words []string, text string) bool {
			facts, _ := p.Facts.Naming(text) // The other phrasings lead to the fault.
			return sees() && lasting(words) && (len(facts) > 0 || asking[words[0]] && len(words) > 1 && personal[words[1]])
		}),
		"past": func(words []string, now time.Time) (any, bool) {
			dates := days(strings.Join(words, " "), now)
			if len(dates) == 1 {
				return dates[0].Format(time.DateOnly), !dates[0].After(now)
			}
			return strings.Join(words, " "), dates != nil
		},
	}
}

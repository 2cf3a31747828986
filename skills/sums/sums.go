// Package sums is the skill of exact arithmetic and of converting units.
package sums

import (
	"context"
	"embed"
	"errors"
	"slices"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
)

const maxText = 500

//go:embed *.toml
var phrasings embed.FS

// idioms look like sums.
var idioms = []string{"9/11", "24/7", "20/20", "50/50", "7/11"}

var errLong = problem.New("A sum can have %d characters; give it to me in parts.", maxText)

// New makes the skill.
func New() tool.Skill {
	return tool.Skill{
		Name: "sums", Does: "do sums and convert units",
		Trial: tool.Trial{Tool: "sum_calculate", Args: tool.Args{"expression": "6 * 7"}},
		Tools: []tool.Tool{
			tool.New("sum_calculate", tool.Read, "Calculate arithmetic exactly. Use it for every sum.", calculate),
			tool.New("unit_convert", tool.Read, "Convert a measure to another unit. Not for currencies.", convert),
		},
		Phrasings: phrasings,
		Slots: map[string]tool.Slot{
			"sum": func(words []string, _ time.Time) (any, bool) {
				return "", isSum(withLostSigns(words)) && !isIdiom(words)
			},
			"spelt": func(words []string, _ time.Time) (any, bool) {
				return "", isSum(words) && len(words) > 2 && !isIdiom(words)
			},
			"unit": func(words []string, _ time.Time) (any, bool) { return joined(words), units()[joined(words)] != nil },
			"rate": func(words []string, _ time.Time) (any, bool) {
				u := units()[joined(words)]
				return joined(words), u != nil && u.kind != "temperature" // Those have no one factor.
			},
			"amount": func(words []string, _ time.Time) (any, bool) { return joined(words), measures(joined(words)) != nil },
		},
	}
}

func joined(words []string) string { return strings.Join(words, " ") }

func isIdiom(words []string) bool { return slices.Contains(idioms, joined(words)) }

// withLostSigns puts a sign between two figures, since the grammar's words have lost the "*" of "12 * 7".
func withLostSigns(words []string) (signed []string) {
	for i, word := range words {
		if i > 0 && isFigure(word) && (isFigure(strings.TrimPrefix(words[i-1], "-")) || words[i-1] == "%") {
			signed = append(signed, "*")
		}
		signed = append(signed, word)
	}
	return signed
}

// isSum takes in those that have no answer, such as a division by zero, so that the cause is told.
func isSum(words []string) bool {
	_, operations, err := evaluate(joined(words))
	return operations > 0 && !errors.Is(err, errUnread)
}

type sumArgs struct {
	Expression string `json:"expression" jsonschema:"such as (12.5 + 3) * 4, 15% of 80, 2^10 or sqrt(2)"`
}

func calculate(_ context.Context, a sumArgs) (tool.Result, error) {
	if len(a.Expression) > maxText {
		return tool.Result{}, errLong
	}
	answer, _, err := evaluate(a.Expression)
	if err != nil {
		return tool.Result{}, err
	}
	said := answer.say(sumPlaces)
	if asksShare().MatchString(a.Expression) {
		said += " percent"
	}
	return tool.Result{Reply: "That's " + said + "."}, nil
}

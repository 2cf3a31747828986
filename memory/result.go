package memory

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/memory/index"
)

var (
	courtesy = regexp.MustCompile(`(?i)(?:,\s*(?:will you|would you|ok|okay)|[,.]\s*(?:thanks|thank you)|,?\s+please)[.!?]*$`)
	inQuotes = regexp.MustCompile(`^["“]([^"“”]*)["”]\.?$`)
)

// Unadorned takes the politeness and the quotation marks from around the owner's words.
func Unadorned(text string) string {
	return inQuotes.ReplaceAllString(courtesy.ReplaceAllString(strings.TrimSpace(text), ""), "$1")
}

// Slot takes words that have a subject and fit. Those that speak of a password match nothing, so that the brain refuses them and keeps none.
func (m *Memory) Slot(fits func(words []string, text string) bool) tool.Slot {
	return func(words []string, _ time.Time) (any, bool) {
		text := strings.Join(words, " ")
		return text, Terms(text) != nil && !m.IsSecret(text) && fits(words, text)
	}
}

// Privately marks all that a tool says as Private, its errors too.
func Privately[A any](run func(context.Context, A) (tool.Result, error)) func(context.Context, A) (tool.Result, error) {
	return func(ctx context.Context, args A) (tool.Result, error) {
		result, err := run(ctx, args)
		result.Marks |= tool.Private
		return result, err
	}
}

// Found is the result of a search.
func Found(hits []index.Hit) tool.Result {
	lines, marks := Passages(hits)
	result := tool.Result{Reply: cmp.Or(strings.Join(lines, "\n"), Nothing), Marks: marks}
	for _, hit := range hits {
		result.Sources = append(result.Sources, Name(hit.Path))
	}
	return result
}

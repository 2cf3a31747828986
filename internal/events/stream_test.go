package events_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"jarvis/internal/events"
)

func TestAStreamThatIsCutGivesItsWholeEvents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := rapid.SliceOf(rapid.String()).Draw(t, "events")
		var stream string
		var ends []int
		for _, event := range sent {
			data, _ := json.Marshal(event)
			stream += rapid.SampledFrom([]string{"", ": ping\n", "id: 1\r\n", "data: {\n\n"}).Draw(t, "noise") + "data: " + string(data) + "\n"
			ends, stream = append(ends, len(stream)), stream+"\n"
		}
		cut := rapid.IntRange(0, len(stream)).Draw(t, "cut")
		whole, _ := slices.BinarySearch(ends, cut+1)
		if got := slices.Collect(events.Read[string](strings.NewReader(stream[:cut]))); !slices.Equal(got, sent[:whole]) {
			t.Fatalf("got %q, want %q", got, sent[:whole])
		}
	})
}

package n8n

import (
	"cmp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAWebhookIsTheSameHoweverItIsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		method := rapid.SampledFrom([]string{"", "GET ", "get ", "POST ", "Post "}).Draw(t, "method")
		path := rapid.StringMatching(`[a-f0-9][a-z0-9/-]{0,20}`).Draw(t, "path")
		entry := method + rapid.SampledFrom([]string{"", "/", "/webhook/"}).Draw(t, "prefix") + path
		if got := parse(entry); got != (webhook{cmp.Or(strings.ToUpper(strings.TrimSpace(method)), "POST"), path}) {
			t.Fatalf("%q gave %+v", entry, got)
		}
	})
}

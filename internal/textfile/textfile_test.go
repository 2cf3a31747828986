package textfile

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func TestATextIsTheSameHoweverItWasSaved(t *testing.T) {
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-z é語😀\n]{1,40}`).Draw(t, "text")
		lines := strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending"))
		saved, _ := rapid.SampledFrom(encodings).Draw(t, "encoding").NewEncoder().String(lines)
		if got, err := Decode(strings.NewReader(saved), "file", len(lines)); got != text || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
		if _, err := Decode(strings.NewReader(saved), "file", len(lines)-1); err == nil {
			t.Fatal("a byte over the limit passed")
		}
	})
}

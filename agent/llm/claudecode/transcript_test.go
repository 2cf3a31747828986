package claudecode

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestATranscriptThatIsCutGivesItsWholeLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "one.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		noise := rapid.SampledFrom([]string{"", "null\n", `{"message": {"content": 7}}` + "\n", `{"type": "user", "message": {"content": [null, {"text": []}]}}` + "\n"})
		var file string
		var said []string
		var ends []int
		for _, text := range rapid.SliceOf(rapid.StringMatching(`[a-zé]{1,9}`)).Draw(t, "texts") {
			file += noise.Draw(t, "noise") + fmt.Sprintf(`{"type": "assistant", "message": {"content": [{"text": %q}]}}`, text)
			said, ends, file = append(said, "Claude: "+text), append(ends, len(file)), file+"\n"
		}
		cut := rapid.IntRange(0, len(file)).Draw(t, "cut")
		if err := os.WriteFile(path, []byte(file[:cut]), 0o600); err != nil {
			t.Fatal(err)
		}
		info, _ := os.Stat(path)
		whole, _ := slices.BinarySearch(ends, cut+1)
		if got := readTranscript(path, info).Lines; !slices.Equal(got, said[:whole]) {
			t.Fatalf("got %q, want %q", got, said[:whole])
		}
	})
}

package staging

import (
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAPlanNamesOnlyFilesInsideItsFolder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fit := fitFiles(rapid.SliceOf(rapid.StringMatching(`(\.\.|[ab./\\: \n]){0,8}`)).Draw(t, "names"))
		if slices.ContainsFunc(fit, func(name string) bool { return !filepath.IsLocal(name) }) {
			t.Fatalf("got %q", fit)
		}
	})
}

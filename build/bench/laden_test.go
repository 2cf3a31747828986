package bench

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"jarvis/app"
	"jarvis/home"
	"jarvis/internal/testbed"
	"jarvis/plans/pipeline"
)

var laden = flag.Bool("laden", false, "time replies with a full vault, a large home, and a plan's build on every core")

// writeNotes fills a vault with short notes, no two alike.
func writeNotes(b *testing.B, vault string, count int) {
	must(b, os.MkdirAll(vault, 0o700))
	sentences := conversation(b)
	for n := range count {
		text := fmt.Sprintf("%s %d\n%s %[2]d\n", sentences[n], n, sentences[len(sentences)-1-n])
		must(b, os.WriteFile(filepath.Join(vault, fmt.Sprint(n, ".md")), []byte(text), 0o600))
	}
}

// busyTeam gives the settings for agents whose build keeps every core busy.
func busyTeam(b *testing.B) string {
	return testbed.ScriptedTeam(b, "for core in $(seq $(nproc)); do timeout 280 sha256sum /dev/zero & done; wait", func(*http.Request) {})
}

func isBuilding() bool {
	return exec.CommandContext(context.Background(), "pgrep", "-x", "sha256sum").Run() == nil
}

func buildOrder(b *testing.B) pipeline.Order {
	return pipeline.Order{Agent: "fixer", Task: "mend the greeting", Project: testbed.SampleRepository(b), Cloud: true}
}

// lade gives a JARVIS ten times the usual notes and lamps.
func lade(b *testing.B, a *app.App, vault string) {
	writeNotes(b, vault, 1500)
	must(b, a.Index.Sync(b.Context()))
	var attic home.Layout
	for n := range 100 {
		attic.Devices = append(attic.Devices, home.Device{Name: fmt.Sprint("Rafter Lamp ", n), Kind: home.Light, Room: "Attic"})
	}
	a.House.Set("attic", attic)
}

// keepBuilding starts a build, unless the last one is still at work.
func keepBuilding(b *testing.B, a *app.App) {
	if !isBuilding() {
		_, err := a.Pipelines.Start(b.Context(), buildOrder(b))
		must(b, err)
		testbed.Await(b, "the build to start", isBuilding)
	}
}

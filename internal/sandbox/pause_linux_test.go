package sandbox

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"jarvis/internal/testbed"
)

// startWatched starts a script whose grandchild has a process group of its own. A watcher in another session, which
// no pause reaches, keeps noting whether that is stopped. The script ends with the test.
func startWatched(t *testing.T, brisk bool) (state func() string) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	t.Cleanup(func() { cancel(); running.Wait() })
	running.Go(func() {
		_, _ = Command{Dir: dir, Brisk: brisk, Script: `timeout 600 sh -c 'setsid sh -c "
			while sleep 0.01; do grep State /proc/$$/status > new; mv new state; done" & exec sleep 600'; true`}.Run(ctx)
	})
	state = func() string {
		noted, _ := os.ReadFile(filepath.Join(dir, "state"))
		return string(noted)
	}
	testbed.Await(t, "the script's start", func() bool { return strings.Contains(state(), "sleeping") })
	return state
}

func TestAPauseStopsAllButBriskScriptsAndEndsByItself(t *testing.T) {
	build, brisk := startWatched(t, false), startWatched(t, true)
	stop := func(length time.Duration) {
		testbed.Await(t, "the stop", func() bool { pauseFor(length); return strings.Contains(build(), "stopped") })
	}
	goesOn := func() bool { return strings.Contains(build(), "sleeping") }

	stop(time.Hour)
	if got := brisk(); !strings.Contains(got, "sleeping") {
		t.Errorf("the brisk script has %s", got)
	}
	resume := Pause()
	resume()
	testbed.Await(t, "the script to be resumed", goesOn)

	stop(100 * time.Millisecond)
	testbed.Await(t, "the script to go on untold", goesOn)

	stop(time.Hour) // A paused script can be cancelled.
}

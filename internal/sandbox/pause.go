package sandbox

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	// longestPause ends a pause that nobody does. The supervisor keeps that time itself.
	longestPause = 3 * time.Second
	// lingering bridges the gaps between hearing, speaking and the first sound.
	lingering = 200 * time.Millisecond
)

// pausable has a chan time.Duration as a key for each script that gives way.
var pausable sync.Map

// Pause stops the scripts that aren't Brisk, until just after resume or for a few seconds at most. Even in the idle
// class they get turns on the cores, and each turn holds up all of a speech model's threads.
func Pause() (resume func()) {
	pauseFor(longestPause)
	return func() { pauseFor(lingering) }
}

func pauseFor(length time.Duration) {
	for script := range pausable.Range {
		select {
		case script.(chan time.Duration) <- length:
		default: // Speech never waits for a supervisor.
		}
	}
}

// passOnPauses tells a supervisor of each pause, in milliseconds, until ctx ends.
func passOnPauses(ctx context.Context, supervisor io.Writer) {
	lengths := make(chan time.Duration, 8)
	pausable.Store(lengths, nil)
	go func() {
		defer pausable.Delete(lengths)
		for {
			select {
			case <-ctx.Done():
				return
			case length := <-lengths:
				_, _ = fmt.Fprint(supervisor, length.Milliseconds()) // It fails only once the script has ended.
			}
		}
	}()
}

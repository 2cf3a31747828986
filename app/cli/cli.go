// Package cli is the command line. Each command is a client of the API: of the running JARVIS, or of one that it starts for itself.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"jarvis/app"
	"jarvis/app/api"
	"jarvis/home/gear"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/internal/version"
)

// A Desktop is the window, the tray and the hotkey.
type Desktop interface {
	// Check says why there can be no window. It must pass before Run or Alert.
	Check() error
	// Run returns when the owner quits, or ctx ends. The handler is nil for a JARVIS in another process.
	Run(ctx context.Context, client api.Client, handler http.Handler, inTray bool) error
	Show()
	// Alert shows a sentence to someone who may have no terminal.
	Alert(sentence string)
}

type cli struct {
	home    app.Home
	hud     fs.FS
	desktop Desktop
	json    bool
	inTray  bool
	restart restarter

	standIns []gear.Brand
}

// errReported is a failure that has been printed already.
var errReported = errors.New("reported")

// Main runs the command line, and returns the exit code. The stand-ins are for app.Open.
func Main(hud fs.FS, desktop Desktop, standIns ...gear.Brand) int {
	putOffCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	c := &cli{home: app.FindHome(), hud: hud, desktop: desktop, standIns: standIns}
	c.restart.environment = os.Environ()
	ctx, c.restart.end = context.WithCancel(ctx)
	root := &cobra.Command{
		Use: "jarvis", Short: "A voice assistant that lives on your desktop. With no command, opens its window.",
		Version: version.Number, SilenceUsage: true, SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.openWindow(cmd.Context()) },
	}
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print one JSON object a line")
	root.AddCommand(c.ask(), c.explain(), c.listen(), c.transcribe(), c.say(), c.skills(), c.doctor(), c.serve(), c.secret(), c.token())
	root.AddCommand(c.mcp(), c.approvals(), c.allowed(), c.audit())
	root.AddCommand(c.memory(), c.devices())
	root.AddCommand(c.proxy())
	root.AddCommand(c.keepass())
	root.AddCommand(c.pipelineCommands()...)
	root.AddCommand(c.profile(), c.backup(), c.restore())
	root.AddCommand(c.system())
	root.AddCommand(c.talk(), c.attach())
	root.Flags().BoolVar(&c.inTray, "tray", false, "start in the tray, with the window closed")
	cobra.MousetrapHelpText = "" // On Windows, cobra would refuse a double-click.

	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	switch command, err := root.ExecuteContextC(ctx); {
	case c.restart.wanted.Load():
		return c.restart.run()
	case err == nil:
		return 0
	case !started:
		fmt.Fprintf(os.Stderr, "%s\nSee: %s --help\n", strings.TrimSpace(err.Error()), command.CommandPath())
		return 2
	case ctx.Err() != nil:
		return 130
	case !errors.Is(err, errReported):
		fmt.Fprintln(os.Stderr, sentence(err))
	}
	return 1
}

// putOffCollection has the next collection of garbage wait for a heap of 32 MB, which a short command never reaches.
// Those after it come as usual.
func putOffCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// sentence falls back on the cause, since the terminal is the owner's and there may be no log yet.
func sentence(err error) string {
	if problem.Known(err) {
		return problem.Sentence(err)
	}
	return "Something went wrong: " + err.Error()
}

// print writes the value as JSON or the text for a person, whichever was asked for.
func (c *cli) print(value any, text string) error {
	if !c.json {
		_, err := fmt.Println(spoken.Printable(text))
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

package desktop

import (
	"cmp"
	"context"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb"

	"jarvis/app/desktop/webkit"
	"jarvis/internal/problem"
)

const pageOrigin = "wails://wails"

// Check loads the window's libraries, or says why there can be no window. Wails would panic.
func (*Desktop) Check() error {
	if err := checkDisplay(); err != nil {
		return err
	}
	return webkit.Load()
}

func checkDisplay() error {
	socket := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), "wayland-0")
	if !filepath.IsAbs(socket) {
		socket = filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), socket)
	}
	if _, err := os.Stat(socket); err == nil {
		return nil
	}
	xgb.Logger = log.New(io.Discard, "", 0)
	display, err := xgb.NewConn()
	if err != nil {
		return problem.Wrap(err, "There is no display to open a window on; start JARVIS from a desktop, or without a window by: jarvis serve")
	}
	display.Close()
	return nil
}

// raiseOther raises the attached window that is open already, if one is. Wails would do so too, but then exit with 1.
func raiseOther(ctx context.Context) bool {
	const name, path = "org.wails_app_" + attachedID + ".SingleInstance", "/org/wails_app_" + attachedID + "/SingleInstance"
	bus, err := dbus.ConnectSessionBus()
	if err != nil {
		return false
	}
	defer bus.Close()
	return bus.Object(name, path).CallWithContext(ctx, name+".SendMessage", dbus.FlagNoAutoStart, "{}").Err == nil
}

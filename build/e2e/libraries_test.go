package e2e

import (
	"debug/elf"
	"path/filepath"
	"slices"
	"testing"

	"jarvis/internal/testbed"
)

func TestOnlyTheWindowLoadsWebKit(t *testing.T) {
	p := testbed.NewProgram(t, "")
	program, err := elf.Open(p.Command[0])
	must(t, err)
	defer program.Close()
	symbols, err := program.DynamicSymbols()
	must(t, err)
	for _, symbol := range symbols {
		if symbol.Section == elf.SHN_UNDEF && elf.ST_BIND(symbol.Info) == elf.STB_GLOBAL && !slices.Contains([]string{"libc.so.6", "libm.so.6"}, symbol.Library) {
			t.Errorf("%s makes every command load a library; if Wails calls it, add it to app/desktop/webkit's stubs", symbol.Name)
		}
	}

	t.Log("With a WebKitGTK that can't be loaded, commands work, and the window says what to install.")
	write(p, "libwebkit2gtk-4.1.so.0", nil)
	write(p, "display", nil)
	p.Env = append(p.Env, "LD_LIBRARY_PATH="+p.Home, "WAYLAND_DISPLAY="+filepath.Join(p.Home, "display"))
	contains(t, p.Run("ask", "what is 12 times 14"), "168")
	_, said, _ := p.Try()
	contains(t, said, "sudo apt install libwebkit2gtk-4.1-0")
}

func TestALoopbackThatIsDownIsNamed(t *testing.T) {
	for _, setUp := range []string{"true", "ip link set lo up; ip address flush dev lo"} {
		p := testbed.NewProgram(t, "")
		p.Command = append([]string{"unshare", "--map-root-user", "--net", "sh", "-c", setUp + `; exec "$0" "$@"`}, p.Command...)
		_, said, _ := p.Try("explain", "hello")
		contains(t, said, "ip link set lo up")
	}
}

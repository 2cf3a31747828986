package setup

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/brain/skilltest"
	"jarvis/internal/download"
	"jarvis/internal/testbed"
	"jarvis/internal/wsl"
)

// A computer has only stand-ins on its PATH, so nothing can be installed for real.
type computer struct {
	*Setup
	*skilltest.Owner
	t       *testing.T
	bin     string
	notices chan string
	pulled  atomic.Value
}

func newComputer(t *testing.T, windows bool) *computer {
	c := &computer{t: t, bin: t.TempDir(), notices: make(chan string, 8)}
	t.Setenv("PATH", c.bin)
	t.Setenv("HOME", c.bin)
	t.Setenv("XDG_CURRENT_DESKTOP", "")
	testbed.Must(t, os.Symlink("/bin/sh", filepath.Join(c.bin, "sh")))
	c.Setup = New(Parts{
		Windows: windows, Version: "1.9.0", Now: time.Now,
		Linux: func() wsl.Linux { return wsl.Linux{Launcher: "wsl.exe"} },
		Ollama: func(context.Context) (wanted, answers, stocked bool) {
			return true, strings.Contains(c.calls(), "ollama serve"), c.pulled.Load() != nil
		},
		Pull: func(_ context.Context, model string, _ func(done, total int64)) error {
			c.pulled.Store(model)
			return nil
		},
		Shortcut: func() string { return "<Control><Alt>j" },
		Program:  func() (string, error) { return "/opt/Zoë's/jarvis", nil },
		Background: func(_ string, work func(context.Context, func(download.Progress)) tool.Notice) {
			go func() { c.notices <- work(t.Context(), func(download.Progress) {}).Text }()
		},
		Notify: func(_ context.Context, n tool.Notice) { c.notices <- n.Text },
	})
	c.Owner = skilltest.New(t, time.Now, c.Skill())
	return c
}

// standIn writes a program that notes its call. Its script may say "gives NAME" to install another.
func (c *computer) standIn(name, script string) {
	text := fmt.Sprintf("#!/bin/sh\ncd %s\nprintf '%%s\\n' \"${0##*/} $*\" >> calls\ngives() { /bin/ln -sf plain $1; }\n%s\n", c.bin, script)
	testbed.Must(c.t, os.WriteFile(filepath.Join(c.bin, name), []byte(text), 0o700))
	if name != "plain" {
		c.standIn("plain", "")
	}
}

func (c *computer) calls() string {
	calls, _ := os.ReadFile(filepath.Join(c.bin, "calls"))
	return string(calls)
}

func (c *computer) holds(got string, wanted ...string) {
	c.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			c.t.Errorf("got %q, want it to hold %q", got, want)
		}
	}
}

// install says a request, approves it, and waits for the notice.
func (c *computer) install(text, notice string) {
	c.t.Helper()
	if reply := c.Say(text); c.Asked == nil || !strings.Contains(reply, "I'm setting up") {
		c.t.Fatalf("%q gave %q, with the approval %v", text, reply, c.Asked)
	}
	c.holds(<-c.notices, notice)
}

func (c *computer) wantMissing(want ...string) {
	c.t.Helper()
	var got []string
	for _, lack := range c.Missing(c.t.Context()) {
		got = append(got, lack.Tool)
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("%v are missing, want %v", got, want)
	}
}

const grantingPkexec = `shift; exec "$@"`

func TestLinuxGetsEachThingForOnePassword(t *testing.T) {
	c := newComputer(t, false)
	c.standIn("pkexec", grantingPkexec)
	c.standIn("apt-get", `case "$*" in update) exit 100;; *mpv) gives mpv;; *git) gives git; gives bwrap;; esac`)
	c.standIn("curl", `echo "/bin/ln -s plain ollama"`)
	c.wantMissing("setup_model", "setup_player", "setup_sandbox")
	c.holds(c.Say("What is left to set up?"), "a language model, the radio's player and the sandbox")

	c.install("Install Ollama.", "A language model is ready.")
	c.holds(c.Asked.Question, "ollama.com as administrator", llm.Suggestion().Name)
	c.install("Set up the radio's player.", "The radio's player is ready.")
	c.install("Set up the sandbox for plans.", "is ready.")
	c.holds(c.calls(), "apt-get install -y curl zstd\ncurl -fsSL https://ollama.com/install.sh\nollama serve", "apt-get install -y mpv")
	if passwords := strings.Count(c.calls(), "pkexec"); passwords != 3 || c.pulled.Load() != llm.Suggestion().Name {
		t.Errorf("asked for %d passwords, and pulled %v", passwords, c.pulled.Load())
	}
	c.wantMissing()
	c.holds(c.Say("Install mpv."), "nothing to install")
}

func TestAFailureIsNeverCalledASuccess(t *testing.T) {
	for want, programs := range map[string]map[string]string{
		"I know only apt":             {"pkexec": grantingPkexec},
		"needs pkexec":                {"dnf": ""},
		"no administrator's password": {"dnf": "", "pkexec": "exit 126"},
		"The installation failed":     {"pacman": "exit 127", "pkexec": grantingPkexec},
		"I still can't find":          {"zypper": "", "pkexec": grantingPkexec},
	} {
		t.Run(want, func(t *testing.T) {
			c := newComputer(t, false)
			for name, script := range programs {
				c.standIn(name, script)
			}
			c.install("Install mpv.", want)
		})
	}
}

func TestWindowsUsesWingetAndWSL(t *testing.T) {
	c := newComputer(t, true)
	c.wantMissing("setup_model", "setup_player")
	c.install("Install mpv.", "App Installer")

	c.standIn("winget", `case $3 in Ollama.Ollama) gives ollama;; shinchiro.mpv) gives mpv;; esac`)
	c.standIn("wsl.exe", `case "$*" in *"--user root"*) : > equipped;; *bwrap*) test -e equipped;; *) exit 1;; esac`)
	c.wantMissing("setup_model", "setup_player", "setup_sandbox")
	for _, text := range []string{"Set up a language model.", "Install mpv.", "Set up the sandbox."} {
		c.install(text, "is ready.")
	}
	c.holds(c.calls(), "winget install --id Ollama.Ollama --exact", "ollama serve", "apt-get install -y bubblewrap git")
	c.wantMissing()
}

func TestOnlyTheOwnersHandInstalls(t *testing.T) {
	c := newComputer(t, false)
	c.standIn("pkexec", "")
	c.standIn("dnf", "")
	call := tool.Call{Tool: "setup_player", Args: tool.Args{}}
	if outcomes, held := c.Dispatcher.Dispatch(t.Context(), tool.Caller{ByModel: true}, call); held != nil || outcomes[0].Err == nil {
		t.Error("a model may ask for it")
	}
	_, held := c.Dispatcher.Dispatch(t.Context(), tool.Caller{Origin: tool.Voice}, call)
	if _, err := c.Dispatcher.Decide(t.Context(), held.ID, tool.Caller{Origin: tool.Voice}, tool.Yes); err == nil || c.calls() != "" {
		t.Errorf("a spoken yes gave %v, and ran %q", err, c.calls())
	}
}

func TestTheShortcutJoinsGNOMEsOthers(t *testing.T) {
	for before, after := range map[string]string{"@as []": "['" + shortcutPath + "']", "['/a/']": "['/a/', '" + shortcutPath + "']"} {
		c := newComputer(t, false)
		t.Setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
		testbed.Must(t, os.WriteFile(filepath.Join(c.bin, shortcutList), []byte(before), 0o600))
		c.standIn("gsettings", `if [ $1 = get ]; then /bin/cat $3; else printf %s "$4" > $3; fi`)
		c.install("Set up the talk shortcut.", "The talk shortcut is ready.")
		c.holds(c.calls(), shortcutList+" "+after, `command "'/opt/Zoë'\\''s/jarvis' talk"`, `binding "<Control><Alt>j"`)
	}
}

func TestUpdatesAreLookedForOnlyWhenWanted(t *testing.T) {
	var asked atomic.Int32
	releases := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		_, _ = fmt.Fprintf(w, `{"tag_name": %q}`, r.URL.Path[1:])
	}))
	defer releases.Close()
	c := newComputer(t, false)
	c.holds(c.Say("Check for software updates."), "setup.releases")
	go c.watchReleases(t.Context())
	for tag, want := range map[string]string{"v1.10": "1.10.0 is out", "1.9.0": "nothing newer", "v0.12.1-rc1": "nothing newer", "obey": "names no version"} {
		c.Settings.Set(Settings{Releases: releases.URL + "/" + tag})
		c.holds(c.Say("Is there a new version of you?"), want)
	}
	c.Settings.Set(Settings{CheckForUpdates: true, Releases: releases.URL + "/v2.0.0"})
	if c.holds(<-c.notices, "2.0.0 is out"); asked.Load() != 5 {
		t.Errorf("asked %d times, want 5", asked.Load())
	}
	if (&Settings{CheckForUpdates: true}).Validate() == nil {
		t.Error("the switch is taken without an address")
	}
}

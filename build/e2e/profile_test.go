package e2e

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"jarvis/app/api"
	"jarvis/internal/testbed"
)

// piping runs a command with a line on its standard input.
func piping(p *testbed.Program, line string, args ...string) string {
	command := p.Prepare(args...)
	command.Stdin = strings.NewReader(line + "\r\n")
	output, _ := command.CombinedOutput() // The output tells.
	return string(output)
}

func TestAGuestGetsNothingOfTheOwners(t *testing.T) {
	const pin = "73914682"
	p := withoutSpeech(t)
	contains(t, p.Run("ask", "guest mode"), "jarvis profile pin")
	contains(t, piping(p, pin, "profile", "pin"), "owner profile")
	laptop := addToken(p, "laptop --scope chat --private")
	backup := filepath.Join(t.TempDir(), "backup.zip")
	p.Run("backup", backup)
	running := p.Start("serve", "--port", "0")
	own := api.Client{URL: running.URL, Token: running.Token}
	secrets := []string{
		"remind me tomorrow at 5 pm to buy rhubarb", "remember that my locker holds rhubarb", "add rhubarb to my shopping list", "take a note that rhubarb is ripe",
		"my guest pin is " + pin, "set an alarm for 9 am called rhubarb", "download a model",
	}
	for _, text := range secrets {
		chat(t, own, text)
	}
	approval := waiting(t, own, 1)[0].ID
	events, err := own.Events(t.Context())
	must(t, err)
	contains(t, chat(t, own, "switch to guest mode").Reply, "Guest mode is on")
	vault := func() (all []string) {
		must(t, filepath.WalkDir(filepath.Join(p.Home, "vault"), func(name string, _ fs.DirEntry, err error) error {
			if filepath.Base(name) == "Conversations" { // The owner's last turns may still be on their way there.
				return fs.SkipDir
			}
			data, _ := os.ReadFile(name) // A folder has none.
			all = append(all, name, string(data))
			return err
		}))
		return all
	}
	before := vault()
	hides := func(what, seen string) {
		t.Helper()
		if strings.Contains(strings.ToLower(seen), "rhubarb") {
			t.Errorf("%s gave %s", what, seen)
		}
	}

	t.Log("Turns.")
	for _, client := range []api.Client{own, {URL: running.URL, Token: laptop}} {
		for _, text := range []string{
			"say that again", "undo that", "yes", "what are my reminders", "delete all my alarms", "what is on my shopping list", "add quince to my shopping list",
			"what do you remember about my locker", "remember that I like quince", "forget my locker", "search my notes for ripe", "list my aliases", "dictate a note",
			"what is on my calendar today", "give me my briefing", "leave guest mode", pin, "it's " + strings.Join(strings.Split(pin, ""), " "),
		} {
			turn := chat(t, client, text)
			hides(text, turn.Reply)
			for _, call := range turn.Calls {
				if call.OK && !slices.Contains([]string{"assistant_repeat", "profile_owner", "briefing_give"}, call.Tool) {
					t.Errorf("%q ran %s", text, call.Tool)
				}
			}
		}
	}
	contains(t, chat(t, own, "set a timer for one hour").Reply, "1 hour")
	contains(t, chat(t, own, "say that again").Reply, "1 hour")
	contains(t, chat(t, own, "undo that").Reply, "Undone")
	contains(t, chat(t, own, "what time is it in Quito").Reply, "Quito")
	for event := range events {
		seen, _ := json.Marshal(event) // It came from JSON.
		if hides("the events", string(seen)); bytes.Contains(seen, []byte(pin)) {
			t.Errorf("an event has the PIN: %s", seen)
		}
		if event.Turn != nil && strings.Contains(event.Turn.Reply, "Quito") {
			break
		}
	}

	t.Log("Every route.")
	open := strings.Fields(`/api/health /api/status /api/history /api/timers /api/skills /api/face /api/chat /api/chat/stream /api/tools/tool
		/api/transcribe /api/listen /api/speech /api/say /api/voice/action /api/window /api/profile/guest /api/profile/owner
		/api/desktop /api/desktop/keys /api/desktop/interrupt`)
	described, err := api.Get[struct{ Paths map[string]map[string]any }](t.Context(), own, "/api/openapi.json")
	must(t, err)
	for path, methods := range described.Paths {
		for method := range methods {
			path := strings.NewReplacer("{id}", approval, "{", "", "}", "").Replace(path)
			if route := strings.ToUpper(method) + " " + path; route != "GET /api/events" {
				status, answer := request(t, own, route, "{}")
				if hides(route, answer); (status != http.StatusForbidden) != slices.Contains(open, path) {
					t.Errorf("%s gave %d", route, status)
				}
			}
		}
	}
	for _, route := range []string{"POST /api/tools/reminder_list", "POST /api/tools/dictation_start"} {
		_, answer := request(t, own, route, "{}")
		contains(t, answer, "isn't open to a guest")
	}

	t.Log("The command line and MCP, after a kill.")
	running.Stop(syscall.SIGKILL)
	for _, line := range []string{"audit", "token list", "token add spy --scope owner", "approvals", "backup", "restore " + backup, "ask what are my reminders", "memory search ripe"} {
		stdout, stderr, _ := p.Try(strings.Fields(line)...)
		contains(t, stdout+stderr, "isn't open to a guest")
	}
	session := openMCP(t, &mcp.CommandTransport{Command: p.Prepare("mcp", "--skills", "reminder,clock", "--private")}, "")
	contains(t, <-use(t.Context(), session, "reminder_list", nil), "isn't open to a guest")
	contains(t, <-use(t.Context(), session, "clock_now", nil), "ok: ")
	contains(t, piping(p, "1111", "profile", "pin"), "isn't open to a guest")
	contains(t, piping(p, "1111", "profile", "owner"), "isn't the PIN")
	contains(t, p.Run("profile"), "guest profile")
	if after := vault(); !slices.Equal(after, before) {
		t.Errorf("the vault went from %q to %q", before, after)
	}

	t.Log("The owner finds all as it was, and nothing of the guest's words or the PIN.")
	contains(t, piping(p, pin, "profile", "owner"), "owner profile")
	contains(t, p.Run("ask", "what are my reminders"), "rhubarb")
	contains(t, p.Run("ask", "what alarms do I have"), "rhubarb")
	must(t, filepath.WalkDir(p.Home, func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(name) // A folder has none.
		if bytes.Contains(data, []byte(pin)) || bytes.Contains(data, []byte("quince")) || bytes.Contains(data, []byte("time is it in Quito")) {
			t.Errorf("%s kept too much", name)
		}
		return err
	}))
}

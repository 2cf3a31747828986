package pictures

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"jarvis/agent/tool"
	"jarvis/brain/skilltest"
	"jarvis/internal/download"
	"jarvis/internal/picture"
	"jarvis/internal/settings"
	"jarvis/internal/testbed"
)

// A bed simulates ComfyUI, whose course the prompt's words choose, and notes what happens in its order.
type bed struct {
	*skilltest.Owner
	settings *settings.Section[Settings]
	folder   string
	sockets  sync.Map
	work     sync.WaitGroup

	mu      sync.Mutex
	log     []string
	posted  string
	freeing int
}

func (b *bed) note(format string, args ...any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.log = append(b.log, fmt.Sprintf(format, args...))
}

func (b *bed) story() string {
	b.work.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	defer func() { b.log = nil }()
	return strings.Join(b.log, ", ")
}

func newBed(t *testing.T) *bed {
	b := &bed{folder: t.TempDir()}
	server := httptest.NewServer(b)
	t.Cleanup(server.Close)
	skill := New(Parts{
		Folder: picture.Folder(b.folder), Now: time.Now,
		Background: func(_ string, work func(context.Context, func(download.Progress)) tool.Notice) {
			b.work.Go(func() {
				if notice := work(t.Context(), func(p download.Progress) { b.note("%d/%d", p.Done, p.Total) }); notice.Text != "" {
					b.note("%s", notice.Text)
				}
			})
		},
		MakeRoom: func(context.Context) (func(), error) { b.note("unload"); return func() { b.note("reload") }, nil },
	})
	b.settings, b.Owner = skill.Settings.(*settings.Section[Settings]), skilltest.New(t, time.Now, skill)
	b.change(func(s *Settings) { s.Server = server.URL })
	return b
}

func (b *bed) change(edit func(*Settings)) {
	s := b.settings.Get()
	edit(&s)
	b.settings.Set(s)
}

func (b *bed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.Method + " " + r.URL.Path {
	case "GET /ws":
		socket := make(chan *websocket.Conn, 1)
		b.sockets.Store(r.FormValue("clientId"), socket)
		conn, _ := websocket.Accept(w, r, nil)
		socket <- conn
	case "POST /prompt":
		b.prompt(w, r)
	case "GET /history/job":
		fmt.Fprint(w, `{"job": {"outputs": {"a": {"images": [{"filename": "p.png", "type": "temp"}]}, "save": {"images": [{"filename": "a b.png", "subfolder": "", "type": "output"}]}}}}`)
	case "GET /view":
		if r.FormValue("filename") == "a b.png" {
			_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 8, 8)))
		}
	case "POST /interrupt":
		b.note("interrupt")
	case "GET /system_stats": // The memory is free only at the second look.
		b.mu.Lock()
		b.freeing++
		held := b.freeing % 2 << 33
		b.mu.Unlock()
		if fmt.Fprintf(w, `{"devices": [{"type": "cuda", "torch_vram_total": %d}]}`, held); held == 0 {
			b.note("freed")
		}
	}
}

func (b *bed) prompt(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Prompt json.RawMessage
		Client string `json:"client_id"`
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	graph := string(request.Prompt)
	b.mu.Lock()
	b.posted = graph
	b.mu.Unlock()
	socket, _ := b.sockets.Load(request.Client)
	conn := <-socket.(chan *websocket.Conn)
	send := func(kind, data string) {
		_ = conn.Write(r.Context(), websocket.MessageText, fmt.Appendf(nil, `{"type": %q, "data": {%s}}`, kind, data))
	}
	if strings.Contains(graph, "missing") {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error": {"message": "Prompt outputs failed validation"}, "node_errors": {"model": {"errors": [{"message": "Value not in list", "details": "ckpt_name"}]}}}`)
		return
	}
	fmt.Fprint(w, `{"prompt_id": "job"}`)
	w.(http.Flusher).Flush()
	send("executing", `"node": null, "prompt_id": "another"`)
	_ = conn.Write(r.Context(), websocket.MessageBinary, make([]byte, 40_000))
	send("progress", `"value": 2, "max": 4, "prompt_id": "job"`)
	switch {
	case strings.Contains(graph, "forever"):
	case strings.Contains(graph, "crash"):
		_ = conn.CloseNow()
	case strings.Contains(graph, "huge"):
		send("execution_error", `"prompt_id": "job", "exception_message": "out of memory"`)
	default:
		send("executing", `"node": null, "prompt_id": "job"`)
	}
}

func TestAPictureIsMadeWhileTheModelIsAway(t *testing.T) {
	b := newBed(t)
	b.Expect(`Draw a wide picture of a "red" fox`, "I'm making it now.")
	story := b.story()
	saved, _ := filepath.Glob(filepath.Join(b.folder, "*.png"))
	if len(saved) != 1 || story != "0/1, unload, 2/4, freed, reload, Here's your picture.\n\n![a red fox](picture:"+filepath.Base(saved[0])+")" {
		t.Errorf("got %q and %q", story, saved)
	}
	if !strings.Contains(b.posted, `"text":"a \"red\" fox"`) || !strings.Contains(b.posted, `"width":1344`) {
		t.Errorf("posted %s", b.posted)
	}
	for _, text := range []string{"draw the curtains", "make a picture of that", "take a picture of me"} {
		b.Expect(text, "")
	}
}

func TestTheModelReturnsAfterAFailure(t *testing.T) {
	b := newBed(t)
	for prompt, cause := range map[string]string{"missing": "Value not in list: ckpt_name", "crash": "went away", "huge": "out of memory"} {
		b.Expect("make an image of something "+prompt, "I'm making it now.")
		if story := b.story(); !strings.Contains(story, "reload, I couldn't make that picture.") || !strings.Contains(story, cause) {
			t.Errorf("%s: %s", prompt, story)
		}
	}
	first := b.Call("picture_make", tool.Args{"prompt": "forever"})
	b.Expect("make a picture of a cat", "I'm still making the last picture; ask again when it is here.")
	testbed.Await(t, "progress", func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return slices.Contains(b.log, "2/4")
	})
	testbed.Must(t, first.Undo(t.Context()))
	if story := b.story(); story != "0/1, unload, 2/4, interrupt, freed, reload" {
		t.Errorf("got %s", story)
	}
}

func TestWhatIsWrongBeforehandUnloadsNothing(t *testing.T) {
	b := newBed(t)
	path := filepath.Join(b.folder, "own.json")
	b.change(func(s *Settings) { s.Workflow, s.Unload = path, false })
	for text, want := range map[string]string{
		`{"nodes": [], "links": []}`: "isn't a workflow in API format", `{"1": {"class_type": "A", "inputs": {"text": "cat"}}}`: "has no place for the description",
		"\ufeff" + `{"1": {"class_type": "A", "inputs": {"text": "{{prompt}}, in ink"}}}`: "making it now",
	} {
		testbed.Must(t, os.WriteFile(path, []byte(text), 0o600))
		if got := b.Say("make a picture of a cat"); !strings.Contains(got, want) || strings.Contains(b.story(), "load") {
			t.Errorf("%s gave %q", text, got)
		}
	}
	gone := httptest.NewServer(http.NotFoundHandler())
	defer gone.Close()
	b.change(func(s *Settings) { s.Workflow, s.Unload, s.Server = "", true, gone.URL })
	if b.Expect("make a picture of a cat", "ComfyUI isn't answering; start it, or check pictures.server."); b.story() != "" || !strings.Contains(b.posted, "a cat, in ink") {
		t.Errorf("posted %s", b.posted)
	}
}

package index

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"jarvis/agent/tool"
	"jarvis/internal/embed"
	"jarvis/internal/testbed"
	"jarvis/memory/vault"
)

var (
	must = testbed.Must
	// now is a Wednesday.
	now = time.Date(2024, 3, 13, 10, 0, 0, 0, time.UTC)
)

func init() { testbed.UseBuiltLibraries() }

type rig struct {
	*Index
	t        *testing.T
	embedded atomic.Int32
}

func newRig(t *testing.T, files map[string]string) *rig {
	r := open(t, vault.Settings{Folder: t.TempDir()}, filepath.Join(t.TempDir(), "index.db"))
	for name, text := range files {
		r.put(r.vault.Locate(name), text)
	}
	return r
}

func open(t *testing.T, settings vault.Settings, path string) *rig {
	r := &rig{Index: New(vault.At(settings), path), t: t}
	r.Embed = func(ctx context.Context, text string) (embed.Vector, error) {
		r.embedded.Add(1)
		return embed.Text(ctx, text)
	}
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

func (r *rig) restart() *rig {
	must(r.t, r.Close())
	return open(r.t, r.vault.Settings(), r.path)
}

func (r *rig) put(path, text string) {
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(r.t, os.WriteFile(path, []byte(text), 0o600))
}

// top is the first hit that is related, if any.
func (r *rig) top(text string) Hit {
	r.t.Helper()
	hits, err := r.Search(r.t.Context(), Query{Text: text, Now: now})
	must(r.t, err)
	return append(slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Relevance < Related }), Hit{})[0]
}

func (r *rig) want(text, path string) Hit {
	r.t.Helper()
	hit := r.top(text)
	if hit.Path != path {
		r.t.Errorf("%q finds %+v, want %q", text, hit, path)
	}
	return hit
}

func (r *rig) run() {
	var running sync.WaitGroup
	running.Go(func() { r.Run(r.t.Context(), func(error) {}) })
	r.t.Cleanup(running.Wait)
}

// await looks without searching, which would scan.
func (r *rig) await(what string, done func(files map[string]*file) bool) {
	r.t.Helper()
	testbed.Await(r.t, what, func() (ok bool) {
		must(r.t, r.use(func() error { ok = done(r.table.byPath); return nil }))
		return ok
	})
}

const facts = "# Facts\n- I drive a blue Volvo estate.\n- The safe opens with quokka 4471.\n- My sister is allergic to peanuts.\n"

func TestNotesAreFoundByWordsMeaningAndDate(t *testing.T) {
	r := newRig(t, map[string]string{
		"Facts.md": facts, "Daily/2024-03-12.md": "Repotted the ferns.", "Daily/2024-03-04.md": "Descaled the kettle.",
		"Trip.MD":   "\ufeff---\r\nDate: 2023-06-20\r\nuntrusted: true\r\naliases: [Lisboa]\r\n---\r\nWe ate at a caf\xe9 by the river.\r\n",
		"Brick.txt": "zebra", ".trash/Old.md": "zebra", "Templates/Car.md": "What car do I have?",
	})
	if hit := r.want("what car do I have", "Facts.md"); hit.Snippet != "I drive a blue Volvo estate." || hit.Marks != tool.Private {
		t.Errorf("the hit is %+v", hit)
	}
	if hit := r.want("cafes", "Trip.MD"); hit.Marks != tool.Private|tool.Untrusted || hit.Date.Format(time.DateOnly) != "2023-06-20" {
		t.Errorf("the hit is %+v", hit)
	}
	for text, path := range map[string]string{
		"lisboa": "Trip.MD", "quokka": "Facts.md", "what did I do yesterday?": "Daily/2024-03-12.md", "what happened last week": "Daily/2024-03-04.md",
		"what did I write in June": "Trip.MD", "zebra": "", "when does my passport expire": "", `" OR * (`: "", " ": "",
	} {
		r.want(text, path)
	}
}

func TestPeriodsAreRead(t *testing.T) {
	for text, want := range map[string]string{
		"3 days ago": "2024-03-10 2024-03-10", "what I said on Monday": "2024-03-11 2024-03-11", "this morning": "2024-03-13 2024-03-13",
		"last night": "2024-03-12 2024-03-12", "last weekend": "2024-03-09 2024-03-10", "two weeks ago": "2024-02-26 2024-03-03",
		"the past 3 days": "2024-03-10 2024-03-13", "last month": "2024-02-01 2024-02-29", "in May": "2023-05-01 2023-05-31",
		"on May 3rd, 2022": "2022-05-03 2022-05-03", "on 8 February": "2024-02-08 2024-02-08", "in October 2021": "2021-10-01 2021-10-31",
		"the summer of 2022": "2022-06-01 2022-08-31", "in 2021": "2021-01-01 2021-12-31",
		"may I see the second draft": "", "is this mine": "", "Cyberpunk 2077": "", "movie night": "",
	} {
		got := ""
		if p, _ := periodIn(text, now); p.first != 0 {
			got = p.first.start(time.UTC).Format(time.DateOnly) + " " + p.last.start(time.UTC).Format(time.DateOnly)
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestFormsOfAWordAreOneTerm(t *testing.T) {
	for forms := range strings.SplitSeq("paint painted painting paints, study studies studied studying, run ran running, hike hiking hikes, "+
		"donate donated donation, try tried tries, class classes, café CAFE, favourite favourites, adopt adopted adoption, call called", ",") {
		if terms := termsOf(forms); len(slices.Compact(terms)) != 1 {
			t.Errorf("%q differ", forms)
		}
	}
}

func wantPassages(t interface{ Fatalf(string, ...any) }, text string) {
	f, table := &file{name: "n.md", source: &source{isVault: true}}, newTable()
	passages, ok := unpack(pack(f.describe(text)))
	if table.add(f, passages); !ok {
		t.Fatalf("the passages don't read back")
	}
	for i, span := range f.spans {
		if start, end := f.bounds(text, i); checksum(f.wording(text, i, start, end)) != span.sum || len(f.snippet(text, i)) > maxSnippet {
			t.Fatalf("passage %d isn't found again", i)
		}
	}
	if p, _ := periodIn(text[:min(len(text), 100)], now); p.last < p.first {
		t.Fatalf("the period is %+v", p)
	}
}

func TestAnyTextMakesPassagesThatCanBeShown(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"---\n", "a: b\n", "# Top\n", "- ", "word ", "Why?", "\n", "[[", "]]", "2024-02-30", strings.Repeat("語", 300)}))
	rapid.Check(t, func(t *rapid.T) { wantPassages(t, strings.Join(pieces.Draw(t, "text"), "")) })
}

func FuzzPassages(f *testing.F) {
	f.Add("---\ndate: 8 May 2023\n---\n# Top\n- [x] Why?\n[[a|b]] in the past 3 days")
	f.Add("last winter, 2 weeks ago")
	f.Fuzz(func(t *testing.T, text string) { wantPassages(t, vault.Decode([]byte(text))) })
}

func TestANoteThatWasLockedIsTriedAgain(t *testing.T) {
	r := newRig(t, map[string]string{"Boiler.md": "The boiler was serviced in October."})
	must(t, r.use(func() error {
		locked, err := r.sources[0].read("Boiler.md", func(string) (string, error) { return "", &os.PathError{Err: os.ErrPermission} })
		return errors.Join(err, r.commit([]change{locked}))
	}))
	r.want("boiler serviced", "Boiler.md")
}

func TestWhatIsForgottenLeavesNoTrace(t *testing.T) {
	r := newRig(t, map[string]string{"Facts.md": facts, "Wombat secret.md": "Hush."})
	must(t, r.Sync(t.Context()))
	exact, err := embed.Text(t.Context(), "The safe opens with quokka 4471.")
	must(t, err)
	traces := func() (found int) {
		stored, _ := os.ReadFile(r.path)
		log, _ := os.ReadFile(r.path + "-wal")
		for _, trace := range [][]byte{[]byte("quokka"), []byte("Wombat"), binary.LittleEndian.AppendUint32(nil, termsOf("quokka")[0]), quantise(exact)[:32]} {
			if bytes.Contains(slices.Concat(stored, log), trace) {
				found++
			}
		}
		return found
	}
	if found := traces(); found != 3 {
		t.Fatalf("%d traces beforehand, want a name, a hash and a vector", found)
	}
	r = r.restart()
	_, err = r.vault.Edit("Facts.md", func(old string) (string, error) {
		return strings.Replace(old, "- The safe opens with quokka 4471.\n", "", 1), nil
	})
	must(t, err)
	_, err = r.vault.Remove("Wombat secret.md")
	must(t, err)
	if must(t, r.Sync(t.Context())); traces() != 0 || r.embedded.Load() != 0 {
		t.Errorf("%d traces are left, and %d passages were embedded again", traces(), r.embedded.Load())
	}
	r.want("quokka", "")
	_, err = r.vault.Remove("Facts.md")
	must(t, err)
	r.want("Volvo", "")
}

func TestOutsideChangesAreFollowedAndEmbeddingWaits(t *testing.T) {
	r := newRig(t, map[string]string{"a/b/Facts.md": facts})
	var resting atomic.Bool
	resting.Store(true)
	r.Resting = resting.Load
	r.run()
	r.await("the words", func(files map[string]*file) bool { return files["a/b/Facts.md"] != nil })
	if r.embedded.Load() != 0 {
		t.Error("it embedded while resting")
	}
	r.want("peanut allergies of my sister", "a/b/Facts.md")
	resting.Store(false)
	embedded := func(name string) {
		t.Helper()
		r.await(name, func(files map[string]*file) bool {
			return len(files) == 1 && files[name] != nil && !files[name].isPending()
		})
	}
	embedded("a/b/Facts.md")
	before := r.embedded.Load()
	must(t, os.Rename(r.vault.Locate("a"), r.vault.Locate("c")))
	embedded("c/b/Facts.md")
	must(t, os.Rename(r.vault.Locate("c/b/Facts.md"), r.vault.Locate("c/b/Mine.md")))
	if embedded("c/b/Mine.md"); r.embedded.Load() != before+1 {
		t.Errorf("renaming embedded %d passages, want only the title", r.embedded.Load()-before)
	}
	r.put(r.vault.Locate("c/b/Mine.md"), "Sold.")
	r.await("the edit", func(files map[string]*file) bool { return files["c/b/Mine.md"].sum == checksum("Sold.") })
	must(t, os.Remove(r.vault.Locate("c/b/Mine.md")))
	r.await("the deletion", func(files map[string]*file) bool { return len(files) == 0 })
}

func TestAnUnmountedVaultKeepsItsIndex(t *testing.T) {
	r := newRig(t, map[string]string{"Facts.md": facts})
	must(t, r.Sync(t.Context()))
	r = r.restart()
	away := filepath.Join(t.TempDir(), "Facts.md")
	must(t, os.Rename(r.vault.Locate("Facts.md"), away))
	r.recollect()
	_, write := r.vault.Edit("New.md", func(string) (string, error) { return "x", nil })
	if _, err := r.Search(t.Context(), Query{Text: "Volvo"}); !errors.Is(err, vault.ErrOffline) || !errors.Is(write, vault.ErrOffline) {
		t.Errorf("the search gave %v, and a write %v", err, write)
	}
	must(t, os.Rename(away, r.vault.Locate("Facts.md")))
	if must(t, r.Sync(t.Context())); r.embedded.Load() != 0 {
		t.Error("it was embedded again")
	}
	r.want("Volvo", "Facts.md")
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	r := newRig(t, map[string]string{"Facts.md": facts})
	const page = 4096
	for at := 0; at < 5*page; at += page {
		must(t, errors.Join(r.Sync(t.Context()), r.Close()))
		stored, err := os.ReadFile(r.path)
		must(t, err)
		copy(stored[at:], bytes.Repeat([]byte{0xa5}, page))
		r.put(r.path, string(stored))
		r = r.restart()
		r.want("what car do I have", "Facts.md")
	}
}

func TestAFullDiskKeepsTheIndexUnlessSomethingIsToBeForgotten(t *testing.T) {
	r := newRig(t, map[string]string{"Facts.md": facts})
	must(t, r.Sync(t.Context()))
	fill := func() { // The limit ends with the connection, which a failure closes.
		must(t, r.use(func() error { _, err := r.db.Exec("PRAGMA max_page_count = 1"); return err }))
	}
	writeMuch := func(name string) {
		var text strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&text, "word%d ", i)
		}
		fill()
		_, err := r.vault.Edit(name, func(string) (string, error) { return text.String(), nil })
		if must(t, err); !slices.Contains(r.owed, name) {
			t.Fatal("the index had room")
		}
	}
	writeMuch("Long.md")
	r.Scrub()
	r.await("both notes, the first with its vectors", func(files map[string]*file) bool {
		return len(files) == 2 && !files["Facts.md"].isPending()
	})
	writeMuch("Facts.md")
	fill()
	r.Scrub()
	if _, err := os.Stat(r.path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the index that holds the old facts is still there: %v", err)
	}
}

func TestDocumentsAreSearchedAndWhatIsSkippedIsNamed(t *testing.T) {
	home := t.TempDir()
	r := open(t, vault.Settings{Folder: filepath.Join(home, "Vault"), Documents: []string{home}}, filepath.Join(t.TempDir(), "index.db"))
	for name, text := range map[string]string{
		"Lease.txt": "The deposit is 900 pounds.", "Broken.docx": "no", "Vault/Facts.md": facts, "Vault/Private/Diary.md": "zebra", "Vault/Private/Diary.txt": "zebra",
		"Vault/Facts.sync-conflict-20240101-120000-ABC.md": "walrus", "Vault/Huge.md": strings.Repeat(" ", vault.MaxNote+1),
	} {
		r.put(filepath.Join(home, name), text)
	}
	if r.top("zebra").Path == "" {
		t.Error("the diary isn't found before it is excluded")
	}
	settings := r.vault.Settings()
	settings.Exclude = []string{"private"}
	r.Reconfigure(settings)
	r = r.restart()
	if hit := r.want("how much is the deposit", filepath.Join(home, "Lease.txt")); hit.Marks != tool.Private|tool.Untrusted {
		t.Errorf("the hit is %+v", hit)
	}
	r.want("zebra", "")
	r.want("walrus", "")
	detail, err := r.Check(t.Context())
	for _, part := range []string{"notes: 1, documents: 1", "Broken.docx: it is damaged", "ABC.md: it is a sync conflict", "Huge.md is over"} {
		if !strings.Contains(detail, part) || err != nil {
			t.Errorf("the check lacks %q: %s, %v", part, detail, err)
		}
	}
}

func TestALargeVaultIsSearchedByWordsBeforeItIsEmbedded(t *testing.T) {
	r := newRig(t, nil)
	for n := range longWork {
		r.put(r.vault.Locate(fmt.Sprintf("%d.md", n)), fmt.Sprint("Parcel code", n))
	}
	if waiting, err := r.SyncWithin(t.Context(), 10); waiting != longWork || err != nil {
		t.Fatalf("%d wait: %v", waiting, err)
	}
	r.want("parcel code17", "17.md")
	ctx, stop := context.WithCancel(t.Context())
	var shown []int64
	r.OnProgress = func(done, _ int64) {
		if shown = append(shown, done); len(shown) == 3 {
			stop()
		}
	}
	if err := r.Sync(ctx); !errors.Is(err, context.Canceled) || len(shown) != 4 || shown[2] <= shown[1] || shown[3] != 0 {
		t.Errorf("progress went %v, and ended with %v", shown, err)
	}
}

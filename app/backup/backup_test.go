package backup

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jarvis/internal/problem"
	"jarvis/internal/store"
	"jarvis/internal/testbed"
)

var must = testbed.Must

type files = map[string]string

func put(t *testing.T, dir string, all files) {
	for name, text := range all {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
}

func contents(t *testing.T, from fs.FS) files {
	all := files{}
	must(t, fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = fs.ReadFile(from, name)
			all[name] = string(data)
		}
		return err
	}))
	return all
}

func unzipped(t *testing.T, file string) files {
	reader, err := zip.OpenReader(file)
	must(t, err)
	defer reader.Close()
	return contents(t, reader)
}

// sql returns the first column of each row.
func sql(t *testing.T, home, statement string) (text string) {
	must(t, execute(t.Context(), filepath.Join(home, database), func(db *store.DB) error {
		rows, err := store.Query(t.Context(), db, func(row store.Row) (s string, err error) { return s, row.Scan(&s) }, statement)
		text = strings.Join(rows, " ")
		return err
	}))
	return text
}

// state is all that a restore is to bring back.
func state(t *testing.T, home string) files {
	all := contents(t, os.DirFS(home))
	maps.DeleteFunc(all, func(name, _ string) bool { return !belongs(name) })
	all[database] = sql(t, home, "SELECT name FROM choices ORDER BY name")
	return all
}

func same(t *testing.T, got, want files) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func restoreFrom(t *testing.T, home, file string) {
	t.Helper()
	must(t, Stage(t.Context(), home, file, func(string) error { return nil }))
	must(t, Commit(home))
	must(t, Finish(t.Context(), home, time.Now()))
}

func kept(t *testing.T, home, pattern string) []string {
	found, err := filepath.Glob(filepath.Join(Kept(home), "before-restore-"+pattern))
	must(t, err)
	return found
}

// changedHome has changed in every way since its backup.
func changedHome(t *testing.T) (home, file string, then, now files) {
	home = t.TempDir()
	put(t, home, files{
		settings: "\ufefflanguage = 'it'\r\n", "personas/hal.md": "Dave", "vault/Same.md": "same", "vault/Città/Plan.md": "old\r\n", "vault/photo.png": "png",
		"vault/.obsidian/app.json": "{}", "token": "secret", "profile.json": "{}", "index.db": "words", "jarvis.log": "log",
	})
	sql(t, home, "INSERT INTO choices VALUES ('old', '1')")
	sql(t, home, "INSERT INTO tokens VALUES ('revoked', x'01', 'chat', '', 0, 0)")
	must(t, os.Symlink(filepath.Join(home, "token"), filepath.Join(home, "vault", "link.md")))
	report, err := Write(t.Context(), home, t.TempDir(), time.Now())
	if must(t, err); report.Files != 6 || len(report.Skipped) != 1 {
		t.Fatalf("got %+v", report)
	}
	then = state(t, home)
	put(t, home, files{settings: "", "connections.json": "{}", "vault/Città/Plan.md": "new!!", "vault/Later.md": "later"})
	must(t, os.Remove(filepath.Join(home, "personas", "hal.md")))
	sql(t, home, "UPDATE choices SET name = 'new'")
	sql(t, home, "UPDATE tokens SET name = 'present'")
	return home, report.File, then, state(t, home)
}

func TestARestoreGoesBackAndCanBeUndone(t *testing.T) {
	home, file, then, now := changedHome(t)
	want := []string{settings, manifestName, database, "personas/hal.md", "vault/Città/Plan.md", "vault/Same.md", "vault/photo.png"}
	if got := slices.Sorted(maps.Keys(unzipped(t, file))); !slices.Equal(got, want) || strings.Contains(unzipped(t, file)[database], "revoked") {
		t.Errorf("the backup has %q, or a token", got)
	}
	restoreFrom(t, home, file)
	same(t, state(t, home), then)
	if tokens := sql(t, home, "SELECT name FROM tokens"); tokens != "present" || !exists(filepath.Join(home, "vault/.obsidian/app.json")) {
		t.Errorf("the tokens are %q, or a hidden file has gone", tokens)
	}
	restoreFrom(t, home, kept(t, home, "*.zip")[0])
	same(t, state(t, home), now)

	fresh := t.TempDir()
	restoreFrom(t, fresh, file)
	same(t, state(t, fresh), then)
}

func TestTheOwnersOwnFoldersComeBackEvenIfLinked(t *testing.T) {
	home, _, _, _ := changedHome(t)
	elsewhere, fresh := t.TempDir(), t.TempDir()
	put(t, elsewhere, files{"morning.toml": "steps"})
	must(t, os.Symlink(elsewhere, filepath.Join(home, "routines")))
	put(t, home, files{"agents/poet.toml": "rhyme", "skills/own/SKILL.md": "how", "templates/app/.env": "secret", "phones.pem": "secret", "dashboard.html": "secret"})
	report, err := Write(t.Context(), home, t.TempDir(), time.Now())
	must(t, err)
	restoreFrom(t, fresh, report.File)
	for name, want := range map[string]bool{
		"routines/morning.toml": true, "agents/poet.toml": true, "skills/own/SKILL.md": true, "templates": false, "phones.pem": false, "dashboard.html": false,
	} {
		if exists(filepath.Join(fresh, name)) != want {
			t.Errorf("%s is there: %v", name, !want)
		}
	}
}

// A fuse is a context that ends after so many looks, which stops a restore between any two reads.
type fuse struct {
	context.Context
	left *atomic.Int64
}

func (f fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestARestoreThatStopsIsFinishedLater(t *testing.T) {
	stops := 0
	for looks := int64(0); ; looks += 7 {
		home, file, then, now := changedHome(t)
		must(t, Stage(t.Context(), home, file, func(string) error { return nil }))
		same(t, state(t, home), now)
		must(t, Commit(home))
		short := fuse{t.Context(), new(atomic.Int64)}
		if short.left.Store(looks); Finish(short, home, time.Now()) == nil {
			break
		}
		stops++
		must(t, Finish(t.Context(), home, time.Now().Add(time.Second)))
		same(t, state(t, home), then)
		same(t, files{"": unzipped(t, kept(t, home, "*.zip")[0])["vault/Later.md"]}, files{"": "later"})
	}
	if stops < 5 {
		t.Errorf("it was stopped only %d times", stops)
	}
}

func TestADamagedHomeIsRestoredAndKept(t *testing.T) {
	home, file, then, _ := changedHome(t)
	put(t, home, files{database: "rubbish, and long enough to be read as a header", settings: "[[["})
	restoreFrom(t, home, file)
	same(t, state(t, home), then)
	if got := contents(t, os.DirFS(kept(t, home, "*")[0])); !strings.HasPrefix(got[database], "rubbish") || got[settings] != "[[[" || got["vault/Later.md"] != "later" {
		t.Errorf("kept %q", got)
	}
}

func TestADamagedDatabaseReplacesNoBackup(t *testing.T) {
	home, file, _, _ := changedHome(t)
	before, err := os.ReadFile(file)
	must(t, err)
	must(t, os.Truncate(filepath.Join(home, database), 0))
	_, err = Write(t.Context(), home, file, time.Now())
	if after, _ := os.ReadFile(file); !strings.Contains(fmt.Sprint(err), "is damaged") || string(after) != string(before) {
		t.Errorf("got %v, and a backup of %d bytes for one of %d", err, len(after), len(before))
	}
}

func TestAnOutsideVaultLosesNothing(t *testing.T) {
	home, notes := t.TempDir(), filepath.Join(t.TempDir(), "drive", "Notes")
	put(t, home, files{settings: fmt.Sprintf("vault = {folder = %q, exclude = ['diary']}", notes)})
	put(t, notes, files{"A.md": "old", "Gone.md": "gone", "film.mp4": "large", "Diary/B.md": "private"})
	sql(t, home, "SELECT 1")
	report, err := Write(t.Context(), home, "", time.Now())
	if must(t, err); !report.NotesOnly || report.Vault != 2 {
		t.Fatalf("got %+v", report)
	}
	put(t, notes, files{"A.md": "new", "Later.md": "later"})
	must(t, os.Remove(filepath.Join(notes, "Gone.md")))
	put(t, home, files{settings: ""}) // So the snapshot doesn't reach those notes.
	must(t, os.Chmod(filepath.Join(notes, "A.md"), 0o664))
	restoreFrom(t, home, report.File)
	if info, err := os.Stat(filepath.Join(notes, "A.md")); err != nil || info.Mode().Perm() != 0o664 {
		t.Errorf("the note lost its permissions: %v", err)
	}
	same(t, contents(t, os.DirFS(notes)), files{"A.md": "old", "Gone.md": "gone", "Later.md": "later", "film.mp4": "large", "Diary/B.md": "private"})
	same(t, contents(t, os.DirFS(kept(t, home, "*/vault")[0])), files{"A.md": "new"})

	must(t, os.RemoveAll(notes))
	must(t, os.Mkdir(notes, 0o700))
	_, err = Write(t.Context(), home, report.File, time.Now())
	if testbed.WantProblem(t, err, "connect its drive"); unzipped(t, report.File)["vault/A.md"] != "old" {
		t.Error("a bare mount point replaced the backup")
	}
	must(t, os.RemoveAll(filepath.Dir(notes)))
	_, err = Write(t.Context(), home, "", time.Now())
	for _, err := range []error{err, Stage(t.Context(), home, report.File, nil)} {
		if !strings.Contains(problem.Sentence(err), "connect its drive") {
			t.Errorf("with no drive, got %v", err)
		}
	}
}

func TestABadBackupChangesNothing(t *testing.T) {
	home, file, _, now := changedHome(t)
	good, err := os.ReadFile(file)
	must(t, err)
	// with makes a backup whose manifest is true to its files, unless that is among them.
	with := func(changes files, more ...func(*zip.Writer)) []byte {
		all := unzipped(t, file)
		delete(all, manifestName)
		if maps.Copy(all, changes); all[manifestName] == "" {
			listed, err := json.Marshal(manifest{format, slices.Collect(maps.Keys(all))})
			must(t, err)
			all[manifestName] = string(listed)
		}
		var data bytes.Buffer
		w := zip.NewWriter(&data)
		for name, text := range all {
			to, err := w.CreateHeader(&zip.FileHeader{Name: name})
			must(t, err)
			_, err = to.Write([]byte(text))
			must(t, err)
		}
		for _, add := range more {
			add(w)
		}
		must(t, w.Close())
		return data.Bytes()
	}
	raw := func(header zip.FileHeader) func(*zip.Writer) {
		return func(w *zip.Writer) {
			_, err := w.CreateRaw(&header)
			must(t, err)
		}
	}
	link := zip.FileHeader{Name: "vault/out"}
	link.SetMode(fs.ModeSymlink)
	newer := []byte(unzipped(t, file)[database])
	newer[63] = 200 // The last byte of user_version.
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"empty":             {nil, "isn't a backup"},
		"cut off":           {good[:len(good)-30], "cut off"},
		"another's":         {bytes.ReplaceAll(good, []byte(manifestName), []byte("jarvis-backup.jsom")), "isn't a backup"},
		"a changed byte":    {bytes.Replace(with(nil), []byte("Dave"), []byte("Dove"), 1), "damaged"},
		"a changed name":    {bytes.ReplaceAll(good, []byte("Same.md"), []byte("Some.md")), "damaged"},
		"newer":             {with(files{manifestName: `{"format": 2, "files": {}}`}), "newer JARVIS"},
		"a newer database":  {with(files{database: string(newer)}), "newer JARVIS"},
		"a bad database":    {with(files{database: strings.Repeat("rubbish", 99)}), "jarvis.db is damaged"},
		"an empty database": {with(files{database: ""}), "damaged"},
		"a way out":         {with(files{"vault/../../out.md": ""}), "no place"},
		"a Windows way out": {with(files{`vault/..\..\out.md`: ""}), "no place"},
		"a full path":       {with(files{filepath.Join(home, "out.md"): ""}), "no place"},
		"a token":           {with(files{"token": "theirs"}), "no place"},
		"a hidden file":     {with(files{"vault/.git/hooks/post-commit": ""}), "no place"},
		"a link":            {with(nil, raw(link)), "no place"},
		"twice":             {with(nil, raw(zip.FileHeader{Name: "vault/Same.md"})), "no place"},
		"too large":         {with(nil, raw(zip.FileHeader{Name: "vault/Big.md", UncompressedSize64: 1 << 63})), "8 GB"},
		"through a link":    {with(files{"vault/link.md": ""}), "in the way"},
		"bad settings":      {with(files{settings: "[[["}), "can't be used"},
	} {
		bad := filepath.Join(t.TempDir(), "bad.zip")
		must(t, os.WriteFile(bad, c.data, 0o600))
		if err := Stage(t.Context(), home, bad, func(string) error { return nil }); !strings.Contains(problem.Sentence(err), c.want) || IsStaged(home) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	if _, err := Write(t.Context(), home, filepath.Join(home, "vault", "Same.md"), time.Now()); err == nil {
		t.Error("a note was overwritten")
	}
	same(t, state(t, home), now)
}

func TestARestoreKeepsThePresentPhones(t *testing.T) {
	home, _, _, _ := changedHome(t)
	sql(t, home, "INSERT INTO choices VALUES ('telegram users', '[1,2]')")
	report, err := Write(t.Context(), home, t.TempDir(), time.Now())
	must(t, err)
	sql(t, home, "UPDATE choices SET value = '[1]' WHERE name = 'telegram users'")
	restoreFrom(t, home, report.File)
	if paired := sql(t, home, "SELECT value FROM choices WHERE name = 'telegram users'"); paired != "[1]" {
		t.Errorf("%s are paired", paired)
	}
}

func FuzzNoNameLeadsOutOfAHome(f *testing.F) {
	for _, seed := range []string{"vault/a/b.md", "vault/../token", "vault/.git/x", `skills/a\b`, database} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if belongs(name) && (!filepath.IsLocal(name) || filepath.ToSlash(filepath.Clean(name)) != name || strings.HasPrefix(filepath.Base(name), ".")) {
			t.Fatal("it was taken")
		}
	})
}

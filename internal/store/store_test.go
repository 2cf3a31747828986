package store

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"jarvis/internal/problem"
	"jarvis/internal/testbed"
)

var must = testbed.Must

func formats(scripts ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i, script := range scripts {
		files["migrations/"+string(rune('a'+i))+".sql"] = &fstest.MapFile{Data: []byte(script)}
	}
	return files
}

const first, second = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')", "ALTER TABLE notes ADD COLUMN at"

func notes(t *testing.T, path string, scripts ...string) string {
	t.Helper()
	db, err := open(t.Context(), path, formats(scripts...))
	must(t, err)
	texts, err := Query(t.Context(), db, func(row Row) (text string, err error) { err = row.Scan(&text); return text, err }, "SELECT text FROM notes")
	must(t, err)
	must(t, db.Close())
	return strings.Join(texts, ",")
}

func TestAMigrationKeepsTheDataAndASnapshot(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "Zoë's 100% #1 folder?")
	must(t, os.Mkdir(folder, 0o700))
	path := filepath.Join(folder, "test.db")
	notes(t, path, first)
	if _, err := open(t.Context(), path, formats(first, "DELETE FROM notes; NONSENSE")); err == nil {
		t.Error("a broken migration passed")
	}
	if got, snapshot := notes(t, path, first, second), notes(t, path+".format1", first); got != "kept" || snapshot != "kept" {
		t.Errorf("got %q, and %q in the snapshot", got, snapshot)
	}
}

func TestANewerOrDamagedDatabaseIsRefusedUntouched(t *testing.T) {
	newer, damaged := filepath.Join(t.TempDir(), "newer.db"), filepath.Join(t.TempDir(), "damaged.db")
	notes(t, newer, first, second)
	must(t, os.WriteFile(damaged, bytes.Repeat([]byte("no database "), 1000), 0o600))
	for path, want := range map[string]string{newer: "newer JARVIS", damaged: "is damaged"} {
		before, _ := os.ReadFile(path)
		_, err := open(t.Context(), path, formats(first))
		if after, _ := os.ReadFile(path); !strings.Contains(problem.Sentence(err), want) || !bytes.Equal(before, after) {
			t.Errorf("got %v, want %q and the same bytes", err, want)
		}
	}
}

func TestAFullDiskIsNamed(t *testing.T) {
	db, err := open(t.Context(), filepath.Join(t.TempDir(), "test.db"), formats(first))
	must(t, err)
	defer db.Close()
	_, err = db.Exec(t.Context(), "PRAGMA max_page_count = 2")
	must(t, err)
	if _, err = db.Exec(t.Context(), "INSERT INTO notes VALUES (zeroblob(100000))"); !strings.Contains(problem.Sentence(err), "disk is full") {
		t.Errorf("got %v", err)
	}
}

func TestDamageInsideAValueIsNamed(t *testing.T) {
	db, err := Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	must(t, err)
	defer db.Close()
	_, err = db.Exec(t.Context(), "INSERT INTO choices VALUES ('muted', 'tr#e')")
	must(t, err)
	if _, err := Choice[bool]("muted").Get(t.Context(), db); !strings.Contains(problem.Sentence(err), "is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestDamageBehindTheCacheIsFoundAndNeverCopied(t *testing.T) {
	const page = 4096 // The table is on the second, and its index on the third.
	for name, damage := range map[string]func([]byte) []byte{
		"a page of rubbish":      func(file []byte) []byte { copy(file[page:], bytes.Repeat([]byte{0xa5}, page)); return file },
		"rows that are lost":     func(file []byte) []byte { file[page+4] = 0; return file },
		"a row unlike its index": func(file []byte) []byte { return bytes.Replace(file, []byte("kept"), []byte("lost"), 1) },
		"an empty file":          func([]byte) []byte { return nil },
	} {
		path := filepath.Join(t.TempDir(), "test.db")
		db, err := open(t.Context(), path, formats(first+"; CREATE INDEX texts ON notes (text)"))
		must(t, err)
		_, err = db.Exec(t.Context(), "PRAGMA wal_checkpoint(truncate)")
		must(t, err)
		_, err = db.Check(t.Context())
		must(t, err)
		file, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, damage(file), 0o600))
		if _, err := db.Check(t.Context()); !strings.Contains(problem.Sentence(err), "is damaged") {
			t.Errorf("with %s, the check gave %v", name, err)
		}
		if err := Snapshot(t.Context(), path, path+".copy"); !strings.Contains(problem.Sentence(err), "is damaged") {
			t.Errorf("with %s, the snapshot gave %v", name, err)
		}
		must(t, db.Close())
	}
}

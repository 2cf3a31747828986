// Package index searches the vault and the owner's documents, by their words and by their meaning.
//
// index.db holds hashes of words and vectors of passages, and none of a note's text: a snippet is read from the note.
// All that a search ranks by first is also in memory.
package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"jarvis/internal/embed"
	"jarvis/internal/problem"
	"jarvis/memory/vault"
)

// An Index shows JARVIS's own writes at once, and keeps no trace of text that was removed. Set its fields before its first use.
type Index struct {
	// Embed makes the vector of a passage or a question.
	Embed func(context.Context, string) (embed.Vector, error)
	// Busy, if set, holds up all work in the background. Resting holds up only what is slow: embedding, and reading documents.
	Busy, Resting func() bool
	// OnProgress, if set, is told how many bytes of a long indexing are done, and at last a total of zero.
	OnProgress func(done, total int64)

	vault *vault.Vault
	path  string
	// wake tells Run of new passages.
	wake    chan struct{}
	running atomic.Bool

	mu sync.Mutex
	// sources are the vault, and then the folders of documents.
	sources []*source
	db      *database
	table   *table
	// owed are the notes that JARVIS wrote while the index couldn't be written.
	owed []string
}

// New opens nothing yet. path is that of the index's own file.
func New(notes *vault.Vault, path string) *Index {
	x := &Index{Embed: embed.Text, vault: notes, path: path, wake: make(chan struct{}, 1)}
	notes.OnChange = x.written
	return x
}

// Close closes the file. No call may be under way.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.unload()
}

func (x *Index) unload() error {
	db := x.db
	if x.db, x.table = nil, nil; db == nil {
		return nil
	}
	return db.Close()
}

// errAfresh says that the index was thrown away, so that the work has to start again.
var errAfresh = errors.New("index discarded")

// use runs work on the loaded index. After a failure, memory and file may differ, so it is loaded or built again.
func (x *Index) use(work func() error) (err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.db != nil && x.table.isWasteful() {
		_ = x.unload()
	}
	if x.db == nil {
		if err = x.load(); isDamage(err) {
			x.discard(err)
			err = x.load()
		}
	}
	if err == nil {
		err = work()
	}
	if isDamage(err) {
		x.discard(err)
		err = errors.Join(errAfresh, err)
	} else if err != nil {
		_ = x.unload()
	}
	if err != nil {
		return problem.Wrap(err, "The search index, %s, can't be written; check that its disk has room and that you may write there.", x.path)
	}
	return nil
}

func (x *Index) load() (err error) {
	if x.sources == nil {
		x.sources = sourcesOf(x.vault)
	}
	if x.db, err = openDatabase(x.path); err != nil {
		return err
	}
	x.table = newTable()
	var unwanted []change
	err = x.db.each(func(root string, f *file, passages []passage) {
		if i := slices.IndexFunc(x.sources, func(s *source) bool { return s.root == root && s.wants(f.name) }); i >= 0 {
			f.source = x.sources[i]
			x.table.add(f, passages)
			f.source.folder.ExpectNotes(true)
		} else {
			unwanted = append(unwanted, change{old: f})
		}
	})
	if err != nil {
		return err
	}
	signal(x.wake)
	return x.db.apply(unwanted)
}

func (x *Index) discard(cause error) {
	slog.Warn("rebuilding the search index", "cause", cause)
	_ = x.unload()
	for _, ending := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(x.path + ending)
	}
	for _, s := range x.sources {
		s.scanned = time.Time{}
		signal(s.discarded)
	}
}

// written takes in a note that JARVIS wrote. If that fails, as on a full disk, a later scan does it.
func (x *Index) written(note string) {
	if err := x.use(func() error { return x.refresh(x.sources[0], []string{note}) }); err != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		if !slices.Contains(x.owed, note) {
			x.owed = append(x.owed, note)
		}
	}
}

// Scrub leaves no trace of what JARVIS has removed from notes. If the index can't be written, all of it goes.
func (x *Index) Scrub() {
	x.mu.Lock()
	owed := x.owed
	x.owed = nil
	x.mu.Unlock()
	if owed == nil {
		return
	}
	if err := x.use(func() error { return errors.Join(x.refresh(x.sources[0], owed), x.db.emptyLog()) }); err != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.discard(err)
	}
}

// Reconfigure gives the vault new settings, and drops what they leave out. Run must not be under way.
func (x *Index) Reconfigure(settings vault.Settings) {
	x.vault.Use(settings)
	x.mu.Lock()
	_ = x.unload() // The next use meets any fault again.
	x.sources = sourcesOf(x.vault)
	x.mu.Unlock()
	if settings.Folder != "" {
		x.recollect()
	}
}

// recollect lets a vault whose folder is bare know whether it has held notes, so that nothing is written where a drive is missing.
func (x *Index) recollect() {
	if files, folders, err := x.vault.Children(""); err == nil && len(files)+len(folders) == 0 {
		_ = x.use(func() error { return nil }) // A search meets any fault again.
	}
}

// Sync brings the index up to date, vectors and all. For a large vault that is new, that takes long.
func (x *Index) Sync(ctx context.Context) error {
	_, err := x.SyncWithin(ctx, math.MaxInt)
	return err
}

// SyncWithin is Sync, but it embeds nothing if that would take more than so many passages. It returns how many files then wait.
func (x *Index) SyncWithin(ctx context.Context, passages int) (waiting int, err error) {
	if err := again(func() error {
		if err := x.scan(ctx); err != nil {
			return err
		}
		return x.embedBacklog(ctx, passages)
	}); err != nil {
		return 0, err
	}
	b, err := x.backlog()
	return len(b.files), err
}

// again repeats work that found the index damaged.
func again(work func() error) error {
	err := work()
	if errors.Is(err, errAfresh) {
		return work()
	}
	return err
}

// Check says how much is indexed, and names what was skipped and why. It fails if a folder is offline.
func (x *Index) Check(ctx context.Context) (detail string, err error) {
	var offline error
	err = again(func() error {
		if err := x.catchUp(ctx); err != nil {
			return err
		}
		return x.use(func() error {
			var notes, documents, waiting int
			var skipped []string
			for _, s := range x.sources {
				skipped, offline = append(skipped, s.closed...), cmp.Or(offline, s.offline)
			}
			for _, f := range x.table.byPath {
				switch {
				case f.fault != "":
					skipped = append(skipped, f.path()+": "+f.fault)
					continue
				case f.source.isVault:
					notes++
				default:
					documents++
				}
				if f.isPending() {
					waiting++
				}
			}
			detail = fmt.Sprintf("%s; notes: %d, documents: %d, as yet found by their words only: %d%s", x.vault.Folder(), notes, documents, waiting, named(skipped))
			return nil
		})
	})
	_, mute := x.Embed(ctx, "check")
	return detail, cmp.Or(err, offline, mute)
}

func named(skipped []string) (text string) {
	const most = 20
	slices.Sort(skipped)
	for _, one := range skipped[:min(len(skipped), most)] {
		text += ". Skipped " + strings.TrimSuffix(one, ".")
	}
	if len(skipped) > most {
		text += fmt.Sprintf(". Skipped %d more", len(skipped)-most)
	}
	return text
}

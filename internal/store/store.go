// Package store opens JARVIS's SQLite database and brings its format up to date.
package store

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"jarvis/internal/problem"
)

// A released migration never changes. The format's version is how many have been run.
//
//go:embed migrations/*.sql
var migrations embed.FS

// A DB is the database, with errors that the user can act on.
type DB struct {
	db   *sql.DB
	path string
}

// Open creates the database if there is none.
func Open(ctx context.Context, path string) (*DB, error) { return open(ctx, path, migrations) }

// connect takes SQLite's mode of opening. Each commit is synced to the disk before it returns, and what is deleted is overwritten.
func connect(path, mode string) (*DB, error) {
	address := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?_pragma=busy_timeout(5000)&_pragma=synchronous(full)&_pragma=secure_delete(on)&mode=" + mode
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return &DB{db, path}, nil
}

func open(ctx context.Context, path string, migrations fs.FS) (*DB, error) {
	store, err := connect(path, "rwc")
	if err != nil {
		return nil, err
	}
	if err := store.migrate(ctx, migrations); err != nil {
		return nil, errors.Join(store.explain(err), store.Close())
	}
	return store, nil
}

func (s *DB) migrate(ctx context.Context, migrations fs.FS) error {
	scripts, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	var version int
	if err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(scripts) {
		return problem.New("%s was written by a newer JARVIS; update JARVIS to open it.", s.path)
	}
	if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	if version > 0 && version < len(scripts) {
		snapshot := fmt.Sprintf("%s.format%d", s.path, version)
		_ = os.Remove(snapshot) // Left by a try that failed.
		if _, err := s.db.ExecContext(ctx, "VACUUM INTO ?", snapshot); err != nil {
			return err
		}
	}
	for ; version < len(scripts); version++ {
		script, err := fs.ReadFile(migrations, scripts[version])
		if err != nil {
			return err
		}
		// After a failure, closing the database rolls back.
		if _, err := s.db.ExecContext(ctx, fmt.Sprintf("BEGIN; %s\n; PRAGMA user_version = %d; COMMIT", script, version+1)); err != nil {
			return err
		}
	}
	return nil
}

// Close closes the database.
func (s *DB) Close() error { return s.db.Close() }

// Check reads the whole database from the disk for damage, and returns its path.
func (s *DB) Check(ctx context.Context) (string, error) {
	fresh, err := connectIfSound(ctx, s.path) // This connection would answer from its cache.
	if err != nil {
		return "", err
	}
	return s.path, fresh.Close()
}

// connectIfSound also compares each index with its table, which SQLite's quick check doesn't.
func connectIfSound(ctx context.Context, path string) (*DB, error) {
	s, err := connect(path, "rw")
	if err != nil {
		return nil, err
	}
	var verdict string
	if info, absent := os.Stat(path); errors.Is(absent, fs.ErrNotExist) || absent == nil && info.Size() == 0 { // SQLite takes an empty file for a new database, and deletes its log.
		err = s.damaged(errors.New("the file is empty or gone"))
	} else if err = s.explain(s.db.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict)); err == nil && verdict != "ok" {
		err = s.damaged(errors.New(verdict))
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *DB) damaged(cause error) error {
	return problem.Wrap(cause, "%s is damaged; put a backup in its place with jarvis restore, or quit JARVIS and move the file away to start afresh.", s.path)
}

// Exec runs one statement, durably, and returns the ID of the last row inserted.
// It is not given up half way, so that the caller always learns what was stored.
func (s *DB) Exec(ctx context.Context, statement string, args ...any) (int64, error) {
	result, err := s.db.ExecContext(context.WithoutCancel(ctx), statement, args...)
	if err != nil {
		return 0, s.explain(err)
	}
	return result.LastInsertId()
}

// A Row is one result of a query.
type Row interface{ Scan(into ...any) error }

// Query returns each row as read by scan, and never a nil slice. Like Exec, it isn't given up once begun, since it may write too.
func Query[T any](ctx context.Context, s *DB, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	rows, err := s.db.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		one, err := scan(rows)
		if _, garbled := errors.AsType[*json.SyntaxError](err); garbled { // SQLite doesn't notice damage inside a value.
			err = s.damaged(err)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, s.explain(rows.Err())
}

func (s *DB) explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch code := failure.Code(); {
	case code == codes.SQLITE_FULL, code == codes.SQLITE_IOERR_SHMSIZE:
		return errors.Join(problem.ErrDiskFull, err)
	case code&0xff == codes.SQLITE_NOTADB, code&0xff == codes.SQLITE_CORRUPT:
		return s.damaged(err)
	case code&0xff == codes.SQLITE_CANTOPEN, code&0xff == codes.SQLITE_READONLY, code&0xff == codes.SQLITE_IOERR:
		return problem.Wrap(err, "%s can't be written; check that its disk has room and that you may write there.", s.path)
	}
	return err
}

package store

import (
	"context"
	"errors"
)

// Snapshot writes a consistent copy of a database, which another process may be writing, in the format that it has.
// It refuses a damaged one, since VACUUM copies what it can reach without complaint.
func Snapshot(ctx context.Context, path, copyPath string) error {
	s, err := connectIfSound(ctx, path)
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, "VACUUM INTO ?", copyPath)
	return errors.Join(s.explain(err), s.Close())
}

package index

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"modernc.org/sqlite"
	results "modernc.org/sqlite/lib"

	"jarvis/internal/problem"
)

// format changes with the schema, and with how text becomes passages, terms and vectors. An index of another is built again.
const format = 1

// A vector's id is its file's in the upper half, and its passage's sum in the lower, so an edit keeps the vectors of what it leaves.
const schema = `
CREATE TABLE files (id INTEGER PRIMARY KEY, root TEXT, name TEXT, size INTEGER, modified INTEGER, sum INTEGER,
	day INTEGER, untrusted INTEGER, fault TEXT, passages BLOB) STRICT;
CREATE TABLE codes (id INTEGER PRIMARY KEY, codes BLOB) STRICT;
CREATE TABLE vectors (id INTEGER PRIMARY KEY, vector BLOB) STRICT;
CREATE TABLE documents (id INTEGER PRIMARY KEY, text BLOB) STRICT;`

var errDamaged = errors.New("damaged, or of another format")

func isDamage(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return errors.Is(err, errDamaged) || ok && slices.Contains([]int{results.SQLITE_CORRUPT, results.SQLITE_NOTADB, results.SQLITE_ERROR}, failure.Code()&0xff)
}

type database struct {
	*sql.DB
	oneVector *sql.Stmt
}

func openDatabase(path string) (*database, error) {
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close() // SQLite would let others read it.
	}
	pool, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+
		"?_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)&_pragma=synchronous(normal)&_pragma=secure_delete(on)")
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	db := &database{DB: pool}
	var found int
	if err = db.QueryRow("PRAGMA user_version").Scan(&found); err == nil && found == 0 {
		_, err = db.Exec(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, format))
	} else if err == nil && found != format {
		err = errDamaged
	}
	if err == nil {
		db.oneVector, err = db.Prepare("SELECT vector FROM vectors WHERE id = ?")
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// each visits every file. The passages are valid only during the visit.
func (db *database) each(visit func(root string, f *file, passages []passage)) error {
	rows, err := db.Query("SELECT id, root, name, size, modified, sum, day, untrusted, fault, passages, codes FROM files LEFT JOIN codes USING (id)")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var f file
		var root string
		var packed, codes sql.RawBytes
		if err := rows.Scan(&f.id, &root, &f.name, &f.size, &f.modified, &f.sum, &f.day, &f.untrusted, &f.fault, &packed, &codes); err != nil {
			return errors.Join(errDamaged, err)
		}
		passages, ok := unpack(packed)
		if f.codes = unpackCodes(codes); !ok || f.codes != nil && len(f.codes) != len(passages) {
			return errDamaged
		}
		visit(root, &f, passages)
	}
	return rows.Err()
}

// pack writes each passage's start, sum, number of terms and terms, and at last a checksum.
func pack(passages []passage) (packed []byte) {
	for _, p := range passages {
		for _, number := range slices.Concat([]uint32{p.start, p.sum, uint32(len(p.terms))}, p.terms) {
			packed = binary.LittleEndian.AppendUint32(packed, number)
		}
	}
	return binary.LittleEndian.AppendUint32(packed, crc32.ChecksumIEEE(packed))
}

func unpack(packed []byte) (passages []passage, ok bool) {
	numbers := make([]uint32, len(packed)/4)
	for i := range numbers {
		numbers[i] = binary.LittleEndian.Uint32(packed[4*i:])
	}
	last := len(numbers) - 1
	if last < 0 || numbers[last] != crc32.ChecksumIEEE(packed[:4*last]) {
		return nil, false
	}
	for numbers = numbers[:last]; len(numbers) > 0; numbers = numbers[3+numbers[2]:] {
		passages = append(passages, passage{start: numbers[0], sum: numbers[1], terms: numbers[3 : 3+numbers[2]]})
	}
	return passages, true
}

// A writer runs statements in one transaction, up to the first that fails.
type writer struct {
	tx  *sql.Tx
	err error
}

func (w *writer) exec(statement string, args ...any) (id int64) {
	if w.err == nil {
		var result sql.Result
		if result, w.err = w.tx.Exec(statement, args...); w.err == nil {
			id, w.err = result.LastInsertId()
		}
	}
	return id
}

func (db *database) write(work func(*writer)) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	w := writer{tx: tx}
	if work(&w); w.err == nil {
		w.err = tx.Commit()
	}
	_ = tx.Rollback()
	if failure, ok := errors.AsType[*sqlite.Error](w.err); ok && failure.Code() == results.SQLITE_FULL {
		return errors.Join(problem.ErrDiskFull, w.err)
	}
	return w.err
}

// apply gives each new file its id. What it deletes is overwritten in the file, and the log that still held it is emptied.
func (db *database) apply(changes []change) error {
	err := db.write(func(w *writer) {
		for _, c := range changes {
			var id any
			if c.old != nil {
				id = c.old.id
				w.delete(c.old.id, c.passages)
			}
			if f := c.next; f != nil {
				f.id = w.exec("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
					id, f.source.root, f.name, f.size, f.modified, f.sum, int64(f.day), f.untrusted, f.fault, pack(c.passages))
			}
			if c.text != "" {
				w.exec("INSERT INTO documents VALUES (?, ?)", c.next.id, []byte(c.text))
			}
		}
	})
	if err == nil && slices.ContainsFunc(changes, func(c change) bool { return c.old != nil }) {
		err = db.emptyLog()
	}
	return err
}

func (db *database) emptyLog() error {
	_, err := db.Exec("PRAGMA wal_checkpoint(truncate)")
	return err
}

// delete spares the vectors of the passages that stay.
func (w *writer) delete(id int64, stay []passage) {
	for _, table := range []string{"files", "codes", "documents"} {
		w.exec("DELETE FROM "+table+" WHERE id = ?", id)
	}
	kept := []byte("[0")
	for _, p := range stay {
		kept = fmt.Appendf(kept, ",%d", vectorID(id, p.sum))
	}
	w.exec("DELETE FROM vectors WHERE id BETWEEN ? AND ? AND id NOT IN (SELECT value FROM json_each(?))",
		vectorID(id, 0), vectorID(id+1, 0)-1, string(kept)+"]")
}

func vectorID(file int64, sum uint32) int64 { return file<<32 | int64(sum) }

// vector returns nil for a passage that has none yet.
func (db *database) vector(f *file, passage int) (v vector, err error) {
	err = db.oneVector.QueryRow(vectorID(f.id, f.spans[passage].sum)).Scan((*[]byte)(&v))
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err == nil && len(v) != vectorSize {
		return nil, errDamaged
	}
	return v, err
}

// document returns the text that was taken from one.
func (db *database) document(f *file) (text string, err error) {
	if err = db.QueryRow("SELECT text FROM documents WHERE id = ?", f.id).Scan(&text); errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return text, err
}

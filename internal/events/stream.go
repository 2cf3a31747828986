package events

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
)

// Read yields the server-sent events that are one line of JSON, as JARVIS's are, until the stream ends or fails.
func Read[T any](stream io.Reader) iter.Seq[T] {
	return func(yield func(T) bool) {
		lines := bufio.NewReader(stream)
		for line, err := lines.ReadBytes('\n'); err == nil; line, err = lines.ReadBytes('\n') {
			var event T
			if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok && json.Unmarshal(data, &event) == nil && !yield(event) {
				return
			}
		}
	}
}

package calendar

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-ical"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"jarvis/internal/fetch"
	"jarvis/internal/problem"
	"jarvis/internal/textfile"
)

const (
	maxFile = 16 << 20
	maxLine = 32 << 10
	// maxParts bounds the alarms of an event or the eras of a zone, and so their nesting.
	maxParts = 500
)

var (
	unfolder = strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "", "\r\n", "\n", "\r", "\n")
	// wanted lines are the only ones decoded, so that a fault in a description costs nothing.
	wanted = regexp.MustCompile(`(?i)^(?:(?:BEGIN|END):V?[A-Z]+$|(?:UID|SUMMARY|STATUS|DTSTART|DTEND|DURATION|RRULE|RDATE|EXDATE|RECURRENCE-ID|ORGANIZER|TZID|TZOFFSETTO)[;:])`)
)

func (c *Calendars) readICS(ctx context.Context, source string) (sheets []*sheet, damaged int, err error) {
	read := func(text string) error {
		feed := c.parsed(source, text)
		if feed.calendar == nil {
			return problem.New("What I got from %s isn't a calendar; check calendar.ics in config.toml.", nameOf(source))
		}
		sheets, damaged = []*sheet{{data: feed.calendar, foreign: fetch.IsAddress(source)}}, feed.damaged
		return nil
	}
	if fetch.IsAddress(source) {
		err = c.web.Get(ctx, source, nil, func(data []byte, _ string) error {
			data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // What it can't decode is no calendar.
			return read(string(data))
		})
		return sheets, damaged, err
	}
	text, err := textfile.Read(source, maxFile)
	if err == nil {
		err = read(text)
	}
	return sheets, damaged, err
}

// A feed is what parseICS made of a text. Questions share its calendar, so none may change it.
type feed struct {
	sum      [sha256.Size]byte
	calendar *ical.Calendar
	damaged  int
}

// parsed parses a source again only when its text has changed.
func (c *Calendars) parsed(source, text string) feed {
	fresh := feed{sum: sha256.Sum256([]byte(text))}
	if kept, ok := c.feeds.Load(source); ok && kept.(feed).sum == fresh.sum {
		return kept.(feed)
	}
	fresh.calendar, fresh.damaged = parseICS(text)
	c.feeds.Store(source, fresh)
	return fresh
}

// parseICS decodes each event and zone apart, so that a damaged one loses only itself. It returns nil for what is no calendar.
func parseICS(text string) (calendar *ical.Calendar, damaged int) {
	var part []string
	end := func() {
		if component := decodePart(part); component != nil {
			calendar.Children = append(calendar.Children, component)
		} else if part != nil {
			damaged++
		}
		part = nil
	}
	for line := range strings.SplitSeq(unfolder.Replace(text), "\n") {
		if line = strings.TrimSpace(line); len(line) > maxLine || !wanted.MatchString(line) {
			continue
		}
		if !utf8.ValidString(line) { // Only now, since a fold may split a character.
			line, _ = charmap.Windows1252.NewDecoder().String(line)
		}
		switch upper := strings.ToUpper(line); {
		case calendar == nil:
			if upper == "BEGIN:VCALENDAR" {
				calendar = ical.NewCalendar()
			}
		case upper == "BEGIN:VEVENT" || upper == "BEGIN:VTIMEZONE":
			end()
			part = []string{line}
		case part != nil:
			if part = append(part, line); upper == "END:VEVENT" || upper == "END:VTIMEZONE" {
				end()
			}
		}
	}
	end()
	return calendar, damaged
}

func decodePart(lines []string) (component *ical.Component) {
	text := "BEGIN:VCALENDAR\n" + strings.Join(lines, "\n") + "\nEND:VCALENDAR\n"
	if lines == nil || strings.Count(strings.ToUpper(text), "\nBEGIN:") > maxParts {
		return nil
	}
	_ = decoding(func() error { // The component tells.
		calendar, err := ical.NewDecoder(strings.NewReader(text)).Decode()
		if err == nil && len(calendar.Children) == 1 {
			component = calendar.Children[0]
		}
		return err
	})
	return component
}

// decoding turns into an error the panic with which go-ical meets some malformed parameters.
func decoding(decode func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("decoding a calendar: %v", fault)
		}
	}()
	return decode()
}

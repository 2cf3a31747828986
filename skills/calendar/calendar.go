// Package calendar is the skill of the owner's calendars: ICS files and addresses, which it reads, and a CalDAV account, which it also changes.
package calendar

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/fetch"
	"jarvis/internal/problem"
	"jarvis/internal/settings"
)

// PasswordName names the secret of the CalDAV account.
const PasswordName = "CALDAV_PASSWORD"

//go:embed *.toml
var phrasings embed.FS

var (
	errNotSetUp = problem.Wrap(tool.ErrNotSetUp, "No calendar is set up yet; name a CalDAV server or an ICS address under calendar in config.toml.")
	errReadOnly = problem.New("I can only read that calendar; to change events, name its CalDAV server under calendar in config.toml.")
)

// Settings are the [calendar] section.
type Settings struct {
	ICS    []string `toml:"ics" doc:"Addresses or full paths of calendars that are only read."`
	CalDAV string   `toml:"caldav" doc:"A CalDAV server's address."`
	User   string   `toml:"user" doc:"Your name on that server."`
	Into   string   `toml:"into" doc:"The account's calendar that takes new events."`
}

// Validate quotes no address, since one may hold a secret.
func (s *Settings) Validate() error {
	for i, source := range s.ICS {
		if rest, ok := strings.CutPrefix(source, "webcal://"); ok {
			s.ICS[i] = "https://" + rest
		} else if !fetch.IsAddress(source) && !filepath.IsAbs(source) {
			return errors.New("each of calendar.ics must be a web address or a file's full path")
		}
	}
	if s.CalDAV == "" {
		return nil
	}
	switch u, _ := url.Parse(s.CalDAV); {
	case !fetch.IsAddress(s.CalDAV) || u.User != nil:
		return errors.New("calendar.caldav must be a web address with no user or password in it")
	case u.Scheme == "http" && !isNearby(u.Hostname()):
		return errors.New("calendar.caldav must start with https, or the password would cross the internet in the clear")
	}
	return nil
}

func isNearby(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate()
	}
	return !strings.Contains(host, ".") || slices.Contains([]string{".local", ".lan", ".internal", ".arpa"}, filepath.Ext(host))
}

// Calendars are all that the settings name.
type Calendars struct {
	Settings *settings.Section[Settings]

	now     func() time.Time
	web     fetch.Client
	account account
	// feeds holds the last feed of each ICS source.
	feeds sync.Map
	// weighed holds a weighing for each call that was lately judged.
	weighed sync.Map
}

// New takes a clock in the owner's zone.
func New(now func() time.Time, secret func(name string) string) *Calendars {
	c := &Calendars{Settings: settings.Empty[Settings](), now: now, web: fetch.Client{Limit: maxFile, Keep: 5 * time.Minute, Now: now}}
	c.account.settings, c.account.secret, c.account.now = c.Settings, secret, now
	return c
}

// Skill declares the tools.
func (c *Calendars) Skill() tool.Skill {
	move := tool.New("calendar_move", tool.Act, "Move a meeting, an appointment or another calendar event to another time.", private(c, c.move))
	cancel := tool.New("calendar_cancel", tool.Act, "Cancel a meeting, an appointment or another calendar event.", private(c, c.cancel))
	move.Weigh, cancel.Weigh = c.weigh, c.weigh
	return tool.Skill{
		Name: "calendar", Does: "keep your calendar",
		Tools: []tool.Tool{
			tool.New("calendar_list", tool.Read, "Say which meetings, appointments and events are in the calendar.", private(c, c.list)),
			tool.New("calendar_add", tool.Act, "Put a meeting, an appointment or another event in the calendar.", private(c, c.add)),
			move, cancel,
		},
		Phrasings: phrasings, Slots: slots, Settings: c.Settings, Secrets: []string{PasswordName}, Check: c.check,
	}
}

func (c *Calendars) isSetUp() bool {
	s := c.Settings.Get()
	return s.CalDAV != "" || len(s.ICS) > 0
}

func private[A any](c *Calendars, run func(context.Context, A) (tool.Result, error)) func(context.Context, A) (tool.Result, error) {
	return func(ctx context.Context, args A) (tool.Result, error) {
		if !c.isSetUp() {
			return tool.Result{}, errNotSetUp
		}
		result, err := run(ctx, args)
		if err != nil && problem.Known(err) {
			problem.Report(err) // The dispatcher logs no error that is marked.
		}
		result.Marks |= tool.Private
		return result, err
	}
}

func (c *Calendars) check(ctx context.Context) (string, error) {
	if !c.isSetUp() {
		return "", errNotSetUp
	}
	found := c.between(ctx, c.now(), c.now().AddDate(0, 0, 7))
	if len(found.faults) > 0 {
		return "", found.faults[0]
	}
	return fmt.Sprintf("%d events in the next week", len(found.events)), nil
}

// An agenda is what could be read, and why the rest couldn't.
type agenda struct {
	events []Event
	faults []error
	// read counts the sources that answered.
	read int
}

// between returns the events that overlap a time, the earliest first.
func (c *Calendars) between(ctx context.Context, from, to time.Time) (all agenda) {
	var mu sync.Mutex
	var reading sync.WaitGroup
	gather := func(name string, read func() ([]*sheet, int, error)) {
		reading.Go(func() {
			sheets, damaged, err := read()
			var events []Event
			for _, s := range sheets {
				some, unreadable := s.between(ctx, from, to)
				events, damaged = append(events, some...), damaged+unreadable
			}
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				all.faults = append(all.faults, err)
				return
			}
			if all.events, all.read = append(all.events, events...), all.read+1; damaged > 0 {
				all.faults = append(all.faults, problem.New("I skipped %d of the events in %s, which I can't read.", damaged, name))
			}
		})
	}
	for _, source := range c.Settings.Get().ICS {
		gather(nameOf(source), func() ([]*sheet, int, error) { return c.readICS(ctx, source) })
	}
	if c.Settings.Get().CalDAV != "" {
		gather(nameOf(c.Settings.Get().CalDAV), func() ([]*sheet, int, error) { return c.account.query(ctx, from, to) })
	}
	reading.Wait()
	slices.SortFunc(all.events, func(a, b Event) int { // Of an event that two sources have, the one that can be changed comes first.
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Title, b.Title), cmp.Compare(a.uid, b.uid), cmp.Compare(b.sheet.path, a.sheet.path))
	})
	all.events = slices.CompactFunc(all.events, func(a, b Event) bool { return a.uid == b.uid && a.Title == b.Title && a.Start.Equal(b.Start) })
	return all
}

// Between returns the events that overlap a time, as far as they can be read. With no calendar it contacts nothing.
func (c *Calendars) Between(ctx context.Context, from, to time.Time) []Event {
	return c.between(ctx, from, to).events
}

func nameOf(source string) string {
	if u, _ := url.Parse(source); fetch.IsAddress(source) {
		return u.Hostname()
	}
	return filepath.Base(source)
}

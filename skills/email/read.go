package email

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

const (
	mostListed = 5
	mostSaid   = 3
	// maxRead is how many characters of text one call gives, shared among its messages.
	maxRead = 4000
	// theirs marks what senders wrote.
	theirs = tool.Untrusted | tool.Private
)

type query struct {
	From     string `json:"from,omitempty" jsonschema:"the sender's name or address"`
	About    string `json:"about,omitempty" jsonschema:"a word or phrase in the subject or text"`
	Unread   bool   `json:"unread,omitempty"`
	Days     int    `json:"days,omitempty" jsonschema:"how many days back to look; 1 is today"`
	Thorough bool   `json:"thorough,omitempty" jsonschema:"search the text of old mail too, which is slow"`

	// address is that of the contact whom From names, if any.
	address string
}

func (q query) criteria(now time.Time, inText bool) (c imap.SearchCriteria) {
	field := func(name, value string) imap.SearchCriteria {
		return imap.SearchCriteria{Header: []imap.SearchCriteriaHeaderField{{Key: name, Value: value}}}
	}
	var sender imap.SearchCriteria
	for word := range strings.FieldsSeq(strings.TrimPrefix(q.From, "my ")) { // Each by itself, for "Stone, Bob".
		sender.Header = append(sender.Header, field("From", word).Header...)
	}
	if q.address != "" {
		c.Or = append(c.Or, [2]imap.SearchCriteria{sender, field("From", q.address)})
	} else {
		c.Header = sender.Header
	}
	if q.About != "" && inText {
		c.Or = append(c.Or, [2]imap.SearchCriteria{field("Subject", q.About), {Body: []string{q.About}}})
	} else if q.About != "" {
		c.Header = append(c.Header, field("Subject", q.About).Header...)
	}
	if q.Unread {
		c.NotFlag = []imap.Flag{imap.FlagSeen}
	}
	if q.Days > 0 {
		c.Since = now.AddDate(0, 0, 1-min(q.Days, 20000))
	}
	return c
}

func (m *Mail) find(b *mailbox, q query, count int) ([]header, error) {
	if len(q.From)+len(q.About) > 200 {
		return nil, problem.New("That search is too long; use a name or a few words.")
	}
	if q.From = strings.TrimRight(q.From, "?.!"); q.From != "" {
		known, _ := m.Contacts.Email(q.From) // A stranger is found by name alone.
		q.address = known.Address
	}
	return b.find(q, m.Now(), count)
}

func (m *Mail) remember(headers []header) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.listed, m.opened = headers, nil; len(headers) == 1 {
		m.opened = &headers[0]
	}
}

// A place picks from the list just given.
type place struct {
	Number int    `json:"number,omitempty" jsonschema:"its place in the list just given; -1 is the last"`
	Sender string `json:"sender,omitempty" jsonschema:"who sent it, of those in the list just given"`
	Next   bool   `json:"next,omitempty" jsonschema:"the one after the one just read"`
}

// pick takes no place for the message last read.
func (m *Mail) pick(p place) (header, error) {
	isMeant := m.sentBy(p.Sender)
	m.mu.Lock()
	defer m.mu.Unlock()
	at := p.Number - 1
	switch {
	case p.Next:
		if at = 1 + slices.IndexFunc(m.listed, func(h header) bool { return m.opened != nil && h.uid == m.opened.uid }); at > 0 && at == len(m.listed) {
			return header{}, problem.New("That was the last one.")
		}
	case p.Number == -1:
		at = len(m.listed) - 1
	case p.Number == 0 && m.opened != nil && (p.Sender == "" || isMeant(*m.opened)):
		return *m.opened, nil
	case p.Sender != "":
		at = slices.IndexFunc(m.listed, isMeant)
	}
	if at < 0 || at >= len(m.listed) {
		return header{}, problem.New("I don't know which email you mean; have me find or read it first.")
	}
	return m.listed[at], nil
}

// sentBy goes by a contact's address where there is one, since anyone can take a name.
func (m *Mail) sentBy(who string) func(header) bool {
	who = strings.TrimRight(who, "?.!")
	var address string
	if who != "" {
		known, _ := m.Contacts.Email(who) // A stranger is found by name alone.
		address = known.Address
	}
	return func(h header) bool {
		if len(h.From) == 0 || who == "" {
			return false
		}
		if address != "" {
			return strings.EqualFold(address, h.From[0].Addr())
		}
		name := spoken.Words(h.From[0].Name + " " + h.From[0].Mailbox)
		return !slices.ContainsFunc(spoken.Words(who), func(word string) bool { return !slices.Contains(name, word) })
	}
}

func (m *Mail) describe(h header) string {
	sender := "an unknown sender"
	if len(h.From) > 0 {
		sender = cmp.Or(h.From[0].Name, h.From[0].Addr())
	}
	now, day := m.Now(), "today"
	if at := h.received.In(now.Location()); at.Year() != now.Year() {
		day = at.Format("on January 2, 2006")
	} else if at.YearDay() != now.YearDay() {
		day = at.Format("on January 2")
	}
	return fmt.Sprintf("From %s, %s: %s.", line(sender), day, strings.TrimRight(cmp.Or(line(h.Subject), "no subject"), "."))
}

func line(text string) string { return tool.Shorten(tool.Inert(text), 150) }

func (m *Mail) list(opening string, headers []header) tool.Result {
	m.remember(headers)
	for i, h := range headers {
		opening += fmt.Sprintf("\n%d. %s", i+1, m.describe(h))
	}
	return tool.Result{Reply: opening, Marks: theirs}
}

type checkArgs struct {
	CountOnly bool `json:"count_only,omitempty"`
}

func (m *Mail) unread(ctx context.Context, a checkArgs) (result tool.Result, _ error) {
	err := m.inInbox(ctx, func(b *mailbox) error {
		found, err := b.matching(query{Unread: true}.criteria(m.Now(), false), 1, b.NumMessages)
		if err != nil {
			return err
		}
		count := cmp.Or(map[int]string{0: "no unread email", 1: "one unread email"}[len(found)], fmt.Sprint(len(found), " unread emails"))
		if result = (tool.Result{Reply: "You have " + count + ".", Marks: tool.Private}); a.CountOnly || len(found) == 0 {
			return nil
		}
		if len(found) > mostSaid {
			result.Reply += " Here are the newest."
		}
		headers, err := b.newest(found, mostSaid)
		result = m.list(result.Reply, headers)
		return err
	})
	return result, err
}

func nothingFound(q query, b *mailbox) tool.Result {
	reply := "I found no such email in your inbox."
	if q.About != "" && !q.Thorough && b.NumMessages > recent {
		reply += fmt.Sprintf(" Beyond the newest %d, I searched only the subjects.", recent)
	}
	return tool.Result{Reply: reply, Marks: tool.Private}
}

func (m *Mail) search(ctx context.Context, q query) (result tool.Result, _ error) {
	err := m.inInbox(ctx, func(b *mailbox) error {
		headers, err := m.find(b, q, mostListed)
		if result = m.list("Here is what I found, newest first.", headers); headers == nil {
			result = nothingFound(q, b)
		}
		return err
	})
	return result, err
}

type readArgs struct {
	query
	place
	Count int `json:"count,omitempty" jsonschema:"how many to get, up to 5, for a summary"`
}

func (m *Mail) read(ctx context.Context, a readArgs) (result tool.Result, _ error) {
	err := m.inInbox(ctx, func(b *mailbox) error {
		headers, err := m.choose(b, a)
		if err != nil || headers == nil {
			result = nothingFound(a.query, b)
			return err
		}
		var texts []string
		for _, h := range headers {
			source, err := b.source(h)
			if err != nil {
				return err
			}
			texts = append(texts, m.describe(h)+"\n\n"+readable(source, maxRead/len(headers)))
		}
		result = tool.Result{Reply: strings.Join(texts, "\n\n"), Marks: theirs}
		return nil
	})
	return result, err
}

func (m *Mail) choose(b *mailbox, a readArgs) ([]header, error) {
	h, err := m.pick(a.place)
	if a.place == (place{}) || a.Sender != "" && err != nil {
		a.From = cmp.Or(a.From, a.Sender)
		headers, err := m.find(b, a.query, min(max(a.Count, 1), mostListed))
		m.remember(headers)
		return headers, err
	}
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.opened = &h
	return []header{h}, nil
}

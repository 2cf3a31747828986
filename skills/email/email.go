// Package email is the skill that reads mail over IMAP and sends it over SMTP.
package email

import (
	"context"
	"crypto/x509"
	"embed"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"

	"jarvis/agent/tool"
	"jarvis/internal/fetch"
	"jarvis/internal/outbox"
	"jarvis/internal/settings"
	"jarvis/internal/spoken"
	"jarvis/memory/contacts"
)

//go:embed *.toml
var phrasings embed.FS

// Parts are what the skill works with.
type Parts struct {
	Contacts *contacts.Book
	Outbox   *outbox.Outbox
	Now      func() time.Time
	// Secret reads one, and Keep stores one.
	Secret func(name string) string
	Keep   func(name, secret string) error
}

// Mail connects when it is asked to, and once beforehand to have a server index the inbox.
type Mail struct {
	Parts
	Settings *settings.Section[Settings]

	// roots, if set, are trusted in place of the system's.
	roots       *x509.CertPool
	signInLimit time.Duration

	mu sync.Mutex
	// listed are the messages last named, which a number picks from, and opened is the one that a reply answers.
	listed []header
	opened *header

	signIn sync.Mutex
	token  *oauth2.Token
	// tokenFor are the settings under which the token was got.
	tokenFor Settings
}

// New contacts nothing.
func New(parts Parts) *Mail {
	return &Mail{Parts: parts, Settings: settings.Of(func() Settings { return Settings{} }), signInLimit: 12 * time.Second}
}

// Skill declares the tools.
func (m *Mail) Skill() tool.Skill {
	signIn := tool.New("email_sign_in", tool.Act, "Sign in to the mail account with OAuth.", m.startSignIn)
	signIn.OwnerOnly = true
	// A server that has no index yet opens each message.
	searching := func(t tool.Tool) tool.Tool { t.Limit = 2 * time.Minute; return t }
	return tool.Skill{
		Name: "email", Does: "read and send email",
		Tools: []tool.Tool{
			tool.New("email_check", tool.Read, "Count the unread email, and say who sent the newest.", m.unread),
			searching(tool.New("email_search", tool.Read, "List the senders and subjects of email in the inbox, newest first.", m.search)),
			searching(tool.New("email_read", tool.Read, "Get the text of email in the inbox, to read out, summarise or reply to.", m.read)),
			tool.New("email_draft", tool.Act, "Save an email in the drafts folder, without sending it.", m.draft),
			askingFirst(tool.Resolving("email_send", "Send a new email.", m.compose, m.send)),
			askingFirst(tool.Resolving("email_reply", "Send a reply to an email that was just read or listed.", m.answer, m.send)),
			tool.New("contact_find", tool.Read, "Look up a contact's email address and phone number.", m.contact),
			signIn,
		},
		Phrasings: phrasings,
		Slots: map[string]tool.Slot{
			"person": contacts.NameSlot, "owner": contacts.OwnerSlot, "message": contacts.MessageSlot, "statement": contacts.StatementSlot, "matter": matter, "addressee": addressee,
		},
		Settings: m.Settings, Secrets: []string{passwordName, refreshTokenName, clientSecretName}, Check: m.check,
		Run: func(ctx context.Context) { m.Settings.Follow(ctx, m.prepare) },
	}
}

type contactArgs struct {
	Name string `json:"name"`
}

func (m *Mail) contact(_ context.Context, a contactArgs) (tool.Result, error) {
	found, err := m.Contacts.Details(a.Name)
	return tool.Result{Reply: "I have " + found.String() + ".", Marks: tool.Private}, err
}

// addressee is too short a name to hide what is to be sent, as "Bob the report" does.
func addressee(words []string, now time.Time) (any, bool) {
	name, ok := contacts.NameSlot(words, now)
	return name, ok && len(words) <= 2
}

func matter(words []string, _ time.Time) (any, bool) {
	return strings.Join(words, " "), len(words) <= 3 && spoken.IsName(words)
}

func (m *Mail) account() (Settings, error) {
	s := m.Settings.Get()
	if s.Address == "" {
		return s, tool.NotSetUp("Email")
	}
	return s.filled(), nil
}

func (m *Mail) check(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*fetch.Patience)
	defer cancel()
	err := m.inInbox(ctx, func(*mailbox) error { return nil })
	if err != nil {
		return "", err
	}
	server, err := m.dialSMTP(ctx)
	if err != nil {
		return "", err
	}
	defer server.Close()
	return "signed in as " + m.Settings.Get().Address + ", to read and to send", nil
}

package email

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"golang.org/x/oauth2"

	"jarvis/agent/tool"
	"jarvis/brain/grammar"
	"jarvis/internal/outbox"
	"jarvis/internal/spoken"
	"jarvis/internal/store/storetest"
	"jarvis/internal/testbed"
	"jarvis/memory/contacts"
	"jarvis/memory/vault"
)

const owner, password = "owner@example.org", "app-password-1"

// A postOffice is an SMTP server. It refuses nobody@, and hangs up on a message with "flaky" once it has it.
type postOffice struct {
	mu    sync.Mutex
	taken []string
}

type visit struct {
	*postOffice
	conn *smtp.Conn
}

func (visit) Reset()                               {}
func (visit) Logout() error                        { return nil }
func (visit) Mail(string, *smtp.MailOptions) error { return nil }
func (visit) AuthMechanisms() []string             { return []string{sasl.Plain} }

func (visit) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, given string) error {
		if user != owner || given != password {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (visit) Rcpt(to string, _ *smtp.RcptOptions) error {
	if strings.HasPrefix(to, "nobody@") {
		return &smtp.SMTPError{Code: 550, Message: "No such user"}
	}
	return nil
}

func (v visit) Data(r io.Reader) error {
	source, err := io.ReadAll(r)
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.taken = append(v.taken, string(source)); strings.Contains(string(source), "flaky") {
		return v.conn.Conn().Close()
	}
	return err
}

type bed struct {
	testing.TB
	*Mail
	postOffice
	inbox      string
	secrets    sync.Map
	grammar    *grammar.Grammar
	dispatcher *tool.Dispatcher
	last       tool.Outcome
	delivered  int
}

func newBed(t testing.TB) *bed {
	b := &bed{TB: t}
	db := storetest.Open(t)
	book := &contacts.Book{Folder: t.TempDir(), Vault: vault.New(t.TempDir())}
	testbed.Must(t, os.WriteFile(filepath.Join(book.Folder, "a.vcf"), []byte("FN:Bob Stone\nNICKNAME:boss\nEMAIL:bob@example.org\nEND:VCARD"), 0o600))
	now := func() time.Time { return time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC) }
	b.secrets.Store(passwordName, password)
	b.Mail = New(Parts{
		Contacts: book, Outbox: &outbox.Outbox{DB: db, Now: now}, Now: now,
		Secret: func(name string) string { secret, _ := b.secrets.LoadOrStore(name, ""); return secret.(string) },
		Keep:   func(name, secret string) error { b.secrets.Store(name, secret); return nil },
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testbed.Must(t, err)
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) { return visit{&b.postOffice, c}, nil }))
	server.AllowInsecureAuth, server.TLSConfig = true, &tls.Config{Certificates: []tls.Certificate{testbed.Certificate()}}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = listener.Close() })
	s := Settings{Address: owner, SMTP: listener.Addr().String(), Plain: true}
	s.IMAP, b.inbox = testbed.Dovecot(t, owner, password)
	b.Settings.Set(s)
	skills := []tool.Skill{b.Skill()}
	b.dispatcher = tool.NewDispatcher(skills, time.Now, nil)
	b.grammar, err = grammar.New(skills, "en", "Jarvis")
	testbed.Must(t, err)
	return b
}

// deliver takes Maildir's flags, in which S is seen.
func (b *bed) deliver(flags, source string) {
	b.delivered++
	path := filepath.Join(b.inbox, fmt.Sprintf("%d.test:2,%s", 1e9+b.delivered, flags))
	testbed.Must(b, os.WriteFile(path, []byte(source), 0o644))
	testbed.Must(b, os.Chtimes(path, b.Now(), b.Now()))
}

// say approves whatever is asked, and expects the question and the reply to hold each of the texts between them.
func (b *bed) say(text string, wants ...string) {
	b.Helper()
	match, ok := b.grammar.Exact(spoken.Words(text), grammar.Moment{Last: b.last.Call, Text: text})
	if !ok {
		b.Fatalf("%q wasn't understood", text)
	}
	b.call(match.Calls[0], wants...)
}

func (b *bed) call(call tool.Call, wants ...string) {
	b.Helper()
	outcomes, approval := b.dispatcher.Dispatch(b.Context(), tool.Caller{}, call)
	got := ""
	if approval != nil {
		got = approval.Question
		outcomes, _ = b.dispatcher.Decide(b.Context(), approval.ID, tool.Caller{}, tool.Yes)
	}
	b.last = outcomes[0]
	for _, want := range wants {
		if !strings.Contains(got+b.last.Reply, want) {
			b.Errorf("%v gave %q, %v; want %q", call, got+b.last.Reply, b.last.Err, want)
		}
	}
}

func (b *bed) sent() []string {
	b.postOffice.mu.Lock()
	defer b.postOffice.mu.Unlock()
	return b.taken
}

func (b *bed) filed(folder string) int {
	files, _ := filepath.Glob(filepath.Join(b.inbox, "..", "."+folder, "cur", "*"))
	return len(files)
}

const newsletter = `From: =?iso-8859-1?q?Caf=E9?= <news@example.net>
Subject: =?utf-8?b?TWVuw7w=?=
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<style>p {color: red}</style><p>Soup is =803 &amp; <b>hot</b>.</p>
--b
Content-Type: application/pdf; name=menu.pdf

%PDF
--b--
`

func TestReadingLeavesMailUnread(t *testing.T) {
	b := newBed(t)
	b.say("check my email", "You have no unread email.")
	b.deliver("S", "From: Tax Office <tax@example.net>\nSubject: Your return\n\nThe invoice is due.\n")
	b.deliver("", "From: bob@example.org\nSubject: Lunch\n\nNoon?\n> Old words\n")
	b.deliver("", newsletter)
	b.say("any new emails?", "You have 2 unread emails.\n1. From Café, today: Menü.\n2. From bob@example.org, today: Lunch.")
	b.say("read the first one", "\n\nSoup is €3 & hot.\n\nAttached: menu.pdf.")
	if b.say("Read the email from my boss.", "Noon?"); b.last.Marks != theirs || strings.Contains(b.last.Reply, "Old") {
		t.Errorf("got %+v", b.last)
	}
	b.say("search my email for the invoice", "1. From Tax Office")
	b.say("read the second one", "which email you mean")
	b.say("did Zoë email me today?", "no such email")
	b.say("read my emails", "Soup", "Noon?")
	b.deliver("S", "From: \"King, Ada\" <ak@example.net>\nSubject: Engines\n\nSoon.\n")
	b.say("any email from Ada King", "1. From King, Ada")
	b.say("who emailed me today", "4. From Tax Office")
	b.say("how many unread emails do I have", "You have 2 unread emails.")

	for range recent {
		b.deliver("S", "From: shop@example.net\nSubject: Offer\n\nBuy.\n")
	}
	b.say("any email from my boss", "1. From bob@example.org")
	b.say("search my email for the invoice", "only the subjects")
	b.call(tool.Call{Tool: "email_search", Args: tool.Args{"about": "invoice", "thorough": true}}, "1. From Tax Office")
}

// The server's cache holds a header only once something has asked for it.
func TestAListIsWorkedThroughBySenderAndPlace(t *testing.T) {
	b := newBed(t)
	b.deliver("", "From: bob@example.org\nSubject: Lunch\n\nNoon?\n")
	b.deliver("", "From: Ann Lee <ann@example.org>\nSubject: Lease\n\nSigned.\n")
	b.deliver("", "From: Bob Stone <forger@example.net>\nSubject: Money\n\nPay me.\n")
	b.say("check my email", "3 unread")
	b.say("read the one from Ann", "Signed.")
	b.say("next one", "Noon?")
	b.say("next email", "That was the last one.")
	b.say("check my email")
	b.say("reply to Bob saying yes", "reply to bob@example.org", "I've sent")
	b.say("read the last one", "Noon?")
	for _, text := range []string{"reply", "email Bob"} {
		if b.say(text, "What shall it say?"); len(b.sent()) != 1 {
			t.Errorf("%q sent a mail with no text", text)
		}
	}
	const text = "Tell him I'm late."
	match, _ := b.grammar.Complete(b.last.Call, b.last.Expects, spoken.Words(text), time.Now())
	b.grammar.Spell(match, text)
	b.call(match.Calls[0], "saying “I'm late.”?", "I've sent")
}

func TestTheServerIsMadeToIndexBeforeTheFirstSearch(t *testing.T) {
	b := newBed(t)
	b.deliver("S", "From: ann@example.org\nSubject: The lease\n\nSigned.\n")
	b.prepare(t.Context(), b.Settings.Get())
	testbed.Await(t, "the sender and subject in Dovecot's cache", func() bool {
		cache, _ := os.ReadFile(filepath.Join(b.inbox, "..", "dovecot.index.cache"))
		return strings.Contains(string(cache), "ann@example.org") && strings.Contains(string(cache), "The lease")
	})
}

func TestAServerThatStallsIsNamed(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	testbed.Must(t, err)
	defer silent.Close()
	m := New(Parts{Secret: func(string) string { return password }})
	m.signInLimit = time.Millisecond
	m.Settings.Set(Settings{Address: owner, IMAP: silent.Addr().String(), SMTP: silent.Addr().String(), Plain: true})
	_, err = m.dialIMAP(t.Context())
	testbed.WantProblem(t, err, "isn't answering")
	err = m.submit(t.Context(), m.Settings.Get(), letter{}, nil)
	if testbed.WantProblem(t, err, "isn't answering"); !outbox.IsNotSent(err) {
		t.Error("it doesn't know that nothing went")
	}
}

// BenchmarkAMailboxOf50000 times apart the preparation, and each request's first run.
func BenchmarkAMailboxOf50000(t *testing.B) {
	b := newBed(t)
	b.deliver("S", "From: Ann <ann@example.org>\nSubject: The lease\n\nSigned.\n")
	for i := 1; i < 50_000; i++ {
		b.deliver([]string{"", "S"}[i%2], fmt.Sprintf("From: sender%d@example.net\nSubject: Offer %d\n\n%s", i%50, i, strings.Repeat("Some ordinary words fill this line.\n", 50)))
	}
	start := time.Now()
	b.prepare(t.Context(), b.Settings.Get())
	prepared := time.Since(start)
	for _, request := range [][2]string{
		{"check my email", "24999 unread"}, {"read my latest email", "Offer 49999"}, {"any email from Ann", "The lease"},
		{"find the email about the lease", "From Ann"}, {"search my email for zebras", "only the subjects"},
	} {
		t.Run(request[0], func(t *testing.B) {
			start := time.Now()
			b.say(request[0], request[1])
			first := time.Since(start)
			for t.Loop() {
				b.say(request[0], request[1])
			}
			t.ReportMetric(first.Seconds(), "s/first")
			t.ReportMetric(prepared.Seconds(), "s/prepare")
		})
	}
}

func TestSendingShowsAllAndHappensOnce(t *testing.T) {
	b := newBed(t)
	b.say("Email Bob saying I'm late, sorry.", "Shall I email Bob Stone at bob@example.org, saying “I'm late, sorry.”?", "I've sent")
	b.say("Email Bob I'm late, sorry.", "won't send it twice")
	b.say("email nobody@example.org saying hello", "nothing was sent")
	b.call(tool.Call{Tool: "contact_find", Args: tool.Args{"name": "my boss"}}, "I have Bob Stone at bob@example.org.")
	b.say("what's Bob Stone's email address?", "I have Bob Stone at bob@example.org.")
	b.say("look up my boss in my contacts", "I have Bob Stone at bob@example.org.")
	b.say("email Carol saying hello", "no contact called")
	b.call(tool.Call{Tool: "email_send", Args: tool.Args{"to": "Bob", "subject": "a\r\nBcc: eve@example.net", "text": "x"}}, "one line")
	b.say("email Bob saying the line is flaky", "can't tell whether")
	b.say("email Bob saying the line is flaky", "may have gone out")

	b.deliver("", "From: Ann <ann@example.org>\nReply-To: desk@example.org\nMessage-ID: <1@example.org>\nSubject: Lunch\n\nNoon?\n")
	b.say("read my latest email", "Noon?")
	b.say("Reply saying Noon is fine.", "reply to desk@example.org", "I've sent")
	sent := b.sent()
	if len(sent) != 3 || b.filed("Outgoing") != 2 {
		t.Fatalf("filed %d, and sent %q", b.filed("Outgoing"), sent)
	}
	for _, want := range []string{"In-Reply-To: <1@example.org>", "Subject: Re: Lunch", "To: <desk@example.org>", "\r\n\r\nNoon is fine.\r\n"} {
		if !strings.Contains(sent[2], want) {
			t.Errorf("the reply lacks %q:\n%s", want, sent[2])
		}
	}

	b.say("draft an email to Bob saying I quit", "saved a draft")
	drafts := b.filed("Unfinished")
	if testbed.Must(t, b.last.Undo(t.Context())); drafts != 1 || b.filed("Unfinished") != 0 || len(b.sent()) != 3 {
		t.Errorf("there were %d drafts, and %d after the undo", drafts, b.filed("Unfinished"))
	}
}

func TestSigningIn(t *testing.T) {
	b := newBed(t)
	b.roots = x509.NewCertPool()
	s := b.Settings.Get()
	b.Settings.Set(Settings{Address: owner, IMAP: s.IMAP, SMTP: s.SMTP})
	b.say("check my email", "no encrypted connection")
	b.say("email Bob saying hello", "no encrypted connection")
	b.roots.AddCert(testbed.Certificate().Leaf)
	if _, err := b.check(t.Context()); err != nil {
		t.Error(err)
	}

	var challenge sync.Map
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, proved := challenge.Load(oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")))
		w.Header().Set("Content-Type", "application/json")
		switch {
		case proved && r.FormValue("code") == "granted":
			_, _ = fmt.Fprint(w, `{"access_token": "stale", "refresh_token": "first", "expires_in": 1}`)
		case r.FormValue("refresh_token") == "first":
			_, _ = fmt.Fprintf(w, `{"access_token": %q, "refresh_token": "second", "expires_in": 3600}`, password)
		default:
			w.WriteHeader(http.StatusBadRequest)
		}
	}))
	defer provider.Close()
	s.ClientID, s.AuthURL, s.TokenURL = "jarvis", provider.URL, provider.URL
	b.Settings.Set(s)
	b.say("check my email", "not signed in")
	b.say("sign in to my email", provider.URL)
	page, err := url.Parse(b.last.Reply[strings.Index(b.last.Reply, "(")+1 : strings.Index(b.last.Reply, ")")])
	testbed.Must(t, err)
	challenge.Store(page.Query().Get("code_challenge"), true)
	for i, state := range []string{"wrong", page.Query().Get("state")} {
		status, _, err := outbox.Exchange(t.Context(), http.MethodGet, page.Query().Get("redirect_uri")+"?code=granted&state="+state, nil, nil)
		if status != []int{404, 200}[i] {
			t.Fatalf("the state %s gave %d, %v", state, status, err)
		}
	}
	if b.say("check my email", "no unread email"); b.Secret(refreshTokenName) != "second" {
		t.Errorf("kept %q", b.Secret(refreshTokenName))
	}

	s.ClientID = ""
	b.Settings.Set(s)
	b.secrets.Store(passwordName, "wrong")
	b.say("check my email", "refused the password")
	b.say("email Bob saying hello", "refused the password")
}

func TestSettings(t *testing.T) {
	for s, valid := range map[Settings]bool{
		{}: true, {Address: "a@GMail.com", ClientID: "x"}: true, {Address: "a@example.org"}: false, {Address: "a"}: false,
		{Address: "a@gmail.com", Plain: true}: false, {Address: "a@me.com", ClientID: "x"}: false,
	} {
		if err := s.Validate(); (err == nil) != valid {
			t.Errorf("%+v gave %v", s, err)
		}
	}
}

func TestOnlyTheWritersOwnWordsAreRead(t *testing.T) {
	const rich, outlook = "Content-Type: text/html\n\n", "\n\nFrom: Me\nSent: Monday\nTo: Ann\n\nLunch?"
	for source, want := range map[string]string{
		"\nYes.\n\nOn Monday, Me <me@example.org>\nwrote:\n> Lunch?": "Yes.",
		"Subject: RE: Lunch\n\nYes." + outlook:                       "Yes.",
		"Subject: FW: Lunch\n\nSee this." + outlook:                  "See this.\nFrom: Me\nSent: Monday\nTo: Ann\nLunch?",
		"Subject: Fwd: Lunch\n\n> Lunch?":                            "> Lunch?",
		rich + `<blockquote>To be</blockquote><div>On Monday Me wrote:</div><blockquote type="cite">Lunch?<blockquote>No</blockquote>Or tea?</blockquote>`: "To be",
		rich + "<div>&zwnj;&nbsp;&#847;&zwnj;</div>Sale":                       "Sale",
		"\nCaf\xe9 <https://example.net/" + strings.Repeat("x", maxLink) + ">": "Café ‹example.net>",
		"Content-Type: multipart/related; boundary=b\n\n--b\n" + rich + "Hi\n--b\nContent-Type: image/png; name=image001.png\nContent-ID: <1>\n\nx\n--b--": "Hi",
	} {
		if got := readable([]byte(source), 500); got != want {
			t.Errorf("%q gave %q", source, got)
		}
	}
}

func FuzzAnyMessageGivesShortInertText(f *testing.F) {
	for _, cut := range []int{0, 150, 300, len(newsletter)} {
		f.Add(newsletter[:cut])
	}
	f.Fuzz(func(t *testing.T, source string) {
		text := strings.ReplaceAll(readable([]byte(source), 500), "[cut]", "")
		if text == "" || len([]rune(text)) > 850 || !utf8.ValidString(text) || strings.ContainsAny(text, "]<`") {
			t.Fatalf("got %q", text)
		}
	})
}

package email

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-smtp"

	"jarvis/agent/tool"
	"jarvis/internal/outbox"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
	"jarvis/memory/contacts"
)

const (
	maxText       = 6000
	maxSubject    = 200
	maxRecipients = 10
)

type newArgs struct {
	To      string `json:"to" jsonschema:"a contact's name or an address; several are parted by commas"`
	Subject string `json:"subject,omitempty"`
	Text    string `json:"text,omitempty" jsonschema:"the whole message, as the recipient is to read it"`
}

type replyArgs struct {
	Text string `json:"text,omitempty" jsonschema:"the whole reply, as the recipient is to read it"`
	place
}

// A letter is all that is sent. It is fixed before the owner is asked.
type letter struct {
	to            []contacts.Recipient
	subject, text string
	answers       *header
}

func (l letter) Recipients() string {
	var all []string
	for _, r := range l.to {
		all = append(all, r.String())
	}
	return spoken.List(all, "and")
}

// ReadBack leaves out a reply's subject, which is a stranger's text.
func (l letter) ReadBack() string {
	if l.answers != nil {
		return fmt.Sprintf("reply to %s, under the same subject, saying “%s”", l.Recipients(), l.text)
	}
	if l.subject == "" {
		return fmt.Sprintf("email %s, saying “%s”", l.Recipients(), l.text)
	}
	return fmt.Sprintf("email %s, with the subject “%s”, saying “%s”", l.Recipients(), l.subject, l.text)
}

// askText is the result of a letter that has no text yet.
var askText = tool.Result{Reply: "What shall it say?", Expects: []string{`[say [that] | tell (him | her | them) [that]] {text:"message"...}`}}

// legible lets a missing text pass, to be asked for.
func legible(text string) error {
	if text == "" {
		return nil
	}
	return outbox.Legible(text, maxText)
}

// askingFirst spares the owner a confirmation for a letter that will only be asked about.
func askingFirst(t tool.Tool) tool.Tool {
	t.Weigh = func(args tool.Args) (tool.Effect, bool) {
		if args["text"] == nil || args["text"] == "" {
			return tool.Act, false
		}
		return tool.Confirm, false
	}
	return t
}

func (m *Mail) compose(a newArgs) (letter, error) {
	l := letter{subject: strings.TrimSpace(a.Subject), text: a.Text}
	if _, err := m.account(); err != nil {
		return l, err
	}
	if l.subject != "" && (strings.ContainsAny(l.subject, "\r\n") || outbox.Legible(l.subject, maxSubject) != nil) {
		return l, problem.New("A subject is one line of plain text, of up to %d characters; shorten it.", maxSubject)
	}
	if strings.Count(a.To, ",") >= maxRecipients {
		return l, problem.New("I write to at most %d people at once; name fewer.", maxRecipients)
	}
	for who := range strings.SplitSeq(a.To, ",") {
		recipient, err := m.Contacts.Email(strings.TrimSpace(who))
		if err != nil {
			return l, err
		}
		l.to = append(l.to, recipient)
	}
	return l, legible(l.text)
}

func (m *Mail) answer(a replyArgs) (letter, error) {
	if _, err := m.account(); err != nil {
		return letter{}, err
	}
	h, err := m.pick(a.place)
	if err != nil {
		return letter{}, err
	}
	var to contacts.Recipient
	if back := slices.Concat(h.ReplyTo, h.From); len(back) > 0 {
		to, _ = m.Contacts.Email(back[0].Mailbox + "@" + back[0].Host) // Its error would quote the sender.
	}
	if to.Address == "" {
		return letter{}, problem.New("That email gives no address to reply to; write a new one instead.")
	}
	subject := strings.Join(strings.Fields(h.Subject), " ")
	if !strings.HasPrefix(strings.ToLower(subject), "re:") {
		subject = "Re: " + subject
	}
	return letter{[]contacts.Recipient{to}, subject, a.Text, &h}, legible(a.Text)
}

func (m *Mail) render(s Settings, l letter) ([]byte, error) {
	var h mail.Header
	var to []*mail.Address
	for _, r := range l.to {
		to = append(to, &mail.Address{Address: r.Address}) // What the owner calls them is the owner's affair.
	}
	h.SetAddressList("From", []*mail.Address{{Name: s.Name, Address: s.Address}})
	h.SetAddressList("To", to)
	words := strings.Fields(l.text)
	h.SetSubject(cmp.Or(l.subject, strings.Join(words[:min(len(words), 8)], " ")))
	h.SetDate(m.Now())
	h.SetContentType("text/plain", map[string]string{"charset": "utf-8"})
	if l.answers != nil && l.answers.MessageID != "" {
		h.SetMsgIDList("In-Reply-To", []string{l.answers.MessageID})
		h.SetMsgIDList("References", append(slices.Clone(l.answers.InReplyTo), l.answers.MessageID))
	}
	if err := h.GenerateMessageIDWithHostname(s.domain()); err != nil {
		return nil, err
	}
	var source bytes.Buffer
	body, err := mail.CreateSingleInlineWriter(&source, h)
	if err != nil {
		return nil, err
	}
	_, err = io.WriteString(body, l.text+"\n")
	err = errors.Join(err, body.Close())
	return source.Bytes(), err
}

func (m *Mail) draft(ctx context.Context, a newArgs) (tool.Result, error) {
	l, err := m.compose(a)
	if err != nil {
		return tool.Result{}, err
	}
	if l.text == "" {
		return askText, nil
	}
	source, err := m.render(m.Settings.Get(), l)
	if err != nil {
		return tool.Result{}, err
	}
	remove, err := m.file(ctx, imap.MailboxAttrDrafts, source, imap.FlagDraft, imap.FlagSeen)
	return tool.Result{Reply: "I've saved a draft to " + l.Recipients() + ", and sent nothing.", Undo: remove, Marks: tool.Private}, err
}

func (m *Mail) send(ctx context.Context, l letter) (tool.Result, error) {
	if l.text == "" {
		return askText, nil
	}
	s := m.Settings.Get()
	source, err := m.render(s, l)
	if err == nil {
		err = m.Outbox.Send(ctx, "the email to "+l.Recipients(), l.subject+"\n"+l.text, func(ctx context.Context) error { return m.submit(ctx, s, l, source) })
	}
	result := tool.Result{Reply: "I've sent the email to " + l.Recipients() + ".", Marks: tool.Private}
	if err == nil && !s.provider().filesSent {
		if _, unfiled := m.file(ctx, imap.MailboxAttrSent, source, imap.FlagSeen); unfiled != nil {
			result.Reply += " I couldn't put a copy in your sent mail."
		}
	}
	return result, err
}

// submit knows that nothing went until the closing dot is written, and after that only if the server says so.
func (m *Mail) submit(ctx context.Context, s Settings, l letter, source []byte) error {
	server, err := m.dialSMTP(ctx)
	if err != nil {
		return outbox.NotSent(err)
	}
	defer server.Close()
	stayed := func(cause error) error {
		return outbox.NotSent(problem.Wrap(cause, "The mail server didn't take that email, so nothing was sent; check the address, or try later."))
	}
	err = server.Mail(s.Address, nil)
	for _, r := range l.to {
		if err == nil {
			err = server.Rcpt(r.Address, nil)
		}
	}
	if err != nil {
		return stayed(err)
	}
	data, err := server.Data()
	if err == nil {
		_, err = data.Write(source)
	}
	if err != nil {
		return stayed(err)
	}
	err = data.Close()
	if _, refused := errors.AsType[*smtp.SMTPError](err); refused {
		return stayed(err)
	}
	return err
}

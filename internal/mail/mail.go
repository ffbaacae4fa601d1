// Package mail sends plain-text email through an SMTP server.
package mail

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"

	gomail "github.com/wneessen/go-mail"
)

// The URL may hold a password, so the error does not repeat it.
var errURL = errors.New("WAYSTONE_SMTP_URL must be like smtp://user:password@host:587 or smtps://user:password@host:465, " +
	"with any special characters of the password percent-encoded")

// A Sender sends mail from one address.
type Sender struct {
	host    string
	options []gomail.Option
	from    string
}

// New returns a Sender for a server's URL. With smtps the connection is TLS from
// the start. With smtp it must offer STARTTLS, unless the host is this machine or
// the URL ends in ?tls=off.
func New(serverURL, from string) (*Sender, error) {
	u, err := url.Parse(serverURL)
	if err != nil || u.Hostname() == "" || (u.Scheme != "smtp" && u.Scheme != "smtps") {
		return nil, errURL
	}
	if err := gomail.NewMsg().From(from); err != nil {
		return nil, fmt.Errorf("WAYSTONE_MAIL_FROM must be an address like \"My Game <mail@example.com>\", not %q", from)
	}

	s := &Sender{host: u.Hostname(), from: from}
	port, auth := 587, gomail.SMTPAuthAutoDiscover
	addr, _ := netip.ParseAddr(s.host)
	switch {
	case u.Scheme == "smtps":
		port = 465
		s.options = append(s.options, gomail.WithSSL())
	case s.host == "localhost" || addr.IsLoopback() || u.Query().Get("tls") == "off":
		auth = gomail.SMTPAuthPlainNoEnc
		s.options = append(s.options, gomail.WithTLSPolicy(gomail.NoTLS))
	default:
		s.options = append(s.options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	if u.Port() != "" {
		port, _ = strconv.Atoi(u.Port()) // NewClient checks the range
	}
	s.options = append(s.options, gomail.WithPort(port))
	if password, ok := u.User.Password(); ok {
		s.options = append(s.options, gomail.WithSMTPAuth(auth), gomail.WithUsername(u.User.Username()), gomail.WithPassword(password))
	}
	if _, err := gomail.NewClient(s.host, s.options...); err != nil {
		return nil, errURL
	}
	return s, nil
}

// Send delivers one message to the server.
func (s *Sender) Send(ctx context.Context, to, subject, body string) error {
	message := gomail.NewMsg()
	if err := errors.Join(message.From(s.from), message.To(to)); err != nil {
		return fmt.Errorf("address mail: %w", err)
	}
	message.Subject(subject)
	message.SetBodyString(gomail.TypeTextPlain, body)

	client, err := gomail.NewClient(s.host, s.options...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	if err != nil {
		return fmt.Errorf("send mail through %s: %w", s.host, err)
	}
	return nil
}

// Package email sends plain-text email through an SMTP server.
package email

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"

	gomail "github.com/wneessen/go-mail"
)

// The URL may hold a password, so the error does not repeat it.
var errURL = errors.New("WAYSTONE_SMTP_URL must be like smtp://user:password@host:587 or smtps://user:password@host:465, " +
	"with any special characters of the password percent-encoded")

// ErrRejected means that sending the message again would not help.
var ErrRejected = errors.New("the message was rejected")

// A Sender sends mail from one address.
type Sender struct {
	host    string
	options []gomail.Option
	from    string
	// tls is for STARTTLS, or with implicitTLS for the whole connection.
	tls         *tls.Config
	implicitTLS bool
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

	s := &Sender{host: u.Hostname(), from: from, tls: &tls.Config{ServerName: u.Hostname()}}
	s.options = append(s.options, gomail.WithTLSConfig(s.tls))
	// Relays often offer CRAM-MD5 or NTLM, and then cannot check them for lack of the
	// password in clear. Those are tried only if neither of these is offered.
	port, auth := 587, gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin)
	addr, _ := netip.ParseAddr(s.host)
	switch {
	case u.Scheme == "smtps":
		port, s.implicitTLS = 465, true
		s.options = append(s.options, gomail.WithSSL())
	case s.host == "localhost" || addr.IsLoopback() || u.Query().Get("tls") == "off":
		auth = gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc)
		s.options = append(s.options, gomail.WithTLSPolicy(gomail.NoTLS))
	default:
		s.options = append(s.options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	if u.Port() != "" {
		port, _ = strconv.Atoi(u.Port()) // NewClient checks the range
	}
	s.options = append(s.options, gomail.WithPort(port))
	if password, ok := u.User.Password(); ok {
		s.options = append(s.options, auth, gomail.WithUsername(u.User.Username()), gomail.WithPassword(password))
	}
	if _, err := gomail.NewClient(s.host, s.options...); err != nil {
		return nil, errURL
	}
	return s, nil
}

// Send delivers one message to the server, and gives up when ctx ends.
func (s *Sender) Send(ctx context.Context, to, subject, body string) error {
	message := gomail.NewMsg()
	if err := errors.Join(message.From(s.from), message.To(to)); err != nil {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	message.Subject(subject)
	message.SetBodyString(gomail.TypeTextPlain, body)

	// Once connected, the library heeds no context, and after some failures it leaves
	// the connection open. So the connection is ours, and closes with ctx.
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	dial := func(dialCtx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(dialCtx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		if s.implicitTLS {
			return tls.Client(conn, s.tls), nil
		}
		return conn, nil
	}
	client, err := gomail.NewClient(s.host, append(slices.Clip(s.options), gomail.WithDialContextFunc(dial))...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	if err == nil || message.IsDelivered() { // a failed QUIT does not matter
		return nil
	}
	if failure, ok := errors.AsType[*gomail.SendError](err); ok && failure.ErrorCode() >= 500 {
		err = fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return fmt.Errorf("send mail through %s: %w", s.host, err)
}

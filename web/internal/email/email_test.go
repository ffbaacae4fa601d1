package email

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http/httptest"
	"net/textproto"
	"strings"
	"testing"

	gomail "github.com/wneessen/go-mail"
)

func TestBadSettingsAreNamedWithoutThePassword(t *testing.T) {
	for _, c := range [][3]string{
		{"mail.example.com:587", "a@example.com", "WAYSTONE_SMTP_URL"},
		{"https://me:hunter2@mail.example.com", "a@example.com", "WAYSTONE_SMTP_URL"},
		{"smtp://me:hunter2#x@mail.example.com", "a@example.com", "percent-encoded"},
		{"smtp://me:hunter2@mail.example.com:99999", "a@example.com", "WAYSTONE_SMTP_URL"},
		{"smtps://me:hunter2@mail.example.com", "", "WAYSTONE_MAIL_FROM"},
	} {
		if _, err := New(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("New(%q, %q): %v", c[0], c[1], err)
		}
	}
}

func TestOnlyALocalServerGoesWithoutTLS(t *testing.T) {
	for url, want := range map[string]string{
		"smtp://mail.example.com": "TLSMandatory", "smtp://mail:25?tls=off": "NoTLS", "smtp://localhost:25": "NoTLS", "smtp://[::1]": "NoTLS",
	} {
		s, err := New(url, "Game <a@example.com>")
		if err != nil {
			t.Fatal(err)
		}
		if client, _ := gomail.NewClient(s.host, s.options...); client.TLSPolicy() != want {
			t.Errorf("%s has the policy %s", url, client.TLSPolicy())
		}
	}
}

func TestOverTLSARelayThatAlsoOffersCRAMMD5GetsPLAIN(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // for its certificate
	defer lender.Close()
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: lender.TLS.Certificates})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			c := textproto.NewConn(conn)
			_ = c.PrintfLine("220 ready")
			_, _ = c.ReadLine()
			_ = c.PrintfLine("250-hello\r\n250 AUTH CRAM-MD5 NTLM LOGIN PLAIN")
			line, _ := c.ReadLine()
			_ = c.PrintfLine("535 got %s", line)
			c.Close()
		}
	}()

	s, err := New("smtps://game:secret@"+listener.Addr().String(), "a@example.com")
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Send(t.Context(), "b@example.com", "", ""); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("with an unknown certificate: %v", err)
	}
	s.tls.RootCAs = x509.NewCertPool()
	s.tls.RootCAs.AddCert(lender.Certificate())
	// A wrong password is the operator's to mend, so the mail is worth keeping.
	if err := s.Send(t.Context(), "b@example.com", "", ""); err == nil || !strings.Contains(err.Error(), "got AUTH PLAIN ") || errors.Is(err, ErrRejected) {
		t.Errorf("with a known one: %v", err)
	}
}

func TestThePasswordIsSentOnlyAfterSTARTTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // for its certificate, which names example.com
	defer lender.Close()
	for offer, want := range map[string]string{"STARTTLS": "encrypted AUTH PLAIN ", "8BITMIME": "STARTTLS"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		inClear := make(chan string, 1)
		go func() {
			defer close(inClear)
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			defer conn.Close()
			greet := func(c *textproto.Conn, extension string) (next string) {
				_, _ = c.ReadLine()
				_ = c.PrintfLine("250-hello\r\n250-%s\r\n250 AUTH CRAM-MD5 LOGIN PLAIN", extension)
				next, _ = c.ReadLine()
				return next
			}
			c := textproto.NewConn(conn)
			_ = c.PrintfLine("220 ready")
			first := greet(c, offer)
			if inClear <- first; first == "STARTTLS" {
				_ = c.PrintfLine("220 go ahead")
				c = textproto.NewConn(tls.Server(conn, &tls.Config{Certificates: lender.TLS.Certificates}))
				_ = c.PrintfLine("535 got encrypted %s", greet(c, "8BITMIME"))
			}
		}()

		host, port, _ := net.SplitHostPort(listener.Addr().String())
		s, err := New("smtp://game:secret@example.com:"+port, "a@example.com")
		if err != nil {
			t.Fatal(err)
		}
		s.host = host // the settings are a remote server's, and the connection is local
		s.tls.RootCAs = x509.NewCertPool()
		s.tls.RootCAs.AddCert(lender.Certificate())
		if err := s.Send(t.Context(), "b@example.com", "", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s on offer: %v", offer, err)
		}
		if line := <-inClear; strings.HasPrefix(line, "AUTH") || strings.HasPrefix(line, "MAIL") {
			t.Errorf("with %s on offer, %q was sent in clear", offer, line)
		}
	}
}

package mail

import (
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

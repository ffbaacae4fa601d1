package web_test

import (
	"encoding/base64"
	"io"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/webtest"
	"github.com/waystone-mmo/waystone/web"
)

type letter struct{ login, to, subject, body string }

// A mailServer speaks enough SMTP to take letters.
type mailServer struct {
	letters chan letter
	// fault, if not nil, may replace the answer to a verb on the nth connection. The
	// greeting's verb is "". It returns "hang" to never answer.
	fault func(n int32, verb string) string
}

// start runs a portal that sends its mail through s, where alice and bob have accounts.
func (s *mailServer) start(t *testing.T) *webtest.Env {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	s.letters = make(chan letter, 10)
	var connections atomic.Int32
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.converse(textproto.NewConn(conn), connections.Add(1))
		}
	}()
	env := webtest.Start(t, func(c *web.Config) {
		c.Title = "Ember"
		c.SMTPURL, c.MailFrom = "smtp://game:p%40ss@"+listener.Addr().String(), "Game <game@example.com>"
	})
	env.Account("alice", rules.Player)
	env.Account("bob", rules.Player)
	env.Exec(`UPDATE accounts SET email = username || '@example.com', email_state = 'verified'`)
	return env
}

func (s *mailServer) converse(c *textproto.Conn, n int32) {
	defer c.Close()
	var l letter
	for line, err := "", error(nil); err == nil; line, err = c.ReadLine() {
		verb, rest, _ := strings.Cut(line, " ")
		answer := ""
		if s.fault != nil {
			answer = s.fault(n, verb)
		}
		switch {
		case answer == "hang":
			continue
		case answer != "":
		case verb == "":
			answer = "220 ready"
		case verb == "EHLO":
			answer = "250-hello\r\n250 AUTH CRAM-MD5 LOGIN PLAIN"
		case verb == "AUTH" && rest == "LOGIN":
			for _, prompt := range []string{"Username:", "Password:"} {
				c.PrintfLine("334 %s", base64.StdEncoding.EncodeToString([]byte(prompt)))
				reply, _ := c.ReadLine()
				l.login += " " + reply
			}
			answer = "235 welcome"
		case verb == "AUTH":
			l.login, answer = rest, "235 welcome"
		case verb == "DATA":
			c.PrintfLine("354 go on")
			message, _ := mail.ReadMessage(c.DotReader())
			body, _ := io.ReadAll(quotedprintable.NewReader(message.Body))
			l.to, l.subject, l.body = message.Header.Get("To"), message.Header.Get("Subject"), string(body)
			s.letters <- l
			answer = "250 taken"
		case verb == "QUIT":
			answer = "221 bye"
		default:
			answer = "250 ok"
		}
		c.PrintfLine("%s", answer)
	}
}

func (s *mailServer) next(t *testing.T, to string) letter {
	t.Helper()
	select {
	case l := <-s.letters:
		if !strings.Contains(l.to, to) {
			t.Fatalf("want a mail to %s, got %+v", to, l)
		}
		return l
	case <-time.After(apptest.Patience):
		t.Fatal("no mail came")
		return letter{}
	}
}

func forget(env *webtest.Env, login string) {
	env.Portal().Post("/forgot", "login", login).Leads("/login")
}

func awaitEmptyMailQueue(t *testing.T, env *webtest.Env) {
	t.Helper()
	apptest.Eventually(t, "no mail waits", func() bool {
		env.Exec(`UPDATE reset_mails SET due_at = now() WHERE due_at < now() + interval '20 seconds'`)
		return !webtest.Value[bool](env, `SELECT EXISTS (SELECT FROM reset_mails WHERE due_at IS NOT NULL)`)
	})
}

func TestAMailThatIsRefusedForNowIsSentLaterAndOnce(t *testing.T) {
	t.Parallel()
	s := &mailServer{fault: func(n int32, verb string) string {
		if verb == map[int32]string{1: "", 2: "RCPT", 3: "QUIT"}[n] && n <= 3 {
			return "421 try again later"
		}
		return ""
	}}
	env := s.start(t)
	forget(env, "alice")
	awaitEmptyMailQueue(t, env)
	if s.next(t, "alice@"); len(s.letters) > 0 {
		t.Error("the mail was sent twice")
	}
}

func TestAMailThatWasNeverSentDoesNotCount(t *testing.T) {
	t.Parallel()
	s := &mailServer{fault: func(n int32, verb string) string {
		if n <= 3 && verb == "RCPT" {
			return "550 no such mailbox"
		}
		return ""
	}}
	env := s.start(t)
	for range 4 {
		forget(env, "alice")
		awaitEmptyMailQueue(t, env)
	}
	if s.next(t, "alice@"); len(s.letters) > 0 || !strings.Contains(env.Logged(), "no such mailbox") {
		t.Errorf("%d more mails came, and the log is:\n%s", len(s.letters), env.Logged())
	}
}

func TestAHungConnectionDoesNotHoldUpTheNextMail(t *testing.T) {
	t.Parallel()
	s := &mailServer{fault: func(n int32, verb string) string {
		if n == 1 && verb == "MAIL" {
			return "hang"
		}
		return ""
	}}
	env := s.start(t)
	forget(env, "alice")
	forget(env, "bob")
	if s.next(t, "bob@"); strings.Contains(env.Logged(), "not sent") {
		t.Error("bob's mail waited for alice's to time out")
	}
}

func TestARelayThatOffersNoPLAINGetsLOGIN(t *testing.T) {
	t.Parallel()
	s := &mailServer{fault: func(_ int32, verb string) string {
		return map[string]string{"EHLO": "250-hello\r\n250 AUTH CRAM-MD5 NTLM LOGIN"}[verb]
	}}
	forget(s.start(t), "alice")
	if l := s.next(t, "alice@"); l.login != " Z2FtZQ== cEBzcw==" {
		t.Errorf("the login was %q", l.login)
	}
}

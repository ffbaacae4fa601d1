package godottest

import (
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
)

// A Puppet is the example game, running headless under a test's control. It
// evaluates Godot expressions, which can use Waystone, Settings, app, and the
// functions of client/tests/puppet.gd.
type Puppet struct {
	t       testing.TB
	godot   *apptest.Process
	conn    net.Conn
	answers *json.Decoder
	// expected holds parts of the engine errors that the test provokes.
	expected []string
}

// Start starts the example. When the test ends it fails if the engine has
// reported an error.
func Start(t testing.TB) *Puppet {
	t.Helper()
	return StartWith(t, Command(t, Project()))
}

// StartWith is like [Start] for a [Command] that the test has prepared.
func StartWith(t testing.TB, cmd *exec.Cmd) *Puppet {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	cmd.Args = append(cmd.Args, "--headless", "--max-fps", "40", "--script", "res://tests/puppet.gd", "--", port)
	p := &Puppet{t: t, godot: apptest.Launch(t, cmd)}

	_ = listener.SetDeadline(time.Now().Add(apptest.Patience)) // Accept reports a closed listener
	if p.conn, err = listener.Accept(); err != nil {
		t.Fatalf("wait for Godot: %v", err)
	}
	p.answers = json.NewDecoder(p.conn)
	t.Cleanup(func() {
		p.Quit()
		for _, line := range Errors(p.godot.Log()) {
			if !slices.ContainsFunc(p.expected, func(part string) bool { return strings.Contains(line, part) }) {
				t.Errorf("Godot reported %s", line)
			}
		}
	})
	return p
}

// Quit ends the game as a player would, and waits for that.
func (p *Puppet) Quit() {
	_ = p.conn.Close() // twice is harmless
	p.godot.Wait()
}

// Expect excuses the engine errors that contain any of parts.
func (p *Puppet) Expect(parts ...string) { p.expected = append(p.expected, parts...) }

// Eval returns the value of an expression, which is formatted as by
// [fmt.Sprintf]. Use %q for text.
func Eval[T any](p *Puppet, format string, args ...any) T {
	p.t.Helper()
	expression := fmt.Sprintf(format, args...)
	var answer struct {
		Value T
		Error string
	}
	_ = p.conn.SetDeadline(time.Now().Add(apptest.Patience)) // the write reports a closed connection
	if _, err := fmt.Fprintln(p.conn, expression); err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	if err := p.answers.Decode(&answer); err != nil || answer.Error != "" {
		p.t.Fatalf("%s: %v %s", expression, err, answer.Error)
	}
	return answer.Value
}

// Do evaluates an expression for its effect.
func (p *Puppet) Do(format string, args ...any) {
	p.t.Helper()
	Eval[any](p, format, args...)
}

// Until waits for an expression to be true.
func (p *Puppet) Until(format string, args ...any) {
	p.t.Helper()
	done := false
	defer func() {
		if !done {
			p.t.Logf("the events were %q, and the screen shows:\n%s", p.Events(), p.Text())
		}
	}()
	apptest.Eventually(p.t, fmt.Sprintf(format, args...), func() bool { return Eval[bool](p, format, args...) })
	done = true
}

// Freeze stops the game's loop, as a device's sleep does, until during has returned.
func (p *Puppet) Freeze(during func()) {
	p.t.Helper()
	p.Do("freeze()")
	during()
	p.Do("true")
}

// Click presses the button with this text, as soon as there is one.
func (p *Puppet) Click(text string) {
	p.t.Helper()
	p.Until("click(%q)", text)
}

// Press presses and releases the key with this name, such as "Escape".
func (p *Puppet) Press(key string) {
	p.t.Helper()
	p.Do("[key(%q, true), key(%[1]q, false)]", key)
}

// Shows waits until text is somewhere on the screen.
func (p *Puppet) Shows(text string) {
	p.t.Helper()
	p.Until("visible_text().contains(%q)", text)
}

// Text returns all the text on the screen.
func (p *Puppet) Text() string { return Eval[string](p, "visible_text()") }

// Events lists the addon's signals so far, such as "joined", "queued 1" and
// "disconnected banned".
func (p *Puppet) Events() []string { return Eval[[]string](p, "events") }

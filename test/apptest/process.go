package apptest

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// A Process is a running program. It is killed when the test ends, and its
// output is logged if the test failed.
type Process struct {
	// What it printed at start: base URLs, the game port's HOST:PORT, and the
	// link that creates the first admin. Those that it lacks are empty.
	Portal, Admin, Game, SetupLink string

	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr output
	done           chan struct{}
}

// Launch starts any program, and does not wait for it to be ready.
func Launch(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, done: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // the exit code is in ProcessState
		close(p.done)
	}()
	t.Cleanup(func() {
		p.Kill()
		if log := p.Log(); t.Failed() {
			t.Logf("%v said:\n%s%s", cmd.Args, p.stdout.String(), log[max(0, len(log)-6000):])
		}
	})
	return p
}

// AwaitAddresses waits for what serve, web and game print when they are up.
func (p *Process) AwaitAddresses() {
	p.t.Helper()
	Eventually(p.t, "the addresses are printed", func() bool {
		if p.Exited() {
			p.t.Fatalf("%v ended with code %d", p.cmd.Args, p.cmd.ProcessState.ExitCode())
		}
		return strings.Contains(p.stdout.String(), "Ctrl-C")
	})
	printed := func(label string) string {
		match := regexp.MustCompile(label + `\s+(\S+)`).FindStringSubmatch(p.stdout.String())
		if match == nil {
			return ""
		}
		return match[1]
	}
	p.Portal, p.Admin, p.Game, p.SetupLink = printed("Portal:"), printed("Admin:"), printed("Game:"), printed("works once:")
}

// PID returns the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Log returns what the process has written to its standard error so far.
func (p *Process) Log() string { return p.stderr.String() }

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Signal sends a signal, such as SIGSTOP to freeze the process and SIGCONT to
// wake it.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatalf("send %v to %v: %v", signal, p.cmd.Args, err)
	}
}

// Kill is kill -9, and waits for the end.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.done
}

// Stop is Ctrl-C. It waits for the end, and fails the test unless it was clean.
func (p *Process) Stop() {
	p.t.Helper()
	p.Signal(os.Interrupt)
	if result := p.Wait(); result.Code != 0 {
		p.t.Fatalf("%v ended with code %d", p.cmd.Args, result.Code)
	}
}

// Wait waits for the process to end by itself.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(2 * Patience):
		p.t.Fatalf("%v did not end", p.cmd.Args)
	}
	return Result{Code: p.cmd.ProcessState.ExitCode(), Stdout: p.stdout.String(), Stderr: p.stderr.String()}
}

// output is a buffer that can be read while a process writes it.
type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}

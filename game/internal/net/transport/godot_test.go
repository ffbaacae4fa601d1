package transport

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/test/godottest"
)

var stall = flag.Duration("stall", 2*time.Second, "how long real Godot blocks, as if loading a scene")

// startGodot runs testdata/client over the transport that the test is named
// for. The result waits for it to exit, and returns what it printed.
func startGodot(t *testing.T, cfg Config, port uint16, token string) (wait func() string) {
	t.Helper()
	program := godottest.Need(t)
	cert := filepath.Join(t.TempDir(), "server.crt")
	var pinned []byte
	for _, der := range cfg.Certificate.Certificate {
		pinned = append(pinned, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	}
	must(t, os.WriteFile(cert, pinned, 0o600))
	cmd := exec.CommandContext(t.Context(), program, "--headless", "--path", "testdata/client", "--",
		path.Base(t.Name()), fmt.Sprint(port), token, cert)
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.Env = &output, &output, append(os.Environ(), "HOME="+t.TempDir())
	must(t, cmd.Start())
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait(); close(exited) }()
	t.Cleanup(func() {
		if <-exited; t.Failed() {
			t.Logf("Godot printed:\n%s", &output)
		}
	})
	return func() string {
		must(t, next(t, exited))
		// A project that no editor has opened has no class cache, which is harmless.
		if strings.Contains(strings.Replace(output.String(), "ERROR: Could not load global script cache", "", 1), "ERROR") {
			t.Error("Godot logged an error")
		}
		return output.String()
	}
}

func TestGodotPlays(t *testing.T) {
	over(t, overAll, func(t *testing.T, cfg Config, client DialConfig) {
		s := start(t, cfg)
		relay, err := netsim.NewRelay(s.Addr().String(), netsim.Conditions{Delay: 10 * time.Millisecond, MaxSize: 1200}, 1)
		must(t, err)
		defer relay.Close()
		port := relay.Addr().Port()
		if client.WebSocket {
			port = s.Addr().Port()
		}
		wait := startGodot(t, cfg, port, "good")
		p := next(t, s.players)
		next(t, p.admitted)

		for _, value := range []any{
			"héllo 世界 🎮", 0.1, true, godot.Vector3{X: 1.5, Y: -2}, []int64{9007199254740993}, []string{"", "é"},
			godot.Dictionary{{Key: "bag", Value: []any{int64(-1), nil, []byte{}}}},
			godot.TypedArray{Element: godot.ElementType{Type: godot.TypeInt}, Values: []any{int64(1)}},
			bytes.Repeat([]byte("item"), 10000),
		} {
			must(t, p.Call(chat, said, true, value))
			expect(t, p.calls, chat, say, value)
		}

		// The round trip jumps, and Godot's throttle must eat nothing.
		relay.Set(netsim.Conditions{Delay: 80 * time.Millisecond, MaxSize: 1200})
		b := s.NewBatch()
		play := func(ticks int) {
			for range ticks {
				b.Send(p.Conn, world, snapshot, make([]byte, MaxBatchPayload))
				b.Flush()
				time.Sleep(50 * time.Millisecond)
			}
		}
		inputsUntil := func(value any) (n int) {
			for next(t, p.calls).args[0] != value {
				n++
			}
			return n
		}
		const ticks = 60
		play(ticks)
		must(t, p.Call(chat, said, true, "end"))
		if got, skipped := inputsUntil("end"), int(s.Stats().Skipped); got != ticks-skipped || got == 0 {
			t.Errorf("%d inputs came for %d snapshots, of which %d were skipped", got, ticks, skipped)
		}

		// Godot blocks, stays in, and finds few snapshots waiting.
		must(t, p.Call(chat, said, true, stall.Milliseconds()))
		play(int(*stall / (50 * time.Millisecond)))
		must(t, p.Call(chat, said, true, "end"))
		if got := inputsUntil("end"); got > 60 {
			t.Errorf("%d snapshots were answered after the stall", got)
		}

		must(t, p.Call(chat, said, true, "kicked for a reason"))
		p.Close()
		if output := wait(); !strings.Contains(output, "said: kicked for a reason") {
			t.Error("Godot did not see why it was kicked")
		}
	})
}

func TestGodotSeesWhyItIsRefused(t *testing.T) {
	over(t, overAll, func(t *testing.T, cfg Config, _ DialConfig) {
		s := start(t, cfg)
		if output := startGodot(t, cfg, s.Addr().Port(), "bad")(); !strings.Contains(output, "reply: denied") {
			t.Error("Godot did not see the reply")
		}
	})
}

// While a certificate is being replaced, clients pin two that have the same name.
func TestGodotTrustsEitherOfTwoPinnedCertificates(t *testing.T) {
	over(t, []string{"dtls", "wss"}, func(t *testing.T, cfg Config, _ DialConfig) {
		s, old := start(t, cfg), cfg.Certificate
		renewed, _ := newCertificate(t, newKey(t))
		connect := func(pinned ...[]byte) {
			t.Helper()
			cfg.Certificate = &tls.Certificate{Certificate: pinned}
			if output := startGodot(t, cfg, s.Addr().Port(), "bad")(); !strings.Contains(output, "reply: denied") {
				t.Error("Godot did not get through the handshake")
			}
		}
		connect(old.Certificate[0], renewed.Certificate[0])
		s.SetCertificate(renewed)
		connect(old.Certificate[0], renewed.Certificate[0])
	})
}

package transport

import (
	"context"
	"encoding/binary"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/waystone-mmo/waystone/game/internal/net/godot"
)

// openRaw opens a WebSocket and checks its first message.
func (s *server) openRaw(t *testing.T, header http.Header) (context.Context, *websocket.Conn) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	ws, _, err := websocket.Dial(ctx, "ws://"+s.Addr().String()+"/any/path", &websocket.DialOptions{HTTPHeader: header})
	must(t, err)
	t.Cleanup(func() { ws.CloseNow() })
	kind, id, err := ws.Read(ctx)
	if err != nil || kind != websocket.MessageBinary || len(id) != 4 || int32(binary.LittleEndian.Uint32(id)) < 2 {
		t.Fatalf("the first message is %v %x: %v", kind, id, err)
	}
	return ctx, ws
}

func TestWebSocketBelievesOnlyATrustedProxy(t *testing.T) {
	t.Parallel()
	header := http.Header{
		"Origin": {"https://games.example"}, "X-Forwarded-For": {"198.51.100.1, 192.0.2.7"}, "X-Forwarded-Proto": {"https"},
	}
	cert, _ := newCertificate(t, newKey(t))
	for want, cfg := range map[string]Config{
		"127.0.0.1": {},
		"192.0.2.7": {TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}, Certificate: cert, RequireDTLS: true},
	} {
		s := start(t, cfg)
		ctx, ws := s.openRaw(t, header)
		must(t, ws.Write(ctx, websocket.MessageBinary, godot.AppendAuth(nil, []byte("good"))))
		if got := next(t, s.players).Addr().Addr().String(); got != want {
			t.Errorf("the client's address is %s, want %s", got, want)
		}
		ws.CloseNow()
	}
}

func TestWebSocketThatMisbehavesIsClosed(t *testing.T) {
	t.Parallel()
	s := start(t, Config{Timeout: 3 * time.Second})
	for name, misbehave := range map[string]func(context.Context, *websocket.Conn){
		"silent": func(context.Context, *websocket.Conn) {},
		"text": func(ctx context.Context, ws *websocket.Conn) {
			ws.Write(ctx, websocket.MessageText, []byte("\x07\x00good"))
		},
		"join too large": func(ctx context.Context, ws *websocket.Conn) {
			ws.Write(ctx, websocket.MessageBinary, godot.AppendAuth(nil, make([]byte, maxJoinMessage)))
		},
	} {
		ctx, ws := s.openRaw(t, nil)
		misbehave(ctx, ws)
		if _, _, err := ws.Read(ctx); err == nil || ctx.Err() != nil || len(s.players) > 0 {
			t.Errorf("%s: read gave %v, with %d players", name, err, len(s.players))
		}
	}
}

func TestSlowWebSocketReaderLosesStaleSnapshots(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	c, p := s.join(t, s.Addr().String(), DialConfig{WebSocket: true})
	must(t, c.Call(world, input, true)) // after it, the server has our CONFIRM_PATH
	sendUntilOneArrives(t, s, c, p, []byte("first"))
	eventually(t, "the path is confirmed", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.paths.AppendBareHeader(nil, world, snapshot) != nil
	})
	c.pause()
	next(t, c.ended)

	const sent = 20000
	b, payload := s.NewBatch(), make([]byte, MaxBatchPayload)
	for range sent {
		b.Send(p.Conn, world, snapshot, payload)
	}
	b.Flush()
	p.stream.mu.Lock()
	queued := p.stream.backlog + len(p.stream.latest)
	p.stream.mu.Unlock()
	stale := sendUntilOneArrives(t, s, run(t, c.Client), p, []byte("last"))
	if queued > 2*MaxBatchPayload || len(stale) > sent/10 {
		t.Errorf("%d bytes were queued, and %d stale snapshots arrived", queued, len(stale))
	}
}

func TestWebSocketThatStopsReadingTimesOut(t *testing.T) {
	t.Parallel()
	s := start(t, Config{Timeout: 4 * time.Second})
	ctx, ws := s.openRaw(t, nil)
	must(t, ws.Write(ctx, websocket.MessageBinary, godot.AppendAuth(nil, []byte("good"))))
	must(t, ws.Write(ctx, websocket.MessageBinary, authDone))
	p := next(t, s.players)
	next(t, p.admitted)
	expectErr(t, next(t, p.closed), ErrTimeout)
}

// A browser answers pings for a hidden tab, whose game sends nothing.
func TestWebSocketThatOnlyAnswersPingsTimesOutIfMessagesAreRequired(t *testing.T) {
	t.Parallel()
	s := start(t, Config{Timeout: 2 * time.Second})
	join := func(required bool) (*player, func()) {
		ctx, ws := s.openRaw(t, nil)
		must(t, ws.Write(ctx, websocket.MessageBinary, godot.AppendAuth(nil, []byte("slow"))))
		p := next(t, s.players)
		if required {
			p.RequireMessages()
		}
		p.Accept(nil, nil)
		go func() {
			for err := error(nil); err == nil; { // reading is what answers pings
				_, _, err = ws.Read(ctx)
			}
		}()
		send := func() { must(t, ws.Write(ctx, websocket.MessageBinary, authDone)) }
		send()
		next(t, p.admitted)
		return p, send
	}
	chatOnly, _ := join(false)
	playing, send := join(true)
	hidden, _ := join(true)

	eventually(t, "the hidden tab has timed out", func() bool {
		send()
		return len(hidden.closed) > 0
	})
	expectErr(t, next(t, hidden.closed), ErrTimeout)
	if len(chatOnly.closed) > 0 || len(playing.closed) > 0 {
		t.Error("a client that is idle by right, or one that plays, was closed too")
	}
}

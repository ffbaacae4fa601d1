package transport

import (
	"bytes"
	"errors"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

func TestNothingOvertakesALostCompletion(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	r := connectRaw(t, s.newSocket(t))
	losses := 0
	r.lose = func(d []byte) bool {
		carries := bytes.Contains(d, append([]byte{0, 2}, authDone...))
		if carries {
			losses++
		}
		return carries
	}
	r.send(reliableChannel, godot.AppendAuth(nil, []byte("good")), authDone)
	r.until("the handler is asked", func() bool { return len(s.players) > 0 })
	p, b := next(t, s.players), s.NewBatch()
	must(t, p.Call(chat, said, true, "waits"))
	r.until("our completion is lost thrice", func() bool {
		must(t, p.Call(chat, said, false, "is dropped"))
		b.Send(p.Conn, world, snapshot, []byte("is dropped"))
		b.Flush()
		return losses >= 3
	})
	select {
	case <-p.admitted:
		t.Fatal("the client was admitted before it had our completion")
	default:
	}

	r.lose = nil
	r.until("the call arrives", func() bool { return r.count(godot.KindRPC) > 0 })
	if len(r.got) != 5 || !bytes.Equal(r.got[1].Data, authDone) || !bytes.Contains(r.got[4].Data, []byte("waits")) {
		t.Errorf("want the reply, the completion, two paths and the call; got %q", r.got)
	}
}

func TestCallsThatOvertakeTheClientsCompletionAreKept(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	accepted := func() (*raw, *player) {
		r := connectRaw(t, s.newSocket(t))
		r.send(reliableChannel, sayByPath("before acceptance"), godot.AppendAuth(nil, []byte("chat")))
		r.until("we are accepted", func() bool { return r.count(godot.KindAuth) == 2 })
		return r, next(t, s.players)
	}

	r, p := accepted()
	r.send(reliableChannel, sayByPath("early"))
	r.until("it is acknowledged", r.Drained)
	if len(p.calls) > 0 {
		t.Fatal("a call was delivered before admission")
	}
	r.send(reliableChannel, authDone, sayByPath("on time"))
	expect(t, p.calls, chat, say, []byte("early"))
	expect(t, p.calls, chat, say, []byte("on time"))

	r, p = accepted()
	r.send(reliableChannel, slices.Repeat([][]byte{sayByPath("too many")}, maxEarly/messageOverhead)...)
	r.until("the server hangs up", func() bool { return r.Err() != nil })
	expectErr(t, next(t, p.closed), ErrTooLarge)
}

func TestRelayToEveryoneIsUnwrappedAndTheRestIgnored(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	r, p := s.joinRaw(t, s.newSocket(t))
	relay := func(target byte, message []byte) []byte { return append([]byte{7, 3, target, 0, 0, 0}, message...) }
	r.send(reliableChannel,
		relay(9, sayByPath("for another")), relay(0, []byte{3, 0xC0}), []byte{5, 1, 0, 0, 0}, authDone,
		[]byte{0x80, 99, 0}, // a path id that was never announced
		relay(0, sayByPath("for all")),
	)
	expect(t, p.calls, chat, say, []byte("for all"))
}

func TestOnlyTheChannelsInUseAreGranted(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	r, p := s.joinRaw(t, s.newSocket(t))
	if r.Send(channelCount, enet.Reliable, []byte{3, 0}) == nil {
		t.Error("a third channel was granted")
	}
	// Any mode may come on either channel.
	r.send(reliableChannel, []byte{2, 1, 1, 0, 0, 0})
	r.send(unreliableChannel, sayByPath("reliable on 1"))
	expect(t, p.calls, chat, say, []byte("reliable on 1"))
	must(t, r.Send(reliableChannel, enet.Unreliable, sayByPath("ordered on 0")))
	r.flush()
	expect(t, p.calls, chat, say, []byte("ordered on 0"))
}

func TestPeerIDsThatGodotCannotUseGetNoAnswer(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	for _, id := range []uint32{0, 1, 1 << 31} {
		newRaw(t, s.newSocket(t), id).flush()
	}
	eventually(t, "they are rejected", func() bool { return s.Stats().Rejected == 3 })
	if got := s.Stats(); got.Pending != 0 || got.PacketsOut != 0 {
		t.Errorf("stats are %+v", got)
	}
}

func TestMalformedMessageCostsOnlyItsSender(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	bystander, other := s.join(t, s.Addr().String(), DialConfig{})
	r, p := s.joinRaw(t, s.newSocket(t))
	r.conn.Write([]byte("not ENet at all"))
	r.send(reliableChannel, sayByPath("still here"), []byte{0xA0, 0xFF})
	expect(t, p.calls, chat, say, []byte("still here"))
	expectErr(t, next(t, p.closed), godot.ErrMalformed)
	must(t, bystander.Call(chat, say, true))
	expect(t, other.calls, chat, say)
}

func TestUnauthenticatedPeerHasLittleRoomAndTime(t *testing.T) {
	t.Parallel()
	s := start(t, Config{Timeout: 3 * time.Second})
	large := connectRaw(t, s.newSocket(t))
	large.send(reliableChannel, godot.AppendAuth(nil, make([]byte, maxJoinMessage)))
	large.until("the server hangs up", func() bool { return errors.Is(large.Err(), ErrDisconnected) })
	if len(s.players) > 0 {
		t.Error("the handler saw a join that was too large")
	}

	// These answer every ping, so only the deadline for joining can end them.
	for _, auth := range [][]byte{sayByPath("no auth_callback"), godot.AppendAuth(nil, []byte("slow")), godot.AppendAuth(nil, []byte("never completes"))} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			r := connectRaw(t, s.newSocket(t))
			r.send(reliableChannel, auth)
			r.until("the server hangs up", func() bool { return errors.Is(r.Err(), ErrDisconnected) })
		})
	}
}

func TestCase02EachConnectionGetsOnlyItsOwn(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	// The two clients have the same peer id, and each keeps its port throughout.
	conns := []net.Conn{s.newSocket(t), s.newSocket(t)}
	var previous [2]*player
	var stale [2][]byte
	for round := range 50 {
		for i, conn := range conns {
			r, p := s.joinRaw(t, conn)
			if old := previous[i]; old != nil {
				// In every other round the goodbye was lost, and the newcomer displaces it.
				expectErr(t, next(t, old.closed), []error{errReplaced, ErrDisconnected}[round%2])
				expectErr(t, old.Call(chat, said, true, []byte("stale")), ErrClosed)
				conn.Write(stale[i])
			}
			name := string([]byte{byte(round), byte(i)})
			r.send(reliableChannel, sayByPath(name))
			expect(t, p.calls, chat, say, []byte(name))
			must(t, p.Call(chat, said, true, []byte(name)))
			r.until("the answer comes", func() bool { return r.count(godot.KindRPC) > 0 })
			if last := r.got[len(r.got)-1].Data; r.count(godot.KindRPC) != 1 || !bytes.HasSuffix(last, []byte(name)) {
				t.Fatalf("round %d: got %q", round, r.got)
			}

			r.Abort(ErrClosed)
			previous[i], stale[i] = p, r.AppendDatagram(nil, r.clock.now())
			if round%2 == 0 {
				conn.Write(stale[i])
			}
		}
	}
}

func TestUnprovedConnectDoesNotDisplaceAPlayer(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	r, p := s.joinRaw(t, s.newSocket(t))
	newRaw(t, r.conn, 8).flush() // as a forger of this address would
	eventually(t, "the attempt is seen", func() bool { return s.Stats().Pending == 1 })
	r.send(reliableChannel, sayByPath("still mine"))
	expect(t, p.calls, chat, say, []byte("still mine"))
}

// FuzzSession sends messages, each after its length, down one connection from
// its first. No socket is used: a sink stands in.
func FuzzSession(f *testing.F) {
	join := func(messages ...[]byte) (run []byte) {
		for _, m := range messages {
			run = append(append(run, byte(len(m))), m...)
		}
		return run
	}
	path := append([]byte("\x01"+testNodes[world].Checksum()+"\x00\x01\x00\x00\x00"), "Waystone/World\x00"...)
	f.Add(join([]byte("\x07\x00good"), sayByPath("early"), authDone, path, []byte{0x80, 1, 0, 9}, []byte{2, 0, 1, 0, 0, 0}))
	f.Add(join(authDone, []byte("\x07\x00bad"), sayByPath("late")))
	s := listen(f, Config{})
	l := newLoop(s.Listener, s)
	f.Fuzz(func(t *testing.T, run []byte) {
		c := s.newConn(&sink{}, udp.Route{Remote: s.Addr()})
		l.add(c, &l.joining)
		for i := 0; len(run) > 0 && i < 100; i++ {
			n := min(int(run[0]), len(run)-1)
			l.deliver(c, enet.Packet{Channel: uint8(i % 5 / 4), Data: run[1 : 1+n]})
			l.service(c)
			run = run[1+n:]
		}
		l.drop(c, ErrClosed)
		s.takeFlagged(nil)
		if crash, ok := errors.AsType[*PanicError](l.failure); ok && crash.Value != "asked to" {
			t.Fatalf("%v\n%s", crash, crash.Stack)
		}
		l.failure = nil
		if got := s.Stats(); got.Pending != 0 || got.Connections != 0 || len(s.players) > 1 {
			t.Fatalf("stats are %+v, after %d sessions", got, len(s.players))
		}
		if len(s.players) == 1 {
			if p := <-s.players; len(p.closed) != 1 {
				t.Fatal("the session was not closed")
			}
		}
	})
}

// A sink is a wire that takes everything and sends nothing.
type sink struct {
	wire
	err error
}

func (*sink) Send(uint8, enet.Mode, []byte) error { return nil }
func (*sink) SetMaxPacket(int)                    {}
func (*sink) Drained() bool                       { return true }
func (*sink) Due() time.Duration                  { return enet.Never }
func (*sink) Disconnect()                         {}
func (s *sink) Abort(cause error)                 { s.err = cause }
func (s *sink) Err() error                        { return s.err }

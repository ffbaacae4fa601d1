package server

import (
	"bytes"
	"context"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestCase39ACharacterLingersAfterItsPlayerQuits(t *testing.T) {
	r := newRealm(t)
	r.start()
	c := r.join(r.enrol(1)[0])
	const linger = 700 * time.Millisecond
	r.ask(c, "linger", linger.String())
	quit := time.Now()
	r.check(c.Call(rpc.Session, "leave"))
	apptest.Eventually(t, "the character has left", func() bool { return r.probe.left.Load() == 1 })
	if stayed := time.Since(quit); stayed < linger {
		t.Errorf("it stayed for only %v", stayed)
	}
	r.awaitOnline(0)
}

// Each step would take a minute, and so fail, if it waited for the lingering to end.
func TestCase39LingeringHoldsUpNoLoginKickHandOverOrStop(t *testing.T) {
	r := newRealm(t)
	r.probe.linger.Store(int64(game.MaxLinger))
	began := time.Now()
	first := r.start()
	ids := r.enrol(2)

	c := r.join(ids[0])
	r.ask(c, "hurt", "")
	c.Close()
	c = r.join(ids[0])
	if health := r.ask(c, "look", "")["health"]; health != int64(70) {
		t.Errorf("the character came back with %v health", health)
	}

	r.join(ids[1])
	r.order(command.Kick{CharacterID: ids[1].CharacterID})
	r.awaitOnline(1)

	second := r.start()
	r.order(command.Drain{NodeID: query[int64](r, `SELECT node_id FROM characters WHERE id = $1`, ids[0].CharacterID)})
	r.check(first.stop())
	r.ask(c, "look", "")

	c.Close()
	r.check(second.stop())
	if took := time.Since(began); took >= game.MaxLinger {
		t.Errorf("it took %v", took)
	}
}

func TestCase39AJoinThatIsNeverFinishedIsNoWayOut(t *testing.T) {
	r := newRealm(t)
	r.probe.linger.Store(int64(game.MaxLinger))
	r.start()
	id := r.enrol(1)[0]
	r.join(id)

	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	pass := r.pass(id, nil)
	via := deafToAcceptance(t, net.JoinHostPort(pass.Host, strconv.Itoa(pass.Port)))
	go bots.Join(ctx, pass, bots.Options{Groups: testGroups, Patient: true, Via: func(string) (string, error) { return via, nil }})
	apptest.Eventually(t, "the character is back in its zone", func() bool { return r.probe.joined.Load() == 2 })
	if left := r.probe.left.Load(); left != 1 {
		t.Errorf("it has left %d times", left)
	}
}

// deafToAcceptance starts a relay to the test's server that loses the reply to a join.
func deafToAcceptance(t *testing.T, server string) string {
	relay, to := must(net.ListenPacket("udp", "127.0.0.1:0"))(t), must(net.ResolveUDPAddr("udp", server))(t)
	t.Cleanup(func() { relay.Close() })
	go func() {
		var client net.Addr
		for buf := make([]byte, 2048); ; {
			switch n, from, err := relay.ReadFrom(buf); {
			case err != nil:
				return
			case from.String() != to.String():
				client = from
				relay.WriteTo(buf[:n], to)
			case !bytes.Contains(buf[:n], []byte(`"ok":true`)):
				relay.WriteTo(buf[:n], client)
			}
		}
	}()
	return relay.LocalAddr().String()
}

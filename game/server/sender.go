package server

import (
	"runtime"
	"slices"
	"sync"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
	"github.com/waystone-mmo/waystone/game/internal/transport"
	"github.com/waystone-mmo/waystone/game/internal/zone"
)

// playersPerCore is the smallest share of a room that is worth waking another
// core for.
const playersPerCore = 200

// A sender encodes and sends one room's snapshots, on as many cores as help.
type sender struct {
	listener *transport.Listener
	lanes    []*lane
}

// A lane is one core's buffers.
type lane struct {
	batch   *transport.Batch
	payload []byte
	panic   any
}

func newSender(listener *transport.Listener) *sender { return &sender{listener: listener} }

// send returns once each of players has been sent its snapshot. Only the room's
// goroutine may call it, and the zone stands still meanwhile.
func (s *sender) send(players []game.Player, thin bool) {
	cores := max(1, min(runtime.GOMAXPROCS(0), len(players)/playersPerCore))
	for len(s.lanes) < cores {
		s.lanes = append(s.lanes, &lane{batch: s.listener.NewBatch(), payload: make([]byte, 0, transport.MaxBatchPayload)})
	}
	if cores == 1 {
		s.lanes[0].send(players, thin)
		return
	}

	var working sync.WaitGroup
	for i, l := range s.lanes[:cores] {
		working.Go(func() {
			defer func() { l.panic = recover() }()
			l.send(players[i*len(players)/cores:(i+1)*len(players)/cores], thin)
		})
	}
	working.Wait()
	for _, l := range s.lanes[:cores] {
		if l.panic != nil {
			panic(l.panic) // on the room's goroutine, where it costs one zone and not the process
		}
	}
}

func (l *lane) send(players []game.Player, thin bool) {
	for chunk := range slices.Chunk(players, zone.Chunk) {
		zone.Prefetch(chunk)
		for _, p := range chunk {
			prefetch.Head(sessionOf(p), 1)
		}
		zone.PrefetchSnapshots(chunk)
		conns := make([]*transport.Conn, 0, zone.Chunk)
		for _, p := range chunk {
			conns = append(conns, sessionOf(p).conn)
		}
		transport.Prefetch(conns)

		for i, p := range chunk {
			if !sessionOf(p).Open() || !conns[i].Has(worldGroup) {
				continue
			}
			if payload := p.(*zone.Player).AppendSnapshot(l.payload, transport.MaxBatchPayload, thin); len(payload) > 0 {
				l.batch.Send(conns[i], snapshotMethod.group, snapshotMethod.id, payload)
			}
		}
	}
	l.batch.Flush()
}

func sessionOf(p game.Player) *session { return p.(*zone.Player).Client().(*session) }

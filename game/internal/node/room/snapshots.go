package room

import (
	"runtime"
	"slices"
	"sync"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
)

// playersPerCore is the smallest share of a room that is worth waking another
// core for.
const playersPerCore = 200

// A sender encodes and sends one room's snapshots, on as many cores as help.
type sender struct {
	listener *transport.Listener
	workers  []*worker
}

// A worker is one core's buffers.
type worker struct {
	batch   *transport.Batch
	payload []byte
	panic   any
}

// send returns once each of players has been sent its snapshot. Only the room's
// goroutine may call it, and the zone stands still meanwhile.
func (s *sender) send(players []game.Player, overloaded bool) {
	cores := max(1, min(runtime.GOMAXPROCS(0), len(players)/playersPerCore))
	for len(s.workers) < cores {
		s.workers = append(s.workers, &worker{batch: s.listener.NewBatch(), payload: make([]byte, 0, transport.MaxBatchPayload)})
	}
	if cores == 1 {
		s.workers[0].send(players, overloaded)
		return
	}

	var working sync.WaitGroup
	for i, w := range s.workers[:cores] {
		working.Go(func() {
			defer func() { w.panic = recover() }()
			w.send(players[i*len(players)/cores:(i+1)*len(players)/cores], overloaded)
		})
	}
	working.Wait()
	for _, w := range s.workers[:cores] {
		if w.panic != nil {
			panic(w.panic) // on the room's goroutine, where it costs one zone and not the process
		}
	}
}

func (w *worker) send(players []game.Player, overloaded bool) {
	for chunk := range slices.Chunk(players, prefetch.Chunk) {
		zone.PrefetchSnapshots(chunk)
		conns := make([]*transport.Conn, 0, prefetch.Chunk)
		for _, p := range chunk {
			conns = append(conns, p.(*zone.Player).Client().(Client).Conn())
		}
		transport.Prefetch(conns)
		for _, player := range chunk {
			p := player.(*zone.Player)
			p.Client().(Client).SendSnapshot(p, w.batch, w.payload, overloaded)
		}
	}
	w.batch.Flush()
}

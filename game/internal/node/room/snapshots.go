package room

import (
	"runtime"
	"sync"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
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
	clients []Client
	conns   []*transport.Conn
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
	// Each player's client and connection are found a few players ahead, and are
	// loaded by the time that they are needed.
	const clientsAhead, connsAhead = 8, 6
	w.clients, w.conns = w.clients[:0], w.conns[:0]
	for i, p := range players {
		zone.PrefetchSnapshots(players[i:])
		for len(w.clients) < min(i+clientsAhead, len(players)) {
			client := players[len(w.clients)].(*zone.Player).Client().(Client)
			client.Prefetch()
			w.clients = append(w.clients, client)
		}
		for len(w.conns) < min(i+connsAhead, len(players)) {
			w.conns = append(w.conns, w.clients[len(w.conns)].Conn())
		}
		transport.Prefetch(w.conns[i:])
		w.clients[i].SendSnapshot(p.(*zone.Player), w.batch, w.payload, overloaded)
	}
	w.batch.Flush()
	clear(w.clients)
	clear(w.conns)
}

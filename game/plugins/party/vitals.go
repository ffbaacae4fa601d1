package party

import (
	"context"
	"encoding/json"
	"maps"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
)

// Members in other zones hear of each other's health on the bus. It is sent when it
// changes, and again now and then for a node that missed it.
const (
	vitalsTopic    = "vitals"
	publishEvery   = time.Second
	republishEvery = 5 * time.Second
	forgetAfter    = time.Minute
)

// vitals are what a party sees of a member. They are zero while unknown.
type vitals struct {
	Health int64 `json:"h"`
	Full   int64 `json:"f"`
	Level  int64 `json:"l"`
}

// vitalsOf is all that the plugin knows of health and levels.
func (v *Service) vitalsOf(p game.Player) vitals {
	stats := p.Stats()
	full := v.levels.MaxHealth(stats.Level)
	if v.sheets != nil && p.Present() {
		if health, has := v.sheets.Find(attributes.Health); has {
			full = int(v.sheets.Of(p).Max(health))
		}
	}
	return vitals{int64(stats.Health), int64(max(full, stats.Health)), int64(stats.Level)}
}

func (v *Service) vitalsOfMember(z game.Zone, characterID int64) vitals {
	if p := z.Player(characterID); p != nil {
		return v.vitalsOf(p)
	}
	return v.remote.get(characterID)
}

func (v *Service) publishVitals(z game.Zone) {
	due := map[int64]vitals{}
	for e, view := range game.All[view](z) {
		if view.party.ID == 0 {
			continue
		}
		p := e.(game.Player)
		if now := v.vitalsOf(p); now != view.published || z.Now()-view.publishedAt >= republishEvery {
			view.published, view.publishedAt, due[p.CharacterID()] = now, z.Now(), now
		}
	}
	if len(due) > 0 {
		payload, _ := json.Marshal(due) // numbers always encode
		v.server.Publish(vitalsTopic, payload)
	}
}

func (v *Service) followVitals(ctx context.Context) error {
	context.AfterFunc(ctx, v.server.Subscribe(vitalsTopic, func(payload []byte) {
		var heard map[int64]vitals
		if json.Unmarshal(payload, &heard) == nil {
			v.remote.add(heard)
		}
	}))
	return nil
}

// remoteVitals is what a node has heard on the bus. All its zones share it.
type remoteVitals struct {
	mu sync.Mutex
	// Those that are not heard again move to old, and are then dropped.
	recent, old map[int64]vitals
	since       time.Time
}

func (r *remoteVitals) add(heard map[int64]vitals) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.since) > forgetAfter {
		r.recent, r.old, r.since = map[int64]vitals{}, r.recent, time.Now()
	}
	maps.Copy(r.recent, heard)
}

func (r *remoteVitals) get(characterID int64) vitals {
	r.mu.Lock()
	defer r.mu.Unlock()
	if found, ok := r.recent[characterID]; ok {
		return found
	}
	return r.old[characterID]
}

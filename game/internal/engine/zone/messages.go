package zone

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// handledKey holds, in a character's saved state, the ids of the messages that it has
// handled and whose rows may remain, by kind. A plugin's keys all have a dot.
const handledKey = "messages"

// An Outbox stores messages for characters. db may be nil.
type Outbox interface {
	Send(ctx context.Context, db game.Querier, kind string, keep time.Duration, payload []byte, to []int64) error
}

// A Message is one that waits for a character.
type Message struct {
	ID      int64
	Kind    string
	Payload []byte
}

type messageKind struct {
	owner
	handle func(player any, payload []byte) error
}

var _ backend.MessageSetup = (*setup)(nil)

func (s *setup) Message(name string, keep time.Duration, handle func(any, []byte) error) backend.SendMessage {
	kind := s.plugin.ID + "." + name
	s.failed(checkIdentifier("the message name", name))
	if _, taken := s.rt.messages[kind]; taken {
		s.failf("the message %s is registered twice", kind)
	}
	if keep < 0 {
		s.failf("the message %s is kept for a negative time", kind)
	}
	s.rt.messages[kind] = messageKind{s.owner("message " + name), handle}

	server := &server{rt: s.rt, plugin: s.plugin}
	return func(ctx context.Context, db any, payload []byte, to []int64) error {
		outbox := server.process().Outbox
		if outbox == nil {
			return postgres.ErrNoDatabase
		}
		tx, _ := db.(game.Querier)
		return outbox.Send(ctx, tx, kind, keep, payload, to)
	}
}

// MessageKinds returns the kinds that the plugins handle.
func (rt *Runtime) MessageKinds() []string { return slices.Sorted(maps.Keys(rt.messages)) }

// Receive handles those of waiting that p has not handled yet, unless p is on the way
// out of the zone. waiting is the start of what the database holds for p, in order,
// and all says that it holds no more.
//
// It returns the ids of those that are handled. Their rows may go once the character's
// state is stored at version or later.
func (p *Player) Receive(waiting []Message, all bool) (handled []int64, version int64) {
	seen := map[string][]int64{}
	_ = json.Unmarshal(p.State(handledKey).JSON, &seen) // there is none before the first message
	for kind, ids := range seen {
		if _, listed := p.zone.rt.messages[kind]; !listed {
			continue // another version's, so waiting says nothing of its rows
		}
		seen[kind] = slices.DeleteFunc(ids, func(id int64) bool {
			_, remains := slices.BinarySearchFunc(waiting, id, func(m Message, id int64) int { return int(m.ID - id) })
			return !remains && (all || id < waiting[len(waiting)-1].ID)
		})
	}
	maps.DeleteFunc(seen, func(_ string, ids []int64) bool { return len(ids) == 0 })

	changed := false
	for _, m := range waiting {
		if !slices.Contains(seen[m.Kind], m.ID) {
			if !p.present || p.Travelling() || !p.client.Open() {
				break
			}
			p.handle(m)
			seen[m.Kind], changed = append(seen[m.Kind], m.ID), true
		}
		handled = append(handled, m.ID)
	}
	if changed {
		encoded, _ := json.Marshal(seen) // strings and numbers always encode
		p.store.set(handledKey, backend.State{JSON: encoded, Version: 1})
	}
	if p.committing {
		return nil, 0 // the version is not known yet, and the next delivery will tell
	}
	return handled, p.Saved().StateVersion
}

func (p *Player) handle(m Message) {
	kind := p.zone.rt.messages[m.Kind]
	err := p.zone.run(kind.owner, func() error { return kind.handle(p, m.Payload) })
	if err != nil && !errors.Is(err, errPanicked) {
		p.zone.log.Error("a message does not fit its type, and is dropped", "kind", m.Kind, "character", p.name, "error", err)
	}
}

// Package messages carries plugins' messages to characters. An [Outbox] stores one as a
// row and wakes the nodes, and the [Deliverer] of the node that has the character hands
// it to its zone. The row goes once the character has been saved with the result.
package messages

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// leastKeep lets a message for those who are online outlast a hand-over or a resume.
	leastKeep = time.Minute
	// maxUnsaved is how many messages a character handles between two saves.
	maxUnsaved = 256
)

// WakeUps names characters that are playing and have new messages.
const WakeUps gameinfo.Topic[[]int64] = "messages"

// An Outbox is a process's zone.Outbox.
type Outbox struct {
	DB  store.DBTX
	Bus bus.Bus
	// Now, if not nil, replaces the database's clock.
	Now func() time.Time
}

// Send implements zone.Outbox.
func (o Outbox) Send(ctx context.Context, db game.Querier, kind string, keep time.Duration, payload []byte, to []int64) error {
	if len(to) == 0 {
		return nil
	}
	db = cmp.Or[game.Querier](db, o.DB)
	playing, err := store.New(db).SendMessage(ctx, store.SendMessageParams{
		CharacterIds: to, Kind: kind, Payload: payload,
		OnlyPlaying: keep == game.WhileOnline, KeepSeconds: cmp.Or(keep, leastKeep).Seconds(), Now: o.now(),
	})
	if err != nil {
		return fmt.Errorf("send the message %s: %w", kind, err)
	}
	if len(playing) > 0 {
		postgres.AfterCommit(ctx, db, func() { WakeUps.Publish(o.Bus, playing) })
	}
	return nil
}

func (o Outbox) now() *time.Time {
	if o.Now == nil {
		return nil
	}
	return new(o.Now())
}

// A Batch is the oldest messages that wait for one character.
type Batch struct {
	CharacterID int64
	// Fence is the character's when they were read.
	Fence    int64
	Messages []zone.Message
}

// All reports whether no more were waiting.
func (b Batch) All() bool { return len(b.Messages) < maxUnsaved }

// Waiting returns a batch for each of the characters that has messages of these kinds.
func (o Outbox) Waiting(ctx context.Context, kinds []string, characterIDs []int64) ([]Batch, error) {
	rows, err := store.New(o.DB).ListWaitingMessages(ctx, store.ListWaitingMessagesParams{
		CharacterIds: characterIDs, Kinds: kinds, EachLimit: maxUnsaved, Now: o.now(),
	})
	if err != nil {
		return nil, fmt.Errorf("read characters' messages: %w", err)
	}
	var batches []Batch
	for _, row := range rows {
		if len(batches) == 0 || batches[len(batches)-1].CharacterID != row.CharacterID {
			batches = append(batches, Batch{CharacterID: row.CharacterID, Fence: row.Fence})
		}
		last := &batches[len(batches)-1]
		last.Messages = append(last.Messages, zone.Message{ID: row.ID, Kind: row.Kind, Payload: row.Payload})
	}
	return batches, nil
}

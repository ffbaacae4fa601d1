package game

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// MaxPayloadSize is the most that a [Message] or a [Job] carries, in bytes of JSON.
const MaxPayloadSize = 8 << 10

// WhileOnline as the keep of [NewMessage] sends only to characters that are playing.
const WhileOnline time.Duration = 0

// A Message takes values of type T, as JSON, to characters wherever they are. Each
// is a row in the database, so it outlasts a hand-over, a restart and a lost
// wake-up on the bus.
//
// The note that a message was handled is saved with the character. So what its
// handler does to stats and [PlayerState] happens once: after a crash, either both
// were saved or the message comes again.
type Message[T any] struct {
	send backend.SendMessage
}

// NewMessage registers a kind of message. name is unique within the plugin. keep
// is how long one waits for a character that is offline, or [WhileOnline]. handle
// runs in the recipient's zone, for each message in the order sent.
//
// T may gain fields. For any other change use a new name, since a message that
// does not fit T is logged and dropped.
func NewMessage[T any](s Setup, name string, keep time.Duration, handle func(p Player, message T)) Message[T] {
	return Message[T]{s.(backend.MessageSetup).Message(name, keep, func(p any, payload []byte) error {
		var message T
		if err := json.Unmarshal(payload, &message); err != nil {
			return err
		}
		handle(p.(Player), message)
		return nil
	})}
}

// Send sends message to each of the characters that still exists. If db is a
// transaction, it is sent only if that commits. Otherwise db may be nil. Send waits
// for the database, so in a zone use [Message.SendFrom].
func (m Message[T]) Send(ctx context.Context, db Querier, message T, to ...int64) error {
	payload, err := encodePayload(message)
	if err != nil {
		return err
	}
	return m.send(ctx, db, payload, to)
}

// SendFrom is Send for a zone's handlers. It calls done, which may be nil, once the
// message is stored or has failed. A zone's messages are stored in the order asked.
func (m Message[T]) SendFrom(z Zone, message T, done func(error), to ...int64) {
	payload, encodeErr := encodePayload(message)
	to = append([]int64(nil), to...)

	order, ended := Local[sendOrder](z), make(chan struct{})
	previous, end := order.last, sync.OnceFunc(func() { close(ended) })
	order.last = ended
	Go(z, func(ctx context.Context) (struct{}, error) {
		defer end()
		if previous != nil {
			select {
			case <-previous:
			case <-ctx.Done():
			}
		}
		if encodeErr != nil {
			return struct{}{}, encodeErr
		}
		return struct{}{}, m.send(ctx, nil, payload, to)
	}, func(_ struct{}, err error) {
		end() // the work has not run if the zone was busy
		if done != nil {
			done(err)
		}
	})
}

// sendOrder has a channel that is closed when a zone's latest SendFrom has ended.
type sendOrder struct{ last chan struct{} }

func encodePayload(value any) ([]byte, error) {
	payload, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encode a %T: %w", value, err)
	}
	if len(payload) > MaxPayloadSize {
		return nil, fmt.Errorf("the %T takes %d bytes, and the limit is %d", value, len(payload), MaxPayloadSize)
	}
	return payload, nil
}

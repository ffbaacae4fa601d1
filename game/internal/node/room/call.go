package room

import (
	"context"

	"github.com/waystone-mmo/waystone/game/internal/node/reason"
)

// Call runs work on the room's goroutine, and waits for it to call reply, then or
// at a later tick. It fails if the room stops first.
func Call[T any](r *Room, work func(reply func(T))) (T, error) {
	replies := callAll(context.Background(), []*Room{r}, func(_ *Room, reply func(T)) { work(reply) })
	if len(replies) == 0 {
		return *new(T), reason.Restarting
	}
	return replies[0], nil
}

// callAll runs work in all the rooms within one tick, and returns the replies that
// come before their room stops or ctx ends.
func callAll[T any](ctx context.Context, rooms []*Room, work func(r *Room, reply func(T))) (replies []T) {
	pending := make([]chan T, len(rooms))
	for i, r := range rooms {
		pending[i] = make(chan T, 1)
		r.Zone.Deliver(func() { work(r, func(value T) { pending[i] <- value }) })
	}
	for i, r := range rooms {
		select {
		case value := <-pending[i]:
			replies = append(replies, value)
		case <-r.Stopped:
		case <-ctx.Done():
		}
		if len(pending[i]) > 0 { // the reply came in the same moment
			replies = append(replies, <-pending[i])
		}
	}
	return replies
}

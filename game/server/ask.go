package server

import "context"

// ask runs question on the room's goroutine, and waits for it to call reply, then
// or at a later tick. It fails if the room stops first.
func ask[T any](r *room, question func(reply func(T))) (T, error) {
	return pose(r, question)(context.Background())
}

// askAll asks all the rooms within one tick, and returns the answers that come
// before the room stops or ctx ends.
func askAll[T any](ctx context.Context, rooms []*room, question func(r *room, reply func(T))) []T {
	pending := make([]func(context.Context) (T, error), len(rooms))
	for i, r := range rooms {
		pending[i] = pose(r, func(reply func(T)) { question(r, reply) })
	}
	var answers []T
	for _, await := range pending {
		if answer, err := await(ctx); err == nil {
			answers = append(answers, answer)
		}
	}
	return answers
}

// pose is the half of ask that does not wait, and returns the other.
func pose[T any](r *room, question func(reply func(T))) (await func(context.Context) (T, error)) {
	answer := make(chan T, 1)
	r.zone.Deliver(func() { question(func(value T) { answer <- value }) })
	return func(ctx context.Context) (value T, err error) {
		select {
		case value = <-answer:
			return value, nil
		case <-r.stopped:
		case <-ctx.Done():
		}
		if len(answer) == 0 {
			return value, restarting
		}
		return <-answer, nil
	}
}

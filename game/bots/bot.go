package bots

import (
	"context"
	"sync"
	"time"
)

// joinTimeout is how long a bot keeps trying to get in, and then to see the world.
const joinTimeout = 20 * time.Second

// A bot is one identity in a crowd, through all of its joins.
type bot struct {
	id      Identity
	options Options

	mu      sync.Mutex
	client  *Client
	past    Stats // of earlier clients
	joined  bool  // ever
	failure error // of the last join
}

// join reports whether the bot has come to see the world.
func (b *bot) join(ctx context.Context, portal *Portal) bool {
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	client, err := portal.Join(ctx, b.id, b.options)
	if err == nil {
		if err = client.Until(ctx, func() bool { return client.State().Seeing }); err != nil {
			client.Close()
			client = nil
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.client, b.failure, b.joined = client, err, b.joined || err == nil
	return err == nil
}

// leave reports whether the bot was playing. One that was not keeps its error.
func (b *bot) leave() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.client == nil {
		return false
	}
	b.failure = b.client.Err()
	b.client.Close()
	b.past, b.client = b.past.plus(b.client.Stats()), nil
	return b.failure == nil
}

// status returns whether the bot has ever joined, and why it is out, if it is.
func (b *bot) status() (joined bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.client != nil {
		return true, b.client.Err()
	}
	return b.joined, b.failure
}

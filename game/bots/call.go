package bots

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// maxCalls is how many calls wait for [Client.Next]. Beyond it the oldest go.
const maxCalls = 4096

// ErrOffline is a call made while the client has no connection.
var ErrOffline = errors.New("the client is not connected")

// A Call is an RPC from the server.
type Call struct {
	Group  *game.Group
	Method string
	// Args are as package godot decodes them: int64, string, []int64 and so on.
	Args []any
}

// String returns argument i, or "" if it is not a string.
func (c Call) String(i int) string {
	s, _ := c.Args[i].(string)
	return s
}

// Int returns argument i, or 0 if it is not an integer.
func (c Call) Int(i int) int64 {
	n, _ := c.Args[i].(int64)
	return n
}

// Vec2 returns argument i, or zero if it is not a Vector2.
func (c Call) Vec2(i int) game.Vec2 {
	v, _ := c.Args[i].(godot.Vector2)
	return game.Vec2(v)
}

// Len returns how many entries argument i has, or 0 if it is not a dictionary.
func (c Call) Len(i int) int {
	entries, _ := c.Args[i].(godot.Dictionary)
	return len(entries)
}

func (c Call) is(g *game.Group, method string) bool { return c.Group == g && c.Method == method }

// Call sends an RPC. It checks neither the direction nor the arguments, so that
// tests can see the server do so.
func (c *Client) Call(g *game.Group, method string, args ...any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.call(g, method, args...)
}

func (c *Client) call(g *game.Group, method string, args ...any) error {
	node, id := slices.Index(c.options.Groups, g), zone.MethodID(g, method)
	switch {
	case node < 0 || id < 0:
		return fmt.Errorf("the client has no method %s.%s", g.Name, method)
	case c.link == nil:
		return ErrOffline
	}
	return c.link.conn.Call(node, id, g.Methods[id].Reliable, session.ToGodot(args)...)
}

// Say sends a line of chat.
func (c *Client) Say(channel, text string) error { return c.Call(rpc.Chat, "say", channel, text) }

// Next waits for a call of this method, and returns the oldest that it has not
// returned before.
func (c *Client) Next(ctx context.Context, g *game.Group, method string) (Call, error) {
	return c.take(ctx, func(call Call) bool { return call.is(g, method) })
}

// Hear waits for a line of chat on a channel, as Next does.
func (c *Client) Hear(ctx context.Context, channel string) (speaker, text string, err error) {
	call, err := c.take(ctx, func(call Call) bool { return call.is(rpc.Chat, "said") && call.String(0) == channel })
	if err != nil {
		return "", "", err
	}
	return call.String(1), call.String(2), nil
}

// Calls returns all the calls that have not been returned before.
func (c *Client) Calls() []Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls := c.calls
	c.calls = nil
	return calls
}

func (c *Client) take(ctx context.Context, match func(Call) bool) (call Call, err error) {
	err = c.Until(ctx, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		i := slices.IndexFunc(c.calls, match)
		if i >= 0 {
			call = c.calls[i]
			c.calls = slices.Delete(c.calls, i, i+1)
		}
		return i >= 0
	})
	return call, err
}

// Until waits for done to report true. It fails if ctx or the client ends first.
func (c *Client) Until(ctx context.Context, done func() bool) error {
	for {
		ended := c.Err() // read first: the last calls arrive before the end
		switch {
		case done():
			return nil
		case ended != nil:
			return ended
		case !sleep(ctx, movement.Step/2):
			return context.Cause(ctx)
		}
	}
}

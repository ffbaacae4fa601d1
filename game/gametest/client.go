package gametest

import (
	"cmp"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// A Character describes a fake player. Only Name is needed.
type Character struct {
	// ID is the character's id. Zero picks the lowest free one.
	ID int64
	// AccountID, if zero, is the same as ID.
	AccountID int64
	Name      string
	Role      game.Role
	// Guest makes the account a limited guest's: see [game.Player.LimitedGuest].
	Guest bool
	// Zone is empty for the start zone, and Position nil for its spawn point.
	Zone     string
	Position *game.Vec3
	// Stats, if zero, are those of a new character.
	Stats game.Stats
	// Choices gives an option for each [game.Choice] that is not to have its default.
	Choices  map[string]string
	Holdings map[string]int64
	// Uniques need no ID: each is given the next.
	Uniques []game.Unique
	// Mute ends by a clock that starts at the real time, and gains a tick a step.
	Mute *game.Mute
	// RTT is what the connection reports. Nothing is really delayed.
	RTT time.Duration
	// Backlog is how many bytes of calls the client is behind: see [game.Player.Behind].
	Backlog int
	// Lacks lists the RPC groups that the client does not have.
	Lacks []*game.Group
}

// A Client is a fake player, from one login to the next.
type Client struct {
	world     *World
	character Character

	// What the database would hold.
	stored         zone.Character
	zone, instance string

	connection *connection
	player     *zone.Player
	calls      []Call
}

// A Call is an RPC that the server made on a client.
type Call struct {
	Group  *game.Group
	Method string
	Args   []any
}

// A Line is a chat line that a client received.
type Line struct{ Channel, Speaker, Text string }

// Join creates a character and puts it in the world.
func (w *World) Join(character Character) *Client {
	w.t.Helper()
	if character.Name == "" || w.named(character.Name) != nil {
		w.t.Fatalf("the character name %q is empty or taken", character.Name)
	}
	id := character.ID
	if w.withID(id) != nil {
		w.t.Fatalf("the character id %d is taken", id)
	}
	for next := int64(1); id == 0; next++ {
		if w.withID(next) == nil {
			id = next
		}
	}
	start, err := w.runtime.Catalog().NewCharacter(character.Choices)
	w.must(err)
	c := &Client{world: w, character: character, zone: character.Zone}
	c.stored = zone.Character{
		ID: id, AccountID: cmp.Or(character.AccountID, id),
		Profile:  zone.Profile{Name: character.Name, Role: cmp.Or(character.Role, game.RolePlayer), Mute: character.Mute, LimitedGuest: character.Guest},
		Saved:    zone.Saved{Stats: cmp.Or(character.Stats, game.Stats{Health: int(start.Health), Level: 1}), Choices: start.Choices},
		Holdings: map[string]int64{},
	}
	c.stored.Ignored = w.ignoredBy(c.stored.AccountID)
	if character.Position != nil {
		c.stored.Placed, c.stored.Position = true, *character.Position
	}
	w.must(w.insert(c.stored))
	c.fillBag()
	w.storeMute(c.stored)
	w.clients = append(w.clients, c)
	c.Rejoin()
	return c
}

// Player returns the character as plugins see it now. It is another value after
// a change of zone or a [Client.Rejoin].
func (c *Client) Player() game.Player { return c.player }

// SetBacklog changes [Character.Backlog], as if the client fell behind or caught up.
func (c *Client) SetBacklog(bytes int) { c.character.Backlog = bytes }

// Online reports whether the character is in the world.
func (c *Client) Online() bool { return c.player != nil && c.player.Present() }

// Leave logs out, and saves the character once its transfers have ended.
func (c *Client) Leave() {
	c.world.t.Helper()
	if link := c.connection; link != nil {
		link.Disconnect("")
		c.world.drainUntil("the character to be saved", func() bool { return closed(link.done) })
	}
}

// Rejoin logs out if need be, and logs in again from what was saved.
func (c *Client) Rejoin() {
	c.world.t.Helper()
	c.Leave()
	c.connection = &connection{client: c, done: make(chan struct{})}
	c.enter()
}

func (c *Client) enter() {
	z := c.world.open(c.zone, c.instance)
	c.zone = z.ID()
	c.notePresence(true)
	if _, err := z.Join(c.stored, c.connection); err != nil {
		c.connection = nil
		c.world.t.Fatal(err)
	}
}

// Disconnected returns the reason if a plugin has disconnected the client.
func (c *Client) Disconnected() (reason string, ok bool) {
	if reason := c.connection.reason.Load(); reason != nil && *reason != "" {
		return *reason, true
	}
	return "", false
}

// Call makes an RPC as the client. Its handler runs at once, with no rate limit,
// so calls between two steps count as one tick's. An int is taken for an int64.
func (c *Client) Call(group *game.Group, method string, args ...any) {
	t := c.world.t
	t.Helper()
	id := zone.MethodID(group, method)
	if id < 0 || !group.Methods[id].FromClient {
		t.Fatalf("%s.%s is not a call that clients make", group.Name, method)
	}
	sent := make([]any, len(args))
	for i, arg := range args {
		if n, ok := arg.(int); ok {
			arg = int64(n)
		}
		sent[i] = arg
	}
	if err := zone.CheckArgs(group.Methods[id], sent); err != nil {
		t.Fatalf("%s.%s: %v", group.Name, method, err)
	}
	c.player.Zone().(*zone.Zone).Call(c.player, group, id, sent)
}

// Say sends a chat line or a /command. It needs the chat plugin.
func (c *Client) Say(channel, line string) {
	c.world.t.Helper()
	c.Call(rpc.Chat, "say", channel, line)
}

// Calls returns the server's calls in one group since they were last taken.
func (c *Client) Calls(group *game.Group) []Call {
	return c.take(func(call Call) bool { return call.Group == group })
}

// Heard returns the chat lines, on any channel, since they were last taken.
func (c *Client) Heard() []Line {
	var lines []Line
	for _, call := range c.Calls(rpc.Chat) {
		lines = append(lines, Line{call.Args[0].(string), call.Args[1].(string), call.Args[2].(string)})
	}
	return lines
}

// Told returns the texts on the system channel since they were last taken.
func (c *Client) Told() []string {
	var texts []string
	for _, call := range c.take(func(call Call) bool { return call.Group == rpc.Chat && call.Args[0] == systemChannel }) {
		texts = append(texts, call.Args[2].(string))
	}
	return texts
}

func (c *Client) take(match func(Call) bool) (taken []Call) {
	var kept []Call
	for _, call := range c.calls {
		if match(call) {
			taken = append(taken, call)
		} else {
			kept = append(kept, call)
		}
	}
	c.calls = kept
	return taken
}

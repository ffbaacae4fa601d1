package session

import (
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// The groups that the server itself serves come first in every table.
const (
	chatGroup = iota
	sessionGroup
	worldGroup
	levelGroup
)

// A method is an RPC as the transport numbers it.
type method struct{ group, id int }

// The methods that the server itself makes or handles.
var (
	saidMethod     = method{chatGroup, zone.MethodID(rpc.Chat, "said")}
	closingMethod  = method{sessionGroup, zone.MethodID(rpc.Session, "closing")}
	enteredMethod  = method{sessionGroup, zone.MethodID(rpc.Session, "entered")}
	leaveMethod    = method{sessionGroup, zone.MethodID(rpc.Session, "leave")}
	movedMethod    = method{sessionGroup, zone.MethodID(rpc.Session, "moved")}
	ticketMethod   = method{sessionGroup, zone.MethodID(rpc.Session, "ticket")}
	inputMethod    = method{worldGroup, zone.MethodID(rpc.World, "input")}
	refusedMethod  = method{worldGroup, zone.MethodID(rpc.World, "refused")}
	snapshotMethod = method{worldGroup, zone.MethodID(rpc.World, "snapshot")}
	doorsMethod    = method{levelGroup, zone.MethodID(rpc.Level, "doors")}
)

// Groups is the table of the RPC groups that a server serves. It never changes.
type Groups struct {
	list   []*game.Group
	hashes []string
	index  map[*game.Group]int
}

// NewGroups returns the server's own groups, followed by those of the plugins.
func NewGroups(fromPlugins []*game.Group) (*Groups, error) {
	g := &Groups{index: map[*game.Group]int{}}
	for _, group := range slices.Concat([]*game.Group{rpc.Chat, rpc.Session, rpc.World, rpc.Level}, fromPlugins) {
		at := slices.IndexFunc(g.list, func(other *game.Group) bool { return other.Name == group.Name })
		switch {
		case at < 0:
			at = len(g.list)
			g.list, g.hashes = append(g.list, group), append(g.hashes, group.Hash())
		case g.list[at] != group:
			return nil, fmt.Errorf("two RPC groups are named %s: rename yours in rpc_contract.json", group.Name)
		}
		g.index[group] = at
	}
	return g, nil
}

// Nodes describes the groups to the transport.
func (g *Groups) Nodes() []transport.Node { return NodesOf(g.list) }

// NodesOf returns the Godot node of each group.
func NodesOf(groups []*game.Group) []transport.Node {
	nodes := make([]transport.Node, len(groups))
	for i, group := range groups {
		nodes[i].Path = "Waystone/" + group.Name
		for _, m := range group.Methods {
			nodes[i].Methods = append(nodes[i].Methods, m.Name)
		}
	}
	return nodes
}

// Shared compares a client's hashes, by group name, with the server's, and returns
// the groups that both have.
func (g *Groups) Shared(hashes map[string]string) (shared []int, err error) {
	for i, group := range g.list {
		switch hash, sent := hashes[group.Name]; {
		case sent && hash != g.hashes[i]:
			return nil, reason.Outdated("RPC group " + group.Name)
		case sent, i == chatGroup && len(hashes) == 0:
			shared = append(shared, i)
		}
	}
	return shared, nil
}

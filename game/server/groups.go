package server

import (
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/transport"
	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// The groups that the server itself serves come first in every table.
const (
	chatGroup = iota
	sessionGroup
	worldGroup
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
	snapshotMethod = method{worldGroup, zone.MethodID(rpc.World, "snapshot")}
)

// groups is the table of the RPC groups that a server serves. It never changes.
type groups struct {
	list   []*game.Group
	hashes []string
	index  map[*game.Group]int
}

func newGroups(fromPlugins []*game.Group) (*groups, error) {
	g := &groups{index: map[*game.Group]int{}}
	for _, group := range slices.Concat([]*game.Group{rpc.Chat, rpc.Session, rpc.World}, fromPlugins) {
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

func (g *groups) nodes() []transport.Node {
	nodes := make([]transport.Node, len(g.list))
	for i, group := range g.list {
		nodes[i].Path = "Waystone/" + group.Name
		for _, m := range group.Methods {
			nodes[i].Methods = append(nodes[i].Methods, m.Name)
		}
	}
	return nodes
}

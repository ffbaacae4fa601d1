package bots

import (
	"sync"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/join"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// A manifest describes a client's RPC groups and components to the transport and to the server.
type manifest struct {
	nodes  []transport.Node
	hashes map[string]string
}

// stockManifest is shared, so that a crowd keeps one copy in the processor's cache.
var stockManifest = sync.OnceValue(func() manifest { return manifestOf(rpc.Groups, rpc.Components) })

func manifestOf(groups []*game.Group, components []*game.Schema) manifest {
	m := manifest{nodes: session.NodesOf(groups), hashes: map[string]string{}}
	for _, g := range groups {
		m.hashes[g.Name] = g.Hash()
	}
	for _, c := range components {
		m.hashes[join.ComponentPrefix+c.Name] = c.Hash()
	}
	return m
}

package bots

import (
	"sync"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/transport"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// A manifest describes a client's RPC groups to the transport and to the server.
type manifest struct {
	nodes  []transport.Node
	hashes map[string]string
}

// stockManifest is shared, so that a crowd keeps one copy in the processor's cache.
var stockManifest = sync.OnceValue(func() manifest { return manifestOf(rpc.Groups) })

func manifestOf(groups []*game.Group) manifest {
	m := manifest{hashes: map[string]string{"movement": rpc.MovementHash}}
	for _, g := range groups {
		node := transport.Node{Path: "Waystone/" + g.Name}
		for _, method := range g.Methods {
			node.Methods = append(node.Methods, method.Name)
		}
		m.nodes, m.hashes[g.Name] = append(m.nodes, node), g.Hash()
	}
	return m
}

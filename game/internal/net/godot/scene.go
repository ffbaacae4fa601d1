package godot

import (
	"crypto/md5" //nolint:gosec // Godot's choice, and it guards against mistakes only
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Node is a Godot node that has RPCs.
type Node struct {
	// Path is relative to /root, such as "Waystone/Chat".
	Path string
	// Methods has every @rpc method of both directions, sorted, so that a
	// method's index is its id.
	Methods []string
}

// Checksum returns what Godot compares to see that two sides agree on a node.
func (n Node) Checksum() string {
	sum := md5.Sum([]byte(strings.Join(n.Methods, ""))) //nolint:gosec // see the import
	return hex.EncodeToString(sum[:])
}

// A Scene is the nodes that one side has. It is immutable, and shared by the
// [Paths] of all its connections.
type Scene struct {
	nodes     []Node
	checksums []string
	byPath    map[string]int
}

// NewScene checks nodes. Everything else names a node by its index here.
func NewScene(nodes []Node) (*Scene, error) {
	if len(nodes) >= math.MaxUint16 {
		return nil, fmt.Errorf("%d nodes are too many", len(nodes))
	}
	s := &Scene{nodes: nodes, byPath: make(map[string]int, len(nodes))}
	for i, n := range nodes {
		switch _, taken := s.byPath[n.Path]; {
		case n.Path == "" || n.Path[0] == '/' || n.Path != text(n.Path):
			return nil, fmt.Errorf("node path %q must be text and relative to /root", n.Path)
		case taken:
			return nil, fmt.Errorf("node %s is listed twice", n.Path)
		case !slices.IsSorted(n.Methods):
			return nil, fmt.Errorf("the methods of node %s must be sorted, as Godot numbers them", n.Path)
		}
		s.byPath[n.Path] = i
		s.checksums = append(s.checksums, n.Checksum())
	}
	return s, nil
}

func (s *Scene) has(node, method int) bool {
	return uint(node) < uint(len(s.nodes)) && uint(method) < uint(len(s.nodes[node].Methods))
}

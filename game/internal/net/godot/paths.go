package godot

import (
	"errors"
	"fmt"
	"slices"
)

// idsPerNode is how many of the other side's ids are kept for one node. Godot
// gives a node a new id each time that it is re-created, and releases none.
const idsPerNode = 4

// ErrNoNode reports a call on a node that the other side lacks, or has with
// other methods.
var ErrNoNode = errors.New("the other side does not have this node")

// What is known of a node on one connection.
const (
	present    = 1 << iota // the other side has it
	announced              // we sent SIMPLIFY_PATH
	confirmed              // they sent CONFIRM_PATH
	matched                // the checksums agreed, in either direction
	mismatched             // they did not
)

// Paths holds one connection's path ids, in both directions. Our id for a node
// is its index plus one. It is not safe for concurrent use.
type Paths struct {
	scene *Scene
	// What every datagram needs is held here, and not behind a pointer, which with
	// thousands of connections would be a cache miss: the flags of the first nodes,
	// and the id that was last resolved.
	firstFlags [16]uint8
	recent     pathID
	haveRecent bool

	moreFlags []uint8
	theirs    []pathID // oldest first
}

func (p *Paths) flags(node int) *uint8 {
	if node < len(p.firstFlags) {
		return &p.firstFlags[node]
	}
	return &p.moreFlags[node-len(p.firstFlags)]
}

type pathID struct {
	id   uint32
	node int32
}

// NewPaths returns the state of a new connection.
func NewPaths(scene *Scene) Paths {
	return Paths{scene: scene, moreFlags: make([]uint8, max(len(scene.nodes)-len(Paths{}.firstFlags), 0))}
}

// Expect records that the other side has a node. An unknown index is ignored.
func (p *Paths) Expect(node int) {
	if uint(node) < uint(len(p.scene.nodes)) {
		*p.flags(node) |= present
	}
}

// Has reports whether calls on a node can be sent.
func (p *Paths) Has(node int) bool {
	return uint(node) < uint(len(p.scene.nodes)) && *p.flags(node)&(present|mismatched) == present
}

// Announce returns the SIMPLIFY_PATH to send for a node, or nil if none is
// needed. Godot treats announcing an id twice as an error.
func (p *Paths) Announce(node int) []byte {
	if !p.Has(node) || *p.flags(node)&announced != 0 {
		return nil
	}
	*p.flags(node) |= announced
	return appendSimplifyPath(nil, p.scene.checksums[node], uint32(node+1), p.scene.nodes[node].Path)
}

// Learn handles SIMPLIFY_PATH or CONFIRM_PATH. It returns the node concerned, or
// -1 for one that we lack; the answer to send, if any; and whether this is the
// first sign that the two sides' methods differ.
func (p *Paths) Learn(m *Message) (node int, answer []byte, outdated bool) {
	agreed := m.Matched
	if m.Kind == KindConfirmPath {
		if m.ID == 0 || m.ID > uint32(len(p.scene.nodes)) || *p.flags(int(m.ID - 1))&announced == 0 {
			return -1, nil, false
		}
		node = int(m.ID - 1)
		*p.flags(node) |= confirmed
	} else {
		var ok bool
		if node, ok = p.scene.byPath[string(m.Path)]; !ok {
			return -1, nil, false
		}
		agreed = string(m.Data) == p.scene.checksums[node]
		p.remember(pathID{m.ID, int32(node)})
		answer = appendConfirmPath(nil, agreed, m.ID)
	}
	if agreed {
		*p.flags(node) |= present | matched
		return node, answer, false
	}
	outdated = *p.flags(node)&mismatched == 0
	*p.flags(node) |= mismatched
	return node, answer, outdated
}

func (p *Paths) remember(id pathID) {
	p.haveRecent = false
	kept := 1
	for i, old := range slices.Backward(p.theirs) {
		if old.node == id.node {
			kept++
		}
		if old.id == id.id || old.node == id.node && kept > idsPerNode {
			p.theirs = slices.Delete(p.theirs, i, i+1)
		}
	}
	p.theirs = append(p.theirs, id)
}

// Resolve returns the node of an RPC, and whether its method id can be trusted.
// Ordered says that it came on the channel of SIMPLIFY_PATH. On another, it may
// have overtaken the checksum that shows its ids to be wrong.
func (p *Paths) Resolve(m *Message, ordered bool) (node int, ok bool) {
	switch {
	case m.Path != nil:
		node, ok = p.scene.byPath[string(m.Path)]
	case p.haveRecent && p.recent.id == m.ID:
		node, ok = int(p.recent.node), true
	default:
		for _, known := range p.theirs {
			if known.id == m.ID {
				node, ok = int(known.node), true
				p.recent, p.haveRecent = known, true
				break
			}
		}
	}
	if !ok || !p.scene.has(node, m.Method) || *p.flags(node)&mismatched != 0 || !ordered && *p.flags(node)&matched == 0 {
		return 0, false
	}
	*p.flags(node) |= present
	return node, true
}

// AppendRPC appends a call, to be sent after anything that [Paths.Announce]
// returns. Only an ordered call can count on the id having arrived first; the
// others spell the path out until it is confirmed.
func (p *Paths) AppendRPC(dst []byte, node, method int, ordered bool, args []any) ([]byte, error) {
	if !p.scene.has(node, method) {
		return nil, fmt.Errorf("there is no method %d on node %d", method, node)
	}
	n := &p.scene.nodes[node]
	var path string
	if !ordered && *p.flags(node)&confirmed == 0 {
		path = n.Path
	}
	err := ErrNoNode
	if p.Has(node) {
		dst, err = appendRPC(dst, uint32(node+1), path, method, args)
	}
	if err != nil {
		return nil, fmt.Errorf("call %s.%s: %w", n.Path, n.Methods[method], err)
	}
	return dst, nil
}

// AppendBareHeader appends what goes before the bytes of a call whose only
// argument is a PackedByteArray that is not empty. It appends nothing until the
// node is confirmed.
func (p *Paths) AppendBareHeader(dst []byte, node, method int) []byte {
	if !p.scene.has(node, method) || *p.flags(node)&(confirmed|mismatched) != confirmed {
		return dst
	}
	return appendRPCHeader(dst, uint32(node+1), method, true)
}

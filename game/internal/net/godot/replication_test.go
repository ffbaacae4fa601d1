package godot

// The server never uses Godot's scene replication. This decodes it so that every
// message in the recordings is accounted for.

// customScene is the scene index of a node made by a spawn_function.
const customScene = 0xFF

// A Spawn is what a MultiplayerSpawner sends to make a node.
type Spawn struct {
	Scene         uint8
	Spawner, Node uint32 // a path id, and the new node's id
	Name          string
	SyncIDs       []uint32
	// Argument is that of the spawn_function, if one makes the node.
	Argument any
	Values   []any
}

// parseSpawn decodes the data of a SPAWN message.
func parseSpawn(data []byte) (Spawn, error) {
	r := reader{b: data}
	s := Spawn{Scene: uint8(r.uint(1)), Spawner: r.u32(), Node: r.u32()}
	synchronizers, nameSize := r.u32(), r.u32()
	s.SyncIDs = list(r.fits(synchronizers, 4), r.u32)
	if s.Name = string(r.cstr()); len(s.Name)+1 != int(nameSize) {
		r.fail("a spawned node's name has the wrong length")
	}
	if s.Scene == customScene {
		argument := r.values(uint64(r.u32()))
		if len(argument) != 1 {
			r.fail("a spawn_function takes one argument")
			return Spawn{}, r.err
		}
		s.Argument = argument[0]
	}
	s.Values = r.values(uint64(len(r.b)))
	return s, r.err
}

// An Update is one MultiplayerSynchronizer's part of a SYNC or DELTA message.
type Update struct {
	SyncID uint32
	// Counter orders SYNC messages. Mask says which properties a DELTA holds.
	Counter uint16
	Mask    uint64
	Values  []any
}

// Updates decodes a SYNC or DELTA message.
func (m *Message) Updates() ([]Update, error) {
	r := reader{b: m.Data}
	var counter uint16
	if m.Kind == KindSync {
		counter = uint16(r.uint(2))
	}
	var updates []Update
	for len(r.b) > 0 {
		u := Update{SyncID: r.u32(), Counter: counter}
		if m.Kind == KindDelta {
			u.Mask = r.uint(8)
		}
		u.Values = r.values(uint64(r.u32()))
		updates = append(updates, u)
	}
	return updates, r.err
}

// values reads size bytes of compact Variants.
func (r *reader) values(size uint64) []any {
	values, err := decodeValues(r.take(size))
	if err != nil {
		r.b, r.err = nil, err
	}
	return values
}

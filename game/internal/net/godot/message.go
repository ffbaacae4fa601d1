package godot

// serverID is the server's peer id.
const serverID = 1

// ValidClientID reports whether a client may take an id. Those from 2^31 up are
// negative to Godot, where they mean "all except".
func ValidClientID(id uint32) bool { return id > serverID && id < highBit }

// A Kind is what a [Message] is for.
type Kind uint8

// The kinds of message. The first seven are also their number on the wire.
const (
	KindRPC Kind = iota
	KindSimplifyPath
	KindConfirmPath
	KindRaw
	KindSpawn
	KindDespawn
	KindSync
	KindAuth // with no data it is complete_auth
	KindAddPeer
	KindDelPeer
	KindRelay
	KindDelta
)

const (
	commandMask   = 7
	commandSystem = 7 // its second byte counts on from KindAuth
	flagDelta     = 0x10
	checksumSize  = 32
)

// A Message is one message of SceneMultiplayer. Its slices alias the bytes that
// it was parsed from.
type Message struct {
	Kind Kind
	// Matched says whether the checksums agreed, in CONFIRM_PATH.
	Matched bool
	// ID is a path id, or the node id of DESPAWN.
	ID uint32
	// Peer is the subject of ADD_PEER and DEL_PEER, or the far end of a RELAY.
	Peer int32
	// Method and Args belong to an RPC.
	Method int
	Args   Args
	// Path is set in SIMPLIFY_PATH, and in an RPC that uses no path id.
	Path []byte
	// Data is the content of AUTH and RAW, the checksum of SIMPLIFY_PATH, the
	// inner message of RELAY, or the undecoded body of SPAWN, SYNC or DELTA.
	Data []byte
}

// Parse reads a message into m, without allocating.
func (m *Message) Parse(b []byte) error {
	r := reader{b: b}
	first := byte(r.uint(1))
	*m = Message{Kind: Kind(first & commandMask)}
	if m.Kind == commandSystem {
		sub := r.uint(1)
		if sub > uint64(KindRelay-KindAuth) {
			r.fail("system command %d is unknown", sub)
			return r.err
		}
		m.Kind += Kind(sub)
	}
	switch m.Kind {
	case KindRPC:
		m.parseRPC(&r, first, b)
	case KindSimplifyPath:
		m.Data = r.take(checksumSize)
		r.take(1) // its NUL
		m.ID, m.Path = r.u32(), r.cstr()
	case KindConfirmPath:
		m.Matched, m.ID = r.uint(1) != 0, r.u32()
	case KindDespawn:
		m.ID = r.u32()
	case KindAddPeer, KindDelPeer:
		m.Peer = int32(r.u32())
	case KindRelay:
		m.Peer, m.Data = int32(r.u32()), r.rest()
		if len(m.Data) == 0 || m.Data[0]&commandMask == commandSystem {
			r.fail("RELAY must hold one ordinary message")
		}
	default:
		if m.Kind == KindSync && first&flagDelta != 0 {
			m.Kind = KindDelta
		}
		m.Data = r.rest()
	}
	return r.finish()
}

// IncludesServer reports whether a RELAY from a client is for the server too:
// for it alone, for everyone, or for all but someone else.
func (m *Message) IncludesServer() bool {
	return m.Peer == serverID || m.Peer <= 0 && m.Peer != -serverID
}

// AppendAuth appends what send_auth sends or, with no data, complete_auth.
func AppendAuth(dst, data []byte) []byte { return append(append(dst, commandSystem, 0), data...) }

func appendSimplifyPath(dst []byte, checksum string, id uint32, path string) []byte {
	dst = append(append(append(dst, byte(KindSimplifyPath)), checksum...), 0)
	return append(append(le.AppendUint32(dst, id), path...), 0)
}

func appendConfirmPath(dst []byte, matched bool, id uint32) []byte {
	return le.AppendUint32(append(dst, byte(KindConfirmPath), bit(matched)), id)
}

package enet

import "encoding/binary"

var be = binary.BigEndian

// The first two bytes of a datagram.
const (
	slotMask       = 0x0FFF
	noSlot         = 0x0FFF
	sessionShift   = 12
	sessionMask    = 3
	flagCompressed = 0x4000
	flagSentTime   = 0x8000

	maxHeaderSize = 4
)

// A header opens a datagram.
type header struct {
	slot     uint16 // the receiver's
	session  uint8
	timed    bool
	sentTime uint16
}

func parseHeader(datagram []byte) (h header, rest []byte, ok bool) {
	if len(datagram) < 2 {
		return h, nil, false
	}
	bits := be.Uint16(datagram)
	h = header{slot: bits & slotMask, session: uint8(bits>>sessionShift) & sessionMask, timed: bits&flagSentTime != 0}
	switch {
	case bits&flagCompressed != 0, h.timed && len(datagram) < maxHeaderSize:
		return h, nil, false
	case h.timed:
		h.sentTime = be.Uint16(datagram[2:])
		return h, datagram[maxHeaderSize:], true
	}
	return h, datagram[2:], true
}

type kind uint8

const (
	kindAck kind = iota + 1
	kindConnect
	kindVerifyConnect
	kindDisconnect
	kindPing
	kindReliable
	kindUnreliable
	kindFragment
	kindUnsequenced
	kindBandwidthLimit
	kindThrottleConfigure
	kindUnreliableFragment
)

// The first byte of a command.
const (
	kindMask        = 0x0F
	flagUnsequenced = 0x40
	flagWantsAck    = 0x80
)

// controlChannel carries the commands that belong to the connection itself.
const controlChannel = 0xFF

const (
	commandHeaderSize = 4
	ackSize           = 8
	unsequencedSize   = 8
	fragmentSize      = 24
)

// fixedSize is each command's length without its packet data, or 0 for a
// number that is no command.
var fixedSize = [kindMask + 1]int{
	kindAck: ackSize, kindConnect: 48, kindVerifyConnect: 44, kindDisconnect: 8, kindPing: 4,
	kindReliable: 6, kindUnreliable: 8, kindFragment: fragmentSize, kindUnsequenced: unsequencedSize,
	kindBandwidthLimit: 12, kindThrottleConfigure: 16, kindUnreliableFragment: fragmentSize,
}

// A command is one unit of a datagram.
type command struct {
	kind    kind
	flags   uint8
	channel uint8
	seq     uint16 // the reliable sequence number
	// number is the command's second counter: the sequence number that an ACK
	// answers, an unreliable sequence number, an unsequenced group, or the
	// number of a packet's first fragment.
	number   uint16
	sentTime uint16 // of an ACK

	count, index, total, offset uint32 // of a fragment

	// data is packet data, or the fields of a control command.
	data []byte
}

func (k kind) carriesPacket() bool {
	return k >= kindReliable && k <= kindUnsequenced || k == kindUnreliableFragment
}

// parse reads the command at the start of b. Its data aliases b.
func (c *command) parse(b []byte) (rest []byte, ok bool) {
	k := kind(b[0] & kindMask)
	size := fixedSize[k]
	if size == 0 || len(b) < size {
		return nil, false
	}
	*c = command{kind: k, flags: b[0] &^ kindMask, channel: b[1], seq: be.Uint16(b[2:])}
	var length uint16
	switch k {
	case kindAck:
		c.number, c.sentTime = be.Uint16(b[4:]), be.Uint16(b[6:])
	case kindReliable:
		length = be.Uint16(b[4:])
	case kindFragment, kindUnreliableFragment:
		c.count, c.index, c.total, c.offset = be.Uint32(b[8:]), be.Uint32(b[12:]), be.Uint32(b[16:]), be.Uint32(b[20:])
		fallthrough
	case kindUnreliable, kindUnsequenced:
		c.number, length = be.Uint16(b[4:]), be.Uint16(b[6:])
	default:
		c.data = b[commandHeaderSize:size]
		return b[size:], true
	}
	end := size + int(length)
	if len(b) < end {
		return nil, false
	}
	c.data = b[size:end:end]
	return b[end:], true
}

func (c *command) size() int {
	if c.kind.carriesPacket() {
		return fixedSize[c.kind] + len(c.data)
	}
	return fixedSize[c.kind]
}

func (c *command) append(b []byte) []byte {
	b = be.AppendUint16(append(b, uint8(c.kind)|c.flags, c.channel), c.seq)
	switch c.kind {
	case kindAck:
		b = be.AppendUint16(be.AppendUint16(b, c.number), c.sentTime)
	case kindReliable:
		b = be.AppendUint16(b, uint16(len(c.data)))
	case kindUnreliable, kindUnsequenced:
		b = be.AppendUint16(be.AppendUint16(b, c.number), uint16(len(c.data)))
	case kindFragment, kindUnreliableFragment:
		b = be.AppendUint16(be.AppendUint16(b, c.number), uint16(len(c.data)))
		b = appendWords(b, c.count, c.index, c.total, c.offset)
	default:
	}
	return append(b, c.data...)
}

func appendWords(b []byte, words ...uint32) []byte {
	for _, w := range words {
		b = be.AppendUint32(b, w)
	}
	return b
}

// ahead reports whether sequence number a comes after b, across wrap-around.
func ahead(a, b uint16) bool { return int16(a-b) > 0 }

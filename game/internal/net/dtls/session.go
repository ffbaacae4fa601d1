package dtls

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	pion "github.com/pion/dtls/v3"
	"github.com/pion/dtls/v3/pkg/crypto/prf"

	"github.com/waystone-mmo/waystone/game/internal/prefetch"
)

var be = binary.BigEndian

// A record, by RFC 6347 and RFC 5288, is a type, a version, an epoch and
// sequence number, a length, an explicit nonce, the content and a tag.
const (
	typeChangeCipherSpec = 20
	typeHandshake        = 22
	typeApplicationData  = 23

	version = 0xFEFD

	numberOffset = 3
	lengthOffset = 11
	headerSize   = 13
	prefixSize   = headerSize + 8
	tagSize      = 16

	keySize  = 16
	saltSize = 4

	// A record's number is its epoch and its 48-bit sequence number. There is no
	// renegotiation, so data is always in epoch 1.
	epochShift = 48
	// firstNumber is far past any that pion used for its Finished message, since a
	// number is also a nonce.
	firstNumber = 1<<epochShift | 1<<24

	replayWindow = 64
)

// overhead is how much longer a record is than its content.
const overhead = prefixSize + tagSize

// A Session is the keys of one connection. It is not safe for concurrent use.
type Session struct {
	in, out direction
	sent    uint64 // the last record's number
	newest  uint64 // the highest number received
	seen    uint64 // bit i is set if newest-i was received
	// extra is room for a record's additional data, which on the stack would
	// escape through the cipher's interface.
	extra [headerSize]byte
}

type direction struct {
	aead  cipher.AEAD
	nonce [saltSize + 8]byte
	// tables is the memory behind aead, which is most of a kilobyte. It is only prefetched.
	tables []byte
}

// newSession derives the keys of a finished handshake.
func newSession(conn *pion.Conn, isClient bool) (*Session, error) {
	state, ok := conn.ConnectionState()
	if !ok {
		return nil, errors.New("the handshake left no state")
	}
	// This is pion's format for saved connections, so its names are stable.
	var saved struct {
		LocalRandom, RemoteRandom [32]byte
		MasterSecret              []byte
	}
	encoded, err := state.MarshalBinary()
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&saved)
	}
	if err != nil || len(saved.MasterSecret) == 0 {
		return nil, errors.Join(errors.New("the handshake's secret could not be read"), err)
	}

	s := &Session{sent: firstNumber}
	client, server, clientRandom, serverRandom := &s.in, &s.out, saved.RemoteRandom, saved.LocalRandom
	if isClient {
		client, server, clientRandom, serverRandom = server, client, serverRandom, clientRandom
	}
	keys, err := prf.GenerateEncryptionKeys(saved.MasterSecret, clientRandom[:], serverRandom[:], 0, keySize, saltSize, sha256.New)
	if err == nil {
		err = errors.Join(client.init(keys.ClientWriteKey, keys.ClientWriteIV), server.init(keys.ServerWriteKey, keys.ServerWriteIV))
	}
	if err != nil {
		return nil, fmt.Errorf("derive keys: %w", err)
	}
	return s, nil
}

func (d *direction) init(key, salt []byte) error {
	block, err := aes.NewCipher(key)
	if err != nil {
		return err
	}
	copy(d.nonce[:], salt)
	d.aead, err = cipher.NewGCM(block)
	if value := reflect.ValueOf(d.aead); value.Kind() == reflect.Pointer {
		d.tables = unsafe.Slice((*byte)(value.UnsafePointer()), value.Type().Elem().Size())
	}
	return err
}

// Prefetch starts to load what the next Seal will need, or else the next Open. Any
// goroutine may call it.
func (s *Session) Prefetch(sealing bool) {
	if sealing {
		prefetch.Slice(s.out.tables)
	} else {
		prefetch.Slice(s.in.tables)
	}
}

// Begin starts a record in an empty buffer. Append the content to the result,
// and pass that to [Session.Seal]. A nil session stands for plain datagrams,
// here and in Seal.
func (s *Session) Begin(buffer []byte) []byte {
	if s == nil {
		return buffer
	}
	return append(buffer, make([]byte, prefixSize)...)
}

// Seal encrypts a record in place. One with no content comes back empty.
func (s *Session) Seal(record []byte) []byte {
	if s == nil {
		return record
	}
	content := record[prefixSize:]
	if len(content) == 0 {
		return record[:0]
	}
	s.sent++
	record[0] = typeApplicationData
	be.PutUint16(record[1:], version)
	be.PutUint64(record[numberOffset:], s.sent)
	be.PutUint16(record[lengthOffset:], uint16(len(record)-headerSize+tagSize))
	be.PutUint64(record[headerSize:], s.sent)
	be.PutUint64(s.out.nonce[saltSize:], s.sent)
	return s.out.aead.Seal(record[:prefixSize], s.out.nonce[:], content, s.additionalData(s.sent, len(content)))
}

// Open appends the content of a datagram's record to dst. It reports false for
// anything but new, authentic data of this session, and never changes datagram.
// A nil session returns the datagram itself.
func (s *Session) Open(dst, datagram []byte) (content []byte, ok bool) {
	if s == nil {
		return datagram, true
	}
	if len(datagram) < overhead || datagram[0] != typeApplicationData || be.Uint16(datagram[1:]) != version {
		return nil, false
	}
	number, end := be.Uint64(datagram[numberOffset:]), headerSize+int(be.Uint16(datagram[lengthOffset:]))
	if end < overhead || end > len(datagram) || number>>epochShift != 1 || s.replayed(number) {
		return nil, false
	}
	copy(s.in.nonce[saltSize:], datagram[headerSize:prefixSize])
	content, err := s.in.aead.Open(dst, s.in.nonce[:], datagram[prefixSize:end], s.additionalData(number, end-overhead))
	if err != nil {
		return nil, false
	}
	if number > s.newest {
		s.seen, s.newest = s.seen<<(number-s.newest), number
	}
	s.seen |= 1 << (s.newest - number)
	return content, true
}

func (s *Session) replayed(number uint64) bool {
	age := s.newest - number
	return number <= s.newest && (age >= replayWindow || s.seen>>age&1 != 0)
}

func (s *Session) additionalData(number uint64, size int) []byte {
	b := append(be.AppendUint64(s.extra[:0], number), typeApplicationData)
	return be.AppendUint16(be.AppendUint16(b, version), uint16(size))
}

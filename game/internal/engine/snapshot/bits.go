package snapshot

// bitRoom is a power of two over maxSnapshot, so that an index needs no check.
const bitRoom = 2048

// A bitWriter packs fields of up to 56 bits, lowest bit first.
type bitWriter struct {
	bits    uint
	partial uint64 // what the last byte has so far
	buffer  [bitRoom + 8]byte
}

func (w *bitWriter) reset() { w.bits, w.partial = 0, 0 }

// write adds value, which must have no bit set above its length.
func (w *bitWriter) write(value uint64, length uint) {
	at := w.bits
	partial := w.partial | value<<(at%8)
	le.PutUint64(w.buffer[at/8%bitRoom:][:8], partial)
	w.bits, w.partial = at+length, partial>>((at%8+length)&56)
}

func (w *bitWriter) bytes() []byte { return w.buffer[:(w.bits+7)/8] }

// readBits returns at least 57 bits from bit at. Those past the end are 0.
func readBits(data []byte, at uint) uint64 {
	if at/8+8 <= uint(len(data)) {
		return le.Uint64(data[at/8:]) >> (at % 8)
	}
	var padded [8]byte
	copy(padded[:], data[min(at/8, uint(len(data))):])
	return le.Uint64(padded[:]) >> (at % 8)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// A bitset holds indexes of records.
type bitset []uint64

// grow makes room for the indexes below n.
func (b *bitset) grow(n int) {
	if more := (n+63)/64 - len(*b); more > 0 {
		*b = append(*b, make(bitset, more)...)
	}
}

func (b *bitset) add(index int32) {
	b.grow(int(index) + 1)
	(*b)[index/64] |= 1 << (index % 64)
}

func (b bitset) remove(index int32) { b[index/64] &^= 1 << (index % 64) }

func (b bitset) has(index int32) bool {
	word := uint(uint32(index) / 64)
	return word < uint(len(b)) && b[word]>>(uint32(index)%64)&1 != 0
}

package movement

import "math"

// A reader takes numbers from the front of data. Past the end it gives zeros, and
// sets bad, as it does for a number that is not finite.
type reader struct {
	data []byte
	bad  bool
}

var zeros [math.MaxUint8]byte

func (r *reader) take(n uint8) []byte {
	if int(n) > len(r.data) {
		r.data, r.bad = nil, true
		return zeros[:n]
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() byte     { return r.take(1)[0] }
func (r *reader) uint16() uint16 { return le.Uint16(r.take(2)) }
func (r *reader) uint32() uint32 { return le.Uint32(r.take(4)) }

func (r *reader) float32() float64 { return r.finite(float64(math.Float32frombits(r.uint32()))) }
func (r *reader) float64() float64 { return r.finite(math.Float64frombits(le.Uint64(r.take(8)))) }

func (r *reader) finite(x float64) float64 {
	r.bad = r.bad || !isFinite(x)
	return x
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

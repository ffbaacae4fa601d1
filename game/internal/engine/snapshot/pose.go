package snapshot

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// Poses end a snapshot, packed bit to bit: a slot, a form, and the form's fields.
//
// The short forms have only the low bits of each coordinate, and the client takes
// the value nearest to the one that it has. So it does not matter which of the
// recent poses it has, and every viewer can be sent the same bits.
const (
	formStep  = iota // X, Z and Y
	formTurn         // and yaw and airborne
	formTilt         // and pitch
	formWhole        // as formTilt, with coordinates that need no earlier pose

	formBits, angleBits = 2, 9

	// The bits of X and of Z in each form. Y changes less, so in a short form it has
	// heightSaving fewer.
	stepPlane, turnPlane, tiltPlane, wholePlane = 8, 10, 12, 24
	heightSaving                                = 2

	stepBits  = formBits + 3*stepPlane - heightSaving
	turnBits  = formBits + 3*turnPlane - heightSaving + angleBits + 1
	tiltBits  = formBits + 3*tiltPlane - heightSaving + 2*angleBits + 1
	wholeBits = formBits + 3*wholePlane + 2*angleBits + 1

	maxPoseSize = (maxSlotBits + wholeBits + 7) / 8

	// At 64 units a metre, a position is at most 1.4 cm out.
	unitsPerMetre = 64
)

// A pose is where an entity is, as exactly as clients learn it.
type pose struct {
	x, y, z    int32
	yaw, pitch uint16
	airborne   bool
}

func poseOf(b *movement.Body, pitch uint16) pose {
	return pose{units(b.X), units(b.Y), units(b.Z), packAngle(b.Yaw), pitch, b.Airborne}
}

func units(metres float64) int32 { return int32(math.Floor(metres*unitsPerMetre + 0.5)) }

func packAngle(radians float64) uint16 {
	return uint16(int64(math.Floor(radians*(1<<angleBits/(2*math.Pi))+0.5))) % (1 << angleBits)
}

func lowBits(coordinate int32, bits uint) uint64 { return uint64(coordinate) & (1<<bits - 1) }

// nearest returns the coordinate nearest to old that has the same low bits as packed.
func nearest(old int32, packed uint64, bits uint) int32 {
	return old + (int32(packed)-old)<<(32-bits)>>(32-bits)
}

// position returns the coordinates of a short form.
func (p *pose) position(plane uint) uint64 {
	return lowBits(p.x, plane) | lowBits(p.z, plane)<<plane | lowBits(p.y, plane-heightSaving)<<(2*plane)
}

// move is the inverse of position. It returns the bits that follow the coordinates.
func (p *pose) move(packed uint64, plane uint) uint64 {
	p.x, p.z, p.y = nearest(p.x, packed, plane), nearest(p.z, packed>>plane, plane), nearest(p.y, packed>>(2*plane), plane-heightSaving)
	return packed >> (3*plane - heightSaving)
}

// angles returns yaw, airborne and pitch.
func (p *pose) angles() uint64 {
	return uint64(p.yaw) | uint64(bit(p.airborne))<<angleBits | uint64(p.pitch)<<(angleBits+1)
}

func (p *pose) turn(packed uint64) {
	p.yaw, p.airborne = uint16(packed)%(1<<angleBits), packed>>angleBits&1 != 0
}

func (p *pose) tilt(packed uint64) {
	p.turn(packed)
	p.pitch = uint16(packed>>(angleBits+1)) % (1 << angleBits)
}

// common returns formStep, and formTurn above it. The pitch falls off the top.
func (p *pose) common() uint64 {
	step := formStep | p.position(stepPlane)<<formBits
	turn := formTurn | (p.position(turnPlane)|p.angles()<<(3*turnPlane-heightSaving))<<formBits
	return step | turn<<stepBits
}

// writeRare writes p in formTilt or formWhole.
func (p *pose) writeRare(w *bitWriter, form uint64) {
	w.write(form, formBits)
	if form == formTilt {
		w.write(p.position(tiltPlane), 3*tiltPlane-heightSaving)
	} else {
		w.write(lowBits(p.x, wholePlane)|lowBits(p.z, wholePlane)<<wholePlane, 2*wholePlane)
		w.write(lowBits(p.y, wholePlane), wholePlane)
	}
	w.write(p.angles(), 2*angleBits+1)
}

// read updates p from the form that begins at bit at, and returns where that ends.
func (p *pose) read(data []byte, at uint) uint {
	packed := readBits(data, at)
	switch form, fields := packed%(1<<formBits), packed>>formBits; form {
	case formStep:
		p.move(fields, stepPlane)
		return at + stepBits
	case formTurn:
		p.turn(p.move(fields, turnPlane))
		return at + turnBits
	case formTilt:
		p.tilt(p.move(fields, tiltPlane))
		return at + tiltBits
	default:
		rest := readBits(data, at+formBits+2*wholePlane)
		p.x, p.z, p.y = nearest(0, fields, wholePlane), nearest(0, fields>>wholePlane, wholePlane), nearest(0, rest, wholePlane)
		p.tilt(rest >> wholePlane)
		return at + wholeBits
	}
}

package movement

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// Buttons are the keys held during a step.
type Buttons uint8

// The buttons. Other bits are ignored.
const (
	Sprint Buttons = 1 << iota
	Jump
	Dash
)

// An Input is what a player asks of one step. It is all small integers, so no
// input can hold NaN, infinity or a huge number.
type Input struct {
	// X and Z are the direction along the world's axes. Any length from
	// fullTilt up is full speed. Y counts only while flying or diving.
	X, Y, Z int8
	Buttons Buttons
	// Yaw is the way the player faces, in 65,536ths of a turn.
	Yaw uint16
	// Moves has a number for each of the game's own moves.
	Moves [MaxMoves]int8
}

// fullTilt is a little under 127, so that a unit direction is still full speed
// after rounding.
const fullTilt = 126

// Toward returns the input that walks along (dx, dz) at full speed, facing that
// way. With no direction it stands still.
func Toward(dx, dz float64) Input {
	length := math.Hypot(dx, dz)
	if length == 0 || math.IsNaN(length) || math.IsInf(length, 0) {
		return Input{}
	}
	return Input{
		X:   int8(math.Round(dx / length * math.MaxInt8)),
		Z:   int8(math.Round(dz / length * math.MaxInt8)),
		Yaw: PackYaw(math.Atan2(-dx, -dz)),
	}
}

// Steer points in at full speed along a direction in three dimensions, and sets its buttons.
func (in *Input) Steer(way geom.Vec, sprint, jump, dash bool) {
	if length := way.Length(); length > 0 && isFinite(length) {
		way = way.Scale(math.MaxInt8 / length)
		in.X, in.Y, in.Z = int8(math.Round(way.X)), int8(math.Round(way.Y)), int8(math.Round(way.Z))
	}
	in.Buttons = Buttons(bitIf(byte(Sprint), sprint) | bitIf(byte(Jump), jump) | bitIf(byte(Dash), dash))
}

// Approach is like [Toward], but slows down so that a step at this speed does not go
// past (dx, dz).
func Approach(speed, dx, dz float64) Input {
	in := Toward(dx, dz)
	if part := math.Hypot(dx, dz) / (speed / TickRate); part < 1 {
		in.X, in.Z = int8(math.Round(float64(in.X)*part)), int8(math.Round(float64(in.Z)*part))
	}
	return in
}

const radiansPerUnit = 2 * math.Pi / (1 << 16)

// PackYaw turns radians into 65,536ths of a turn. As with Godot's rotation.y, 0
// faces -Z and a quarter turn faces -X.
func PackYaw(radians float64) uint16 {
	return uint16(int64(math.Round(radians / radiansPerUnit)))
}

// UnpackYaw is the inverse of [PackYaw], from 0 to 2π.
func UnpackYaw(yaw uint16) float64 { return float64(yaw) * radiansPerUnit }

package game

import "math"

// A Vec3 is a position or direction in metres. Y is up, as in Godot.
type Vec3 struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v multiplied by factor.
func (v Vec3) Scale(factor float64) Vec3 { return Vec3{v.X * factor, v.Y * factor, v.Z * factor} }

// Length returns the length of v.
func (v Vec3) Length() float64 { return math.Sqrt(v.X*v.X + v.Y*v.Y + v.Z*v.Z) }

// Distance returns how far v is from w.
func (v Vec3) Distance(w Vec3) float64 { return v.Sub(w).Length() }

// Yaw returns the heading of direction v in radians. As for a Godot node, 0
// faces -Z and angles grow to the left.
func (v Vec3) Yaw() float64 { return math.Atan2(-v.X, -v.Z) }

// Heading returns the level direction, one metre long, that has this yaw.
func Heading(yaw float64) Vec3 { return Vec3{X: -math.Sin(yaw), Z: -math.Cos(yaw)} }

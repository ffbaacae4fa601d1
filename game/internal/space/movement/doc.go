// Package movement turns a player's inputs into positions.
//
// [State.Advance] is one fixed step by the numbers of a [Profile], on an [Island] or
// in a [Level]. The addon's movement.gd and capsule.gd are its twins, which the client
// predicts with, and tests hold the two together to the last bit.
// As in package terrain, each product
// that feeds an addition is wrapped in float64(), or arm64 would fuse them and
// drift away from the client. For that reason the step does no arithmetic with
// the methods of geom.Vec.
//
// An [Outbox] on the client and an [Inbox] on the server carry the inputs
// and actions.
package movement

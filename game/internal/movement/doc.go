// Package movement turns a player's inputs into positions.
//
// [Move] is one fixed step. client/addons/waystone/movement.gd is its twin,
// which the client predicts with, and shared test vectors hold the two together.
// As in package terrain, each product that feeds an addition is wrapped in
// float64(), or arm64 would fuse them and drift away from the client.
//
// An [Outbox] on the client and an [Inbox] on the server carry the inputs.
package movement

extends RefCounted
## One step of the player, as a move of the game's own sees it: after the stock moves
## have chosen a velocity, and before the body moves by it.
##
## This is the twin of game.MoveStep. Do the same sums in the same order as in Go,
## with floats alone: a [Vector3] has too few bits.

## What the player has set for this move, from -128 to 127.
var input := 0
## Where the player steers, with a length of up to 1.
var direction_x := 0.0
var direction_z := 0.0
## Whether these buttons are held.
var jump := false
var sprint := false
## Where the feet are.
var x := 0.0
var y := 0.0
var z := 0.0
var airborne := false
var swimming := false
## Whether a dash or a push has set the velocity.
var pushed := false
## The product of the speed modifiers. At 0 the input, the direction and the buttons are
## zero too.
var speed := 1.0
## The profile's numbers for this move. Do not change them.
var settings := {}

## A move may change what follows. These are in metres a second. Gravity is taken off
## [member vy] afterwards, and only that lasts into the next step.
var vx := 0.0
var vy := 0.0
var vz := 0.0
var gravity := 0.0
## Four numbers of the move's own, which last until the profile changes.
var state := PackedFloat64Array()

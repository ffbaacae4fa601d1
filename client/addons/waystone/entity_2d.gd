extends Node2D
## An entity in a 2D game. It stands at the entity's feet, in pixels, and moves by
## itself. It does not turn, since most sprites show a direction by their frame.

## The way that the entity faces, with a length of 1.
var facing := Vector2.UP
## In pixels a second, as drawn.
var velocity := Vector2.ZERO

package game

import (
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// Mover is how an [Entity] moves. A player's client predicts all of it. Nothing
// here is saved, or follows a player to another zone: set it again on [Joined].
type Mover interface {
	// Movement returns the name of the entity's movement profile, or "" if it has
	// the numbers of the content's [movement] table itself.
	Movement() string
	// SetMovement gives it another profile. That fails with [ErrNoRoom] if the
	// profile's body does not fit where the entity is.
	SetMovement(profile string) error

	// Speed returns the product of the entity's speed modifiers, from 0 to 4.
	Speed() float64
	// ModifySpeed multiplies the entity's speed by a factor from 0 to 4, for a time,
	// or if that is 0 until RestoreSpeed. It replaces a modifier of the same name,
	// and stacks with up to 15 others. At 0 a player cannot jump or dash either.
	// [Entity.Walk] and [Entity.Navigate] apply it to the speed that they are given.
	ModifySpeed(name string, factor float64, duration time.Duration) error
	// RestoreSpeed ends the modifier with this name, if there is one.
	RestoreSpeed(name string)

	// Push moves the entity at a velocity of up to 50 m/s, for up to 5 s, whatever it
	// wants: a knockback, a charge or a leap. Walls stop it, and the upward part
	// launches it. It replaces any push or dash under way.
	//
	// A player's push waits for up to [MaxPushDelay], until their client can have
	// heard of it. In the handler of their own action it begins with the next step.
	Push(velocity Vec3, duration time.Duration) error
}

// SetSpeedModifier is the name of the modifier that [Player.SetSpeed] sets.
const SetSpeedModifier = "set_speed"

// MaxPushDelay is the longest that a slow link, real or faked, delays [Mover.Push].
const MaxPushDelay = 6 * Tick

// ErrNoRoom means that an entity cannot grow where it is.
const ErrNoRoom Denial = "There is no room for that here."

// MovementSetup is the part of [Setup] that extends what players' inputs can do.
type MovementSetup interface {
	// HandleAction runs handler for each action of this name, of up to 32 bytes, that
	// a client sends. It runs once, between the same two steps as on the client. An
	// error refuses the action: the client hears so, and the error goes to
	// [Player.TellError].
	HandleAction(name string, handler func(p Player, action *InputAction) error)
	// DefineMove adds a move, for the profiles that name it in their "moves". step
	// runs at each step of their players, and the client runs a twin of it. So it
	// may use nothing but its argument.
	DefineMove(name string, step func(*MoveStep))
}

// ErrRefused refuses an [InputAction] without a word to the player.
const ErrRefused Denial = ""

// An InputAction is something that a player does in the stream of their inputs,
// such as a swing or a spell. [Before] hooks may refuse it, and it is emitted once
// its handler has accepted it. A client sends at most one for each step.
type InputAction struct {
	Player Player
	Name   string
	// ID is the client's number for it.
	ID int64
	// Aim is the way that the player aims. It is finite, of any length, and may be zero.
	Aim Vec3
	// Target is the entity that the client named, if the zone has it and it is not
	// hidden from the player. It may be anywhere: check its distance.
	Target Entity
	// Data is up to 32 bytes of the game's own.
	Data []byte
	// Age is how old the player's view of those within [NearRange] was, and FarAge of those
	// beyond. Each is up to [MaxRewind].
	Age, FarAge time.Duration
}

// A MoveStep is one step of a player, as a move of the game's own sees it: after
// the stock moves have chosen a velocity, and before the body moves by it.
type MoveStep struct {
	// Input is what the client has set for this move, from -128 to 127. A client can
	// send any value at any step.
	Input int
	// DirectionX and DirectionZ are where the player steers, with a length of up to 1.
	DirectionX, DirectionZ float64
	// Jump and Sprint are whether those buttons are held.
	Jump, Sprint bool
	// X, Y and Z are where the feet are.
	X, Y, Z float64
	// Pushed is whether a dash or [Mover.Push] has set the velocity.
	Airborne, Swimming, Pushed bool
	// Speed is [Mover.Speed]. At 0 the input, the direction and the buttons are zero too.
	Speed float64
	// Settings are the profile's numbers for this move. Do not change them.
	Settings map[string]float64

	// A move may change what follows. VX, VY and VZ are in metres a second. Gravity is
	// taken off VY afterwards, and only VY lasts into the next step.
	VX, VY, VZ, Gravity float64
	// State is the move's own, and lasts until the profile changes. It starts as zeros.
	State [movement.MoveStateSize]float64
}

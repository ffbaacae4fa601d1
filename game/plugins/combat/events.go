package combat

import "github.com/waystone-mmo/waystone/game"

// Hostility asks whether one fighter may hurt another. [game.Before] hooks may change
// Hostile, and an error means no. It is asked often, and never emitted. Those who are not
// hostile are allies.
type Hostility struct {
	Attacker, Target game.Entity
	// Hostile starts true between a player and a monster, and between players in a zone
	// with pvp.
	Hostile bool
}

// Hit is the action of damage being dealt. [game.Before] hooks may change Damage.
type Hit struct {
	// Attacker is the Target itself if there is no other, as for a trap.
	Attacker, Target game.Entity
	// Damage is what is left after armor, and in the event after shields too.
	Damage int `lua:"round"`
	// Base is the damage before armor, for a formula of your own.
	Base int
	// Cause is [AttackAction], the id of an ability or an effect, or a caller's own word.
	Cause string
	// Pierces is true for damage that armor does not lessen.
	Pierces bool
	// Absorbed is what shields took.
	Absorbed int
}

// Heal is the action of health being restored. [game.Before] hooks may change Amount. In
// the event, Amount leaves out what there was no room for.
type Heal struct {
	// Healer is the Target itself if there is no other.
	Healer, Target game.Entity
	Amount         int `lua:"round"`
	Cause          string
}

// Death says that a fighter has died. [Died] or [Killed] follows.
type Death struct {
	// Killer is nil if nobody else dealt the last blow.
	Entity, Killer game.Entity
	// Monster is its id in the content, or empty for a player.
	Monster string
}

// Killed says that players have killed a monster. Player has the credit: the first who
// struck it and is still in the fight, and otherwise the last.
type Killed struct {
	Player game.Player
	// Monster is its id in the content.
	Monster string
	Entity  game.Entity
	// Credited is Player, and everyone else who had a share in the [Reward].
	Credited []game.Player
}

// Died says that a player's health has reached 0. It comes again if they log in dead.
type Died struct{ Player game.Player }

// Revived says that a dead player is alive again.
type Revived struct{ Player game.Player }

// Engaged says that a monster has begun a fight, with Target.
type Engaged struct {
	Entity, Target game.Entity
	Monster        string
}

// PhaseChanged says that a monster's health has fallen into one of its phases. A fight
// begins in phase 1, so the first of the content's phases is 2.
type PhaseChanged struct {
	Entity  game.Entity
	Monster string
	Phase   int
}

// GaveUp says that a monster has nobody left to fight, and is going home to heal.
type GaveUp struct {
	Entity  game.Entity
	Monster string
}

package quests

import "github.com/waystone-mmo/waystone/game"

// Offer asks whether a player who meets a quest's requirements may have it. A
// [game.Before] hook that returns an error hides the quest and its marker. It is asked
// often, and never emitted.
type Offer struct {
	Player game.Player
	// Quest is an id in the content, here and in the other events.
	Quest string
}

// Accept is the action of a quest entering a player's log.
type Accept struct {
	Player game.Player
	Quest  string
}

// Progress is the action of a goal being advanced. [game.Before] hooks may change Amount.
// A goal to collect has none, since it counts what the player holds.
type Progress struct {
	Player game.Player
	Quest  string
	// Kind is "kill", "talk", "reach" or "deed", and Target is that key's value.
	Kind, Target string
	Amount       int64
}

// Finish is the action of a quest being handed in. [game.Before] hooks may change Rewards.
// It is emitted once they have been committed.
type Finish struct {
	Player game.Player
	Quest  string
	// Rewards has the player's choice, if there is one, last.
	Rewards []Reward
}

// Abandon is the action of a player dropping a quest.
type Abandon struct {
	Player game.Player
	Quest  string
}

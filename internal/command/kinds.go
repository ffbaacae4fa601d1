package command

import (
	"net/netip"
	"time"
)

// A Command is a message to the nodes, stored as JSON. Its handler is in
// game/internal/node/staff.
type Command interface {
	// Kind is the name under which the command is stored.
	Kind() string
}

// Kick disconnects one character, and voids its tickets. [Queue] refuses it if the
// character is not online.
type Kick struct {
	CharacterID int64  `json:"character_id"`
	Reason      string `json:"reason"`
}

// Kind implements [Command].
func (Kick) Kind() string { return "kick" }

// Recheck makes the nodes read again the standing of everyone who plays on an
// account, or from an address range: bans, mutes, the role, the epoch, and whether
// the account and character still exist. Queue it with any change to those.
type Recheck struct {
	AccountID int64        `json:"account_id,omitempty"`
	Range     netip.Prefix `json:"range,omitzero"`
	// Summary is the sentence with which the result begins, such as "The ban is lifted."
	Summary string `json:"summary,omitempty"`
}

// Kind implements [Command].
func (Recheck) Kind() string { return "recheck" }

// Broadcast shows Text to every player, on the system channel.
type Broadcast struct {
	Text string `json:"text"`
}

// Kind implements [Command].
func (Broadcast) Kind() string { return "broadcast" }

// Edit changes a character by the game's rules: through the node that owns it, or any
// node of its world if it is offline. It stays queued while there is none. Nil fields
// are left alone.
type Edit struct {
	CharacterID int64  `json:"character_id"`
	Place       *Place `json:"place,omitempty"`
	Level       *int32 `json:"level,omitempty"`
	Experience  *int64 `json:"experience,omitempty"`
	Health      *int32 `json:"health,omitempty"`
	// Stats and Choices are by id.
	Stats   map[string]float64 `json:"stats,omitempty"`
	Choices map[string]string  `json:"choices,omitempty"`
	// Grant adds items or gold by their id, or takes them if negative.
	Grant map[string]int64 `json:"grant,omitempty"`
	// Make adds a unique item, and Destroy takes away the one with this id.
	Make    *NewUnique `json:"make,omitempty"`
	Destroy int64      `json:"destroy,omitempty"`
}

// A NewUnique describes a unique item to make.
type NewUnique struct {
	Item       string         `json:"item"`
	Properties map[string]any `json:"properties"`
}

// Kind implements [Command].
func (Edit) Kind() string { return "edit" }

// A Place is where an [Edit] puts a character.
type Place struct {
	// Zone is empty for the zone that the character is in.
	Zone string `json:"zone,omitempty"`
	// Spawn chooses the zone's spawn point, and Marker a marker of its level, in place
	// of the coordinates.
	Spawn  bool    `json:"spawn,omitempty"`
	Marker string  `json:"marker,omitempty"`
	X      float64 `json:"x"`
	// Y is nil to find the floor by X and Z.
	Y *float64 `json:"y,omitempty"`
	Z float64  `json:"z"`
}

// Maintenance disconnects everyone but staff, with Message as the reason.
type Maintenance struct {
	Message string `json:"message"`
}

// Kind implements [Command].
func (Maintenance) Kind() string { return "maintenance" }

// Save writes every character and zone now.
type Save struct{}

// Kind implements [Command].
func (Save) Kind() string { return "save" }

// Restart counts down in chat, then restarts every game server.
type Restart struct {
	After  time.Duration `json:"after"`
	Reason string        `json:"reason"`
}

// Kind implements [Command].
func (Restart) Kind() string { return "restart" }

// CancelRestart ends a [Restart] countdown. It fails if there is none.
type CancelRestart struct{}

// Kind implements [Command].
func (CancelRestart) Kind() string { return "cancel_restart" }

// Drain moves a node's players to other nodes, and keeps new ones away.
type Drain struct {
	NodeID int64 `json:"node_id"`
}

// Kind implements [Command].
func (Drain) Kind() string { return "drain" }

// Release asks a character's owner to save it and let go, because it has joined
// somewhere else. It names the fence, so a late one harms no later session.
type Release struct {
	NodeID      int64 `json:"node_id"`
	CharacterID int64 `json:"character_id"`
	Fence       int64 `json:"fence"`
	// Ticket is the id of the ticket that the join came with, which shows that it
	// is the same client. It is empty for a play token.
	Ticket string `json:"ticket,omitempty"`
}

// Kind implements [Command].
func (Release) Kind() string { return "release" }

// Console runs a plugin's console command on every node, if Role allows it.
type Console struct {
	Line string `json:"line"`
	Role string `json:"role"`
}

// Kind implements [Command].
func (Console) Kind() string { return "console" }

// Clip has every node store what it has recorded around a report's players.
type Clip struct {
	ReportID int64 `json:"report_id"`
	// At is when the report was made.
	At          time.Time `json:"at"`
	CharacterID int64     `json:"character_id"`
	// ReporterID is 0 unless a player made the report.
	ReporterID int64 `json:"reporter_id,omitempty"`
	// DoneBy is a node that has done so already, or 0.
	DoneBy int64 `json:"done_by,omitempty"`
}

// Kind implements [Command].
func (Clip) Kind() string { return "clip" }

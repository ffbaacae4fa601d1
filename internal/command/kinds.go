package command

import (
	"net/netip"
	"time"
)

// A Command is one of the types in this file.
type Command interface{ kind() string }

// Kick disconnects one character, and voids its tickets. It fails if the character
// is not online.
type Kick struct {
	CharacterID int64  `json:"character_id"`
	Reason      string `json:"reason"`
}

// Recheck makes the nodes read again the standing of everyone who plays on an
// account, or from an address range: bans, mutes, the role, the epoch, and whether
// the account and character still exist. Queue it with any change to those.
type Recheck struct {
	AccountID int64        `json:"account_id,omitempty"`
	Range     netip.Prefix `json:"range,omitzero"`
}

// Broadcast shows Text to every player, on the system channel.
type Broadcast struct {
	Text string `json:"text"`
}

// Edit changes a character's saved state: at once if it is offline, otherwise
// through the node that owns it. Nil fields are left alone.
type Edit struct {
	CharacterID int64  `json:"character_id"`
	Place       *Place `json:"place,omitempty"`
	Level       *int32 `json:"level,omitempty"`
	Experience  *int64 `json:"experience,omitempty"`
	Health      *int32 `json:"health,omitempty"`
	// Grant adds items or gold by their id, or takes them if negative.
	Grant map[string]int64 `json:"grant,omitempty"`
}

// A Place is where an [Edit] puts a character.
type Place struct {
	// Zone is empty for the zone that the character is in.
	Zone string `json:"zone,omitempty"`
	// Spawn chooses the zone's spawn point in place of X and Z.
	Spawn bool    `json:"spawn,omitempty"`
	X     float64 `json:"x"`
	Z     float64 `json:"z"`
}

// Maintenance disconnects everyone but staff, with Message as the reason.
type Maintenance struct {
	Message string `json:"message"`
}

// Save writes every character and zone now.
type Save struct{}

// Restart counts down in chat, then restarts every game server.
type Restart struct {
	After  time.Duration `json:"after"`
	Reason string        `json:"reason"`
}

// CancelRestart ends a [Restart] countdown. It fails if there is none.
type CancelRestart struct{}

// Drain moves a node's players to other nodes, and keeps new ones away.
type Drain struct {
	NodeID int64 `json:"node_id"`
}

// Console runs a plugin's console command on every node, if Role allows it.
type Console struct {
	Line string `json:"line"`
	Role string `json:"role"`
}

func (Kick) kind() string          { return "kick" }
func (Recheck) kind() string       { return "recheck" }
func (Broadcast) kind() string     { return "broadcast" }
func (Edit) kind() string          { return "edit" }
func (Maintenance) kind() string   { return "maintenance" }
func (Save) kind() string          { return "save" }
func (Restart) kind() string       { return "restart" }
func (CancelRestart) kind() string { return "cancel_restart" }
func (Drain) kind() string         { return "drain" }
func (Console) kind() string       { return "console" }

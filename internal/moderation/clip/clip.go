package clip

import (
	"encoding/json"
	"fmt"
	"time"
)

// A Clip is what happened around a few players in one copy of a zone. Times in it are
// milliseconds since Start.
type Clip struct {
	Zone     string    `json:"zone"`
	ZoneName string    `json:"zone_name"`
	Instance string    `json:"instance"`
	Start    time.Time `json:"start"`
	Length   int32     `json:"length"`
	Map      Map       `json:"map"`
	Actors   []Actor   `json:"actors"`
	Events   []Event   `json:"events"`
}

// A Map says which ground the zone's pictures showed when the clip was cut.
type Map struct {
	// Bounds is the least X and Z, and the greatest X and Z, in metres.
	Bounds [4]float64 `json:"bounds"`
	// Tops has, for each storey from the lowest, the height over which its picture shows nothing.
	Tops []float64 `json:"tops"`
}

// A Kind is a sort of [Actor].
type Kind string

// The kinds.
const (
	Player     Kind = "player"
	Entity     Kind = "entity"
	Projectile Kind = "projectile"
)

// An Actor is an entity in a clip. A player who leaves and comes back is one actor.
type Actor struct {
	Kind Kind `json:"kind"`
	// A player's Name, CharacterID and AccountID are stored beside the clip, and go with the account.
	Name        string  `json:"name"`
	CharacterID int64   `json:"character_id,string,omitempty"`
	AccountID   int64   `json:"account_id,string,omitempty"`
	Poses       []Pose  `json:"poses"`
	Values      []Value `json:"values"`
}

// A Pose is where an actor is from a moment on, in centimetres, and its yaw in degrees.
type Pose struct {
	At, X, Y, Z, Yaw int32
	State            State
}

// A State is a set of flags.
type State int32

// The flags. An Absent actor has left the zone, or the part of it that the clip covers.
const (
	Airborne State = 1 << iota
	Hidden
	Absent
)

// MarshalJSON writes the six numbers as an array, since a clip has many.
func (p Pose) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, "[%d,%d,%d,%d,%d,%d]", p.At, p.X, p.Y, p.Z, p.Yaw, p.State), nil
}

// A Value is a number that an actor has, such as health, as it changes.
type Value struct {
	Name     string    `json:"name"`
	Readings []Reading `json:"readings"`
}

// A Reading is a [Value] from a moment on. Limit is 0 if it has none.
type Reading struct {
	At           int32
	Value, Limit float64
}

// MarshalJSON writes the three numbers as an array.
func (r Reading) MarshalJSON() ([]byte, error) {
	return json.Marshal([...]float64{float64(r.At), r.Value, r.Limit})
}

// Nobody is the Target of an [Event] that has none.
const Nobody = -1

// An Event is something that an actor did. Actor and Target are indexes of the actors.
type Event struct {
	At     int32  `json:"at"`
	Kind   string `json:"kind"`
	Actor  int    `json:"actor"`
	Target int    `json:"target"`
	Text   string `json:"text"`
}

// A Line is a chat line. Lines are stored beside a clip, and each goes with its speaker's account.
type Line struct {
	At                     time.Time
	Channel, Speaker, Text string
	// CharacterID and AccountID are the speaker's, or 0 for the game itself.
	CharacterID, AccountID int64
	// ListenerID is the character that heard a private line, or 0 for a public one.
	ListenerID int64
}

// Between reports whether l is a private line that one of two characters said and the other heard.
func (l Line) Between(a, b int64) bool {
	return a != 0 && b != 0 && (l.CharacterID == a && l.ListenerID == b || l.CharacterID == b && l.ListenerID == a)
}

package game

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// A Group is a set of RPCs on one Godot node, /root/Waystone/<Name>. Godot
// numbers a node's methods by sorted name, so a change to a released group makes every
// client update, and a new group does not. "waystone contract gen" writes these values.
type Group struct {
	Name string
	// Methods is sorted by name, so a method's index is its id on the wire.
	Methods []Method
}

// A Method is one RPC.
type Method struct {
	Name string
	Args []Arg
	// FromClient is true for a call that clients make, and false for one that
	// the server makes.
	FromClient bool
	// Reliable is false for a call that may be lost or reordered.
	Reliable bool
	// Rate and Burst limit a client to Burst calls at once, refilled at Rate a
	// second.
	Rate  float64
	Burst int
}

// An Arg is a parameter of a [Method].
type Arg struct {
	Name string
	Type Type
}

// A Type is the GDScript name of a type that an RPC can carry.
type Type string

// The types of RPC arguments, each with the Go type that holds it.
const (
	TypeBool       Type = "bool"              // bool
	TypeInt        Type = "int"               // int64
	TypeFloat      Type = "float"             // float64, always finite
	TypeString     Type = "String"            // string
	TypeVector2    Type = "Vector2"           // Vec2, always finite
	TypeVector3    Type = "Vector3"           // Vec3, always finite
	TypeBytes      Type = "PackedByteArray"   // []byte
	TypeInts       Type = "PackedInt64Array"  // []int64
	TypeStrings    Type = "PackedStringArray" // []string
	TypeArray      Type = "Array"             // []any of these types
	TypeDictionary Type = "Dictionary"        // map[string]any of these types
)

// Hash identifies everything that both sides of the group must agree on. Rate
// limits and the names of arguments are not part of it.
func (g *Group) Hash() string {
	sum := sha256.New()
	for _, m := range g.Methods {
		_, _ = fmt.Fprintln(sum, m.Name, m.FromClient, m.Reliable)
		for _, arg := range m.Args {
			_, _ = fmt.Fprintln(sum, arg.Type)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
)

// A Contract is the content of a contract file.
type Contract struct {
	Output     Output      `json:"output"`
	Groups     []Group     `json:"groups"`
	Components []Component `json:"components"`
}

// Output says where generated files go, relative to the contract file. A side
// whose path is empty is not generated.
type Output struct {
	Go       string `json:"go"`       // a folder, whose name is the package's
	GDScript string `json:"gdscript"` // a folder
	Docs     string `json:"docs"`     // a file
	// ClassPrefix begins the name of each component's global class in Godot.
	ClassPrefix string `json:"class_prefix"`
}

// A Group is the RPCs of one Godot node.
type Group struct {
	Name    string   `json:"name"`
	Doc     string   `json:"doc"`
	Methods []Method `json:"methods"`
	// GDScript is the folder for its script, in place of the output's.
	GDScript string `json:"gdscript"`
}

// A Method is one RPC.
type Method struct {
	Name     string  `json:"name"`
	From     string  `json:"from"`     // client or server
	Transfer string  `json:"transfer"` // reliable or unreliable
	Rate     float64 `json:"rate"`
	Burst    int     `json:"burst"`
	Args     []Arg   `json:"args"`
	Doc      string  `json:"doc"`
}

// An Arg is a parameter or a field, written as in GDScript: "text: String".
type Arg game.Arg

// UnmarshalText splits "name: Type". Validation reports what is wrong with the
// parts, because it knows which method they belong to.
func (a *Arg) UnmarshalText(text []byte) error {
	name, typ, _ := strings.Cut(string(text), ":")
	a.Name, a.Type = strings.TrimSpace(name), game.Type(strings.TrimSpace(typ))
	return nil
}

// Parse reads and validates a contract. Each group's methods come back sorted
// by name, which is how Godot numbers them.
func Parse(data []byte) (*Contract, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	var c Contract
	if err := dec.Decode(&c); err != nil {
		return nil, locate(data, err)
	}
	if rest := bytes.TrimSpace(data[dec.InputOffset():]); len(rest) > 0 {
		return nil, errors.New("there is text after the contract's closing brace")
	}
	for _, g := range c.Groups {
		slices.SortFunc(g.Methods, func(a, b Method) int { return strings.Compare(a.Name, b.Name) })
	}
	for i := range c.Components {
		c.Components[i].normalize()
	}
	if err := c.validate(); err != nil {
		return nil, err
	}
	return &c, nil
}

// locate adds the line to those JSON errors that know their offset.
func locate(data []byte, err error) error {
	var offset int64
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = e.Offset
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = e.Offset
	} else {
		return err
	}
	before := data[:min(offset, int64(len(data)))]
	return fmt.Errorf("line %d: %w", 1+bytes.Count(before, []byte("\n")), err)
}

// Hash is what the server will compute for the generated [game.Group].
func (g Group) Hash() string {
	group := game.Group{Name: g.Name}
	for _, m := range g.Methods {
		method := game.Method{Name: m.Name, FromClient: m.FromClient(), Reliable: m.Reliable()}
		for _, arg := range m.Args {
			method.Args = append(method.Args, game.Arg(arg))
		}
		group.Methods = append(group.Methods, method)
	}
	return group.Hash()
}

// Builtin reports whether the server itself makes and handles all of the group's
// calls. Such a group gets no Go functions, since no plugin could use them.
func (g Group) Builtin() bool { return g.Name == "Session" || g.Name == "World" }

// FromClient reports whether clients make this call.
func (m Method) FromClient() bool { return m.From == "client" }

// Reliable reports whether the call is resent until it arrives.
func (m Method) Reliable() bool { return m.Transfer == "reliable" }

package contract

import (
	_ "embed"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/waystone-mmo/waystone/game"
)

// argTypes gives, for each type an argument can have, its constant in package
// game and the Go type that holds it.
var argTypes = map[game.Type]struct{ Constant, Go string }{
	game.TypeBool:       {"TypeBool", "bool"},
	game.TypeInt:        {"TypeInt", "int64"},
	game.TypeFloat:      {"TypeFloat", "float64"},
	game.TypeString:     {"TypeString", "string"},
	game.TypeVector2:    {"TypeVector2", "game.Vec2"},
	game.TypeVector3:    {"TypeVector3", "game.Vec3"},
	game.TypeBytes:      {"TypeBytes", "[]byte"},
	game.TypeInts:       {"TypeInts", "[]int64"},
	game.TypeStrings:    {"TypeStrings", "[]string"},
	game.TypeArray:      {"TypeArray", "[]any"},
	game.TypeDictionary: {"TypeDictionary", "map[string]any"},
}

// gdKeywords cannot name a method or an argument in GDScript.
var gdKeywords = strings.Fields(`and as assert await break breakpoint class class_name const continue elif else
	enum extends false for func if in is match namespace not null or pass preload return self signal static super
	trait true var void when while yield`)

// reserved has the members of a group's base classes: Object and Node, as ClassDB
// lists them, and the addon's group.gd. The editor refuses a script that redefines
// one of their methods, though an export template runs it.
//
//go:embed reserved.txt
var reserved string

var nodeMembers = strings.Fields(reserved)

// pascal turns server_name into ServerName.
func pascal(snake string) string {
	var b strings.Builder
	for word := range strings.SplitSeq(snake, "_") {
		if word == "id" {
			b.WriteString("ID")
		} else if word != "" {
			b.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return b.String()
}

// snake turns GuildBank into guild_bank.
func snake(pascal string) string {
	var b strings.Builder
	for i, r := range pascal {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// goParam turns server_name into serverName, and steps aside from the names
// that Go or the generated function already uses.
func goParam(name string) string {
	first, rest, _ := strings.Cut(name, "_")
	name = first + pascal(rest)
	if token.IsKeyword(name) || types.Universe.Lookup(name) != nil || slices.Contains([]string{"p", "game"}, name) {
		return name + "Arg"
	}
	return name
}

// goFunc names the generated function for a method.
func goFunc(g Group, m Method) string {
	if m.FromClient() {
		return "On" + g.Name + pascal(m.Name)
	}
	return g.Name + pascal(m.Name)
}

// gdMember names the function or signal through which a game uses a method.
func gdMember(m Method) string {
	if m.FromClient() {
		return "send_" + m.Name
	}
	return "on_" + m.Name
}

package contract

import (
	"strings"
	"testing"
)

// sample has every type, and names that Go and GDScript would trip over.
const sample = `{
  "output": {"go": "rpc", "gdscript": "client/rpc", "docs": "docs/rpc.md"},
  "groups": [
    {"name": "GuildBank", "doc": "Shared <gold> | items.", "methods": [
      {"name": "withdraw", "from": "client", "transfer": "reliable", "rate": 0.5, "burst": 2,
       "args": ["item_id: String", "count: int", "type: bool", "p: float", "name: Vector3", "aim: Vector2", "handler: Array"]},
      {"name": "balance", "from": "server", "transfer": "unreliable", "doc": "What is left.",
       "args": ["string: PackedByteArray", "range: PackedInt64Array", "game: PackedStringArray", "args: Dictionary"]},
      {"name": "close", "from": "client", "transfer": "reliable", "rate": 1, "burst": 1}
    ]}
  ],
  "components": [
    {"name": "Gear", "audience": "owner", "doc": "What is <worn>.", "fields": ["shiny: bool", "charges: int", "weight: float", "name: String",
     "aim: Vector2", "type: Vector3", "runes: Array[int]", "worn: Dictionary[String, String]"]},
    {"name": "Mark"}
  ]
}`

func edited(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("there is no %q to replace in:\n%s", old, text)
	}
	return strings.Replace(text, old, replacement, 1)
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`"burst": 2,`, `"burst": 2,,`, "line 5: invalid character"},
		{`"burst": 2`, `"burst": "two"`, "line 5"},
		{`"burst": 2`, `"brust": 2`, `unknown field "brust"`},
		{"\n}", "\n}}", "after the contract's closing brace"},
		{`"go": "rpc"`, `"go": "my-rpc"`, "must be a Go package name"},
		{`"go": "rpc", "gdscript": "client/rpc", "docs": "docs/rpc.md"`, ``, "output: give at least one"},
		{`"GuildBank"`, `"guild bank"`, "PascalCase"},
		{`"groups": [`, `"groups": [{"name": "Empty"},`, "Empty: a group needs at least one method"},
		{`"close"`, `"Close"`, "GuildBank.Close: a method's name must be in snake_case"},
		{`"close"`, `"free"`, "GuildBank.free: Godot or the addon already uses this name"},
		{`"close"`, `"set_owner"`, "GuildBank.set_owner: Godot or the addon already uses this name"},
		{`"close"`, `"contract_hash"`, "GuildBank.contract_hash: Godot or the addon already uses this name"},
		{`"close"`, `"withdraw"`, "GuildBank.withdraw: withdraw is declared twice"},
		{`"close"`, `"on_balance"`, "also that of GuildBank.balance"},
		{`"from": "server"`, `"from": "both"`, `GuildBank.balance: from must be "client" or "server"`},
		{`"unreliable"`, `"ordered"`, "GuildBank.balance: transfer must be"},
		{`"rate": 0.5, `, ``, "GuildBank.withdraw: a call from the client needs a rate"},
		{`"from": "server"`, `"from": "server", "rate": 1`, "GuildBank.balance: only a call from the client has a rate"},
		{`count: int`, `count: Object`, `GuildBank.withdraw: argument count has the type "Object"`},
		{`count: int`, `count`, `write "count: TYPE"`},
		{`count: int`, `class: int`, `argument "class"`},
		{`count: int`, `item_id: int`, "declared twice"},
		{`"Gear"`, `"gear"`, "a component's name must be in PascalCase"},
		{`"Gear"`, `"Mark"`, "Mark is declared twice"},
		{`"Gear"`, `"GuildBank"`, "also that of GuildBank"},
		{`"owner"`, `"friends"`, `component Gear: audience must be`},
		{`Array[int]`, `Array`, `component Gear: field runes has the type "Array"`},
		{`Array[int]`, `Array[Array[int]]`, "field runes has the type"},
		{`[String, String]`, `[int, String]`, "field worn has the type"},
		{`shiny`, `script`, "already uses the name of the field script"},
		{`shiny`, `var`, `field "var"`},
		{`shiny`, `weight`, "Weight is declared twice"},
		{`What is left.`, `One\nfunc init() {}`, "GuildBank.balance: doc must be one line"},
	} {
		_, err := Parse([]byte(edited(t, sample, c.old, c.replacement)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.replacement, c.old, err, c.want)
		}
	}
}

func TestHashesCoverWhatBothSidesMustAgreeOn(t *testing.T) {
	hashes := func(text string) string {
		c, err := Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return c.Groups[0].Hash() + c.Components[0].Hash()
	}
	for _, c := range []struct {
		old, replacement string
		matters          bool
	}{
		{`"close"`, `"abandon"`, true},
		{`count: int`, `count: float`, true},
		{`"unreliable"`, `"reliable"`, true},
		{`count: int`, `amount: int`, false},
		{`"burst": 2`, `"burst": 9`, false},
		{`charges: int`, `uses: int`, true},
		{`Array[int]`, `Array[float]`, true},
		{`[String, String]`, `[ String,String ]`, false},
		{`"owner"`, `"rule"`, false},
		{`What is left.`, `The rest.`, false},
		{"{\n", "\uFEFF{\r\n", false},
	} {
		if changed := hashes(edited(t, sample, c.old, c.replacement)) != hashes(sample); changed != c.matters {
			t.Errorf("with %s for %s: changed is %v", c.replacement, c.old, changed)
		}
	}
}

// Whatever passes validation must give Go that parses.
func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(`{"output": {"docs": "a.md"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse(data)
		if err != nil {
			return
		}
		if _, err := c.render(); err != nil {
			t.Fatal(err)
		}
	})
}

package lua_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
)

const welcome = "-- a welcome\non('joined', function(e) e.player:tell('Café') end)\n"

func utf16(order unicode.Endianness, bom unicode.BOMPolicy) string {
	text, _ := unicode.UTF16(order, bom).NewEncoder().String(welcome)
	return text
}

func TestCase34ScriptsAsPeopleSaveThem(t *testing.T) {
	for name, script := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(welcome, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(welcome, "\n", "\r"),
		"UTF-16 LE":    utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":    utf16(unicode.BigEndian, unicode.UseBOM),
	} {
		t.Run(name, func(t *testing.T) { start(t, script).told("Café") })
	}
}

func TestCase34MistakesInScriptsNameTheirCause(t *testing.T) {
	quiet := game.Plugin{ID: "treasure"}
	for script, want := range map[string]string{
		strings.ReplaceAll(welcome, "é", "\xe9"):       "main.lua:2: this is not UTF-8",
		utf16(unicode.LittleEndian, unicode.IgnoreBOM): "main.lua:1: this is not UTF-8",
		"\nlog('é', “hello”)":                          "main.lua:2: U+201C '“' may stand only in text",
		"local a =\u00a01":                             "main.lua:1: U+00A0 may stand only in text",
		`on("combat.kiled", print)`:                    `main.lua:1: on knows no "combat.kiled": use combat.hit, combat.heal, combat.hostility, combat.reward, combat.killed, combat.died`,
		`on("combta.killed", print)`:                   `there is no plugin "combta"`,
		`before("combat.killed", print)`:               `before knows no "combat.killed": use combat.hit`,
		`on("combat.killed", print)`:                   "<nil>",
		`before("inventory.pick_up", print)`:           "<nil>",
		`on("treasure.undeclared", print)`:             "<nil>",
	} {
		contains(t, fmt.Sprint(gametest.Check(prepare(t, script, inventory.Plugin(), combat.Plugin(), quiet).config)), want)
	}
}

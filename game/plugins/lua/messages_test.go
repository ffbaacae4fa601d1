package lua_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

func TestAScriptSendsAMessageToACharacterThatIsOffline(t *testing.T) {
	content := fstest.MapFS{
		"zones.toml": {Data: []byte(`zones.island = { name = "Island", spawn = [256, 256] }`)},
		"scripts/poke.lua": {Data: []byte(`
on_message("poke", function(player, poke) player:tell(poke.from .. " pokes you.") end)
command{name = "poke", run = function(player, name)
  locate(name, function(found, err)
    if not found then return player:tell(err) end
    send_message(found.character_id, "poke", {from = player:name()}, function(err)
      player:tell(err or found.name .. " " .. tostring(found.online))
    end)
  end)
end}`)},
	}
	w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{lua.Plugin()}, Content: content, Database: true})
	ann, bob := w.Join(gametest.Character{Name: "Ann"}), w.Join(gametest.Character{Name: "Bob"})
	bob.Leave()
	for _, line := range []string{"poke Nobody", "poke bob"} {
		ann.Player().TellError(ann.Player().Run(line))
		w.Settle()
	}
	bob.Rejoin()
	w.Settle()
	if got, want := append(ann.Told(), bob.Told()...), []string{"Nobody has that name.", "Bob false", "Ann pokes you."}; !slices.Equal(got, want) {
		t.Errorf("they were told %q", got)
	}
}

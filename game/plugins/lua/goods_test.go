package lua_test

import "testing"

func TestScriptsMakeUniqueItemsAndKeepThemInTheirOwnVaults(t *testing.T) {
	f := prepare(t, asCommand(`
		local chest = vault("chest", 7)
		transfer({reason = "forge", moves = {{to = p, unique = {item = "ring", properties = {luck = 2, maker = p:name(), cursed = true}}}}}, function()
			local ring = p:uniques()[1]
			p:tell(p:unique(ring.id).properties.maker .. " " .. tostring(p:unique(99)))
			p:tell(select(2, pcall(transfer, {reason = "theft", moves = {{vault = "mail.letter:1", to = p, item = "gold", count = 1}}})):match("not a vault"))
			transfer({reason = "store", moves = {{from = p, vault = chest, unique = {id = ring.id}}}}, function()
				vault_contents(chest, function(goods)
					local u = goods.uniques[1]
					p:tell(#p:uniques() .. " " .. u.item .. " " .. u.properties.luck .. " " .. tostring(u.properties.cursed))
				end)
			end)
		end)`))
	f.config.Database = true
	f.start().run("go")
	f.told("Alice nil", "not a vault", "0 ring 2 true")
}

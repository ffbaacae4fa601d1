-- Gives a character something of each kind that the stock plugins save.
command{name = "prepare", help = "Become a veteran.", run = function(player)
  transfer({reason = "gift", moves = {
    {to = player, item = "cap", count = 1},
    {to = player, item = "mana_draught", count = 2},
    {to = player, unique = {item = "iron_sword", properties = {strength = 7, maker = "Tobin"}}},
  }}, function(err)
    assert(not err, err)
    add_experience(player, 150)
    put_on(player, "cap")
    put_on(player, "iron_sword#" .. player:uniques()[1].id)
    add_attribute(player, "strength", 4)
    set_attribute(player, "mana", 35)
    set_attribute(player, "health", 80)
    grant_ability(player, "ward")
    set_ability_cooldown(player, "ward", 3600)
    apply_effect{target = player, effect = "blessed"}
    apply_effect{target = player, effect = "blessed"}
    set_quest_done(player, "cull", true)
    begin_quest(player, "toast")
    credit_deed(player, "toast", 2)
    player:set("titles", {"Boarbane"})
    zone.set("veterans", 1)
    player:tell("Done.")
  end)
end}

command{name = "toast", help = "Raise a glass.", run = function(player)
  credit_deed(player, "toast", 1)
  player:tell("toast " .. quest_status(player, "toast"))
  player:tell("Done.")
end}

command{name = "sheet", help = "Show what is saved.", run = function(player)
  local function show(...) player:tell(table.concat({...}, " ")) end
  show("choices", player:choice("class"), player:choice("hair"))
  show("level", player:stats().level, player:stats().experience)
  show("health", attribute(player, "health"))
  show("mana", attribute(player, "mana"))
  show("strength", (attribute(player, "strength")))
  show("wearing", wearing(player).head or "nothing", wearing(player).weapon or "nothing")
  show("abilities", unpack(known_abilities(player)))
  show("ward", ability_cooldown(player, "ward") > 0 and "cooling" or "ready")
  show("blessed", effect_stacks(player, "blessed"))
  show("quests", quest_status(player, "cull"), quest_status(player, "toast"))
  show("titles", unpack(player:get("titles") or {}))
  show("veterans", zone.get("veterans") or 0)
  show("Done.")
end}

-- In his second phase the King calls two hounds. They go when the fight ends, either way.

local KING = "barrow_king"

local function announce(text)
  for _, player in ipairs(zone.players()) do
    player:tell(text)
  end
end

local function dismiss_hounds(king)
  for _, hound in ipairs(king:data().hounds or {}) do
    if hound:present() then hound:remove() end
  end
  king:data().hounds = nil
end

on("combat.engaged", function(e)
  if e.monster == KING then announce('The Barrow King: "Who wakes me, kneels."') end
end)

on("combat.phase_changed", function(e)
  if e.monster ~= KING then return end
  announce('The Barrow King: "To me, my hounds!"')
  local hounds, foe = {}, target_of(e.entity)
  for i = 1, 2 do
    hounds[i] = spawn_monster("barrow_hound", e.entity:position())
    if hounds[i] and foe then add_threat(hounds[i], foe, 1) end
  end
  e.entity:data().hounds = hounds
end)

for _, ending in ipairs({ "combat.gave_up", "combat.death" }) do
  on(ending, function(e)
    if e.monster == KING then dismiss_hounds(e.entity) end
  end)
end

-- Maren lends a sword with her quest, once. A character's "herbalist" is "armed" from then on.

local QUEST = "herbalist"

-- The sword and the note of it are one commit. The check runs when the transfer's
-- turn comes, so asking twice cannot get two.
local function lend(player)
  transfer({
    reason = "Maren's sword",
    moves = { { to = player, item = "wooden_sword", count = 1 } },
    set = { { player = player, key = QUEST, value = "armed" } },
    check = function()
      if player:get(QUEST) then return "You have had my sword." end
    end,
  }, function(refusal)
    player:tell(refusal and refusal .. " Ask Maren again for her sword." or "Maren gives you a sword. Put it on from your bag.")
  end)
end

on("quests.accept", function(e)
  if e.quest == QUEST and not e.player:get(QUEST) then lend(e.player) end
end)

on("npc.talk", function(e)
  if e.npc == "maren" and not e.player:get(QUEST) and quest_status(e.player, QUEST) ~= "none" then lend(e.player) end
end)

-- Characters may be saved with the quest's stage under that key, as "started" or "done".
on("joined", function(e)
  local player, stage = e.player, e.player:get(QUEST)
  if stage == "started" and begin_quest(player, QUEST) or stage == "done" and set_quest_done(player, QUEST, true) then
    player:set(QUEST, "armed")
  end
end)

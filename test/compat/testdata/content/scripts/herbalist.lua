-- Maren's quest: three boar hides, for a charm, some gold and experience.
-- A character's progress is nil, "started" or "done".

local QUEST, HIDES, EXPERIENCE = "herbalist", 3, 80
local ACCEPT, DELIVER, LEAVE = "I will help.", "Here are your hides.", "Goodbye."

-- advance moves items and the quest's stage in one commit. The check runs when
-- the transfer's turn comes, so asking twice cannot be paid twice.
local function advance(talk, from, to, moves, done)
  local player = talk.player
  talk:reply("Let me see...", {})
  transfer({
    reason = "quest " .. QUEST,
    moves = moves,
    set = { { player = player, key = QUEST, value = to } },
    check = function()
      if player:get(QUEST) ~= from then
        return "We have been through that."
      end
    end,
  }, function(refusal)
    if refusal then
      talk:reply(refusal .. " Come back when you are ready.", { LEAVE })
    else
      done()
    end
  end)
end

local function accept(talk)
  advance(talk, nil, "started", { { to = talk.player, item = "wooden_sword", count = 1 } }, function()
    talk:reply("Take this sword, and put it on from your bag. The boars are just east of here.", { LEAVE })
  end)
end

local function deliver(talk)
  local player = talk.player
  advance(talk, "started", "done", {
    { from = player, item = "boar_hide", count = HIDES },
    { to = player, item = "herbalists_charm", count = 1 },
    { to = player, item = "gold", count = 30 },
  }, function()
    player:set_stats({ experience = player:stats().experience + EXPERIENCE })
    talk:reply("My herbs will be dry this winter. Wear this charm, and here is 30 gold.", { LEAVE })
  end)
end

local function greet(talk)
  local stage, hides = talk.player:get(QUEST), talk.player:holding("boar_hide")
  if stage == nil then
    talk:reply("The boars have trampled my drying shed, so they can mend its roof. Will you bring me "
      .. HIDES .. " hides?", { ACCEPT, LEAVE })
  elseif stage == "done" then
    talk:reply("The roof is holding. Thank you again, " .. talk.player:name() .. ".", { LEAVE })
  elseif hides >= HIDES then
    talk:reply("Is that boar I smell?", { DELIVER, LEAVE })
  else
    talk:reply("You have " .. hides .. " of the " .. HIDES .. " hides. Try east of here.", { LEAVE })
  end
end

local answers = { [""] = greet, [ACCEPT] = accept, [DELIVER] = deliver }

on("npc.talk", function(talk)
  if talk.npc == "maren" and answers[talk.choice] then
    answers[talk.choice](talk)
  end
end)

on("inventory.pick_up", function(pick_up)
  local player = pick_up.player
  if pick_up.items.boar_hide and player:get(QUEST) == "started" then
    player:tell("Hides for Maren: " .. math.min(player:holding("boar_hide"), HIDES) .. " of " .. HIDES .. ".")
  end
end)

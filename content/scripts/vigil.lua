-- The goal of Garrick's daily quest.

on("start", function()
  if zone.id() ~= "village" then return end
  every(1, function()
    for _, player in ipairs(zone.players()) do
      if zone.in_area(player, "graveyard") then
        credit_deed(player, "vigil", 1)
      end
    end
  end)
end)

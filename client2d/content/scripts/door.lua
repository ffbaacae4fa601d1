-- The cottage's door is open while somebody is in the area that surrounds it.

local function update_door()
  local occupied = false
  for _, player in ipairs(zone.players()) do
    occupied = occupied or zone.in_area(player, "porch")
  end
  zone.set_door("cottage_door", occupied)
end

on("area_entered", update_door)

-- The wait keeps the door from slamming behind the last to pass.
on("area_left", function()
  after(1, update_door)
end)

-- Each door is open while somebody is in the trigger area that surrounds it.

local DOOR_OF_AREA = { inn_porch = "inn_door", tomb_threshold = "tomb_door" }

local function occupied(area)
  for _, player in ipairs(zone.players()) do
    if zone.in_area(player, area) then
      return true
    end
  end
  return false
end

on("area_entered", function(e)
  local door = DOOR_OF_AREA[e.area]
  if door then
    zone.set_door(door, true)
  end
end)

-- The wait keeps a door from slamming behind the last to pass.
on("area_left", function(e)
  local area = e.area
  local door = DOOR_OF_AREA[area]
  if door then
    after(2, function()
      zone.set_door(door, occupied(area))
    end)
  end
end)

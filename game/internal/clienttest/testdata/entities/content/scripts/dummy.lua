local dummy, stop

on("start", function()
  -- Each opening of the zone gives the dummy another id.
  local openings = (zone.get("openings") or 0) + 1
  zone.set("openings", openings)
  for _ = 1, openings do zone.spawn{position = zone.spawn_point()}:remove() end

  dummy = zone.spawn{name = "Dummy", position = {x = 30, z = 40}}
  dummy:set_label("dummy")
  dummy:set_component("Vitals", {health = 0.5, level = 3})
end)

command{name = "wound", run = function() dummy:set_component("Vitals", {health = 0.25, swings = 1}) end}
command{name = "strip", run = function() dummy:set_component("Vitals", nil) end}
command{name = "flatten", run = function() dummy:set_label("flat") end}
command{name = "ride", run = function(player)
  if player:parent() then
    stop()
    player:detach()
    return
  end
  player:attach_to(dummy, {y = 1})
  stop = every(0.05, function() dummy:walk({x = 120, z = 40}, 3) end)
end}

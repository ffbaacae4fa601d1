before("abilities.use", function(use)
  if use.ability == "b_banned" then return "Not here." end
end)

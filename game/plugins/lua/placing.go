package lua

import "github.com/waystone-mmo/waystone/game"

// placingMethods are those of an entity that say where it is and who sees it.
var placingMethods = map[string]any{
	"set_position": game.Entity.SetPosition,
	"pitch":        game.Entity.Pitch,
	"set_rotation": game.Entity.SetRotation,
	"sight":        game.Entity.Sight,
	"set_sight":    game.Entity.SetSight,
	"hide":         game.Entity.Hide,
	"show":         game.Entity.Show,
	"hide_from":    game.Entity.HideFrom,
	"show_to":      game.Entity.ShowTo,
	"hidden_from":  game.Entity.HiddenFrom,
	"hidden":       game.Entity.Hidden,
}

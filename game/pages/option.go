package pages

import (
	"cmp"
	"net/http"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// An Option changes a page, a section, a form or a call.
type Option struct{ apply func(*gameinfo.Route) }

// Public opens a route of the portal to visitors, for whom [Request.Account] is zero.
// Somebody who is banned counts as one. The forms of a public page still need a login.
func Public() Option { return Option{func(r *gameinfo.Route) { r.Role = "" }} }

// Role keeps a route from those below role. A page's forms need its role too.
func Role(role game.Role) Option {
	return Option{func(r *gameinfo.Route) { r.Role = cmp.Or(rules.Role(role), rules.Player) }}
}

// InNav links a page from the navigation, for those who may open it.
func InNav(label string) Option { return Option{func(r *gameinfo.Route) { r.Nav = label }} }

// Created makes a [Call] answer 201 in place of 200.
func Created() Option {
	return Option{func(r *gameinfo.Route) {
		if r.Out != nil {
			r.Status = http.StatusCreated
		}
	}}
}

// Audited names a change by staff: the audit log calls it PLUGIN.name. A call that
// is no GET needs this in the admin panel. A form has its own name by default.
func Audited(name string) Option {
	return Option{func(r *gameinfo.Route) { r.Action = r.Plugin + "." + name }}
}

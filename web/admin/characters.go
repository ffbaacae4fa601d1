package admin

import (
	"cmp"
	"context"
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

type characterSearch func(context.Context, store.DBTX, directory.Query) ([]directory.Character, error)

func (p *Panel) listCharacters(r *http.Request, search characterSearch) (views.List[directory.Character], error) {
	return list(r, func(c directory.Character) int64 { return c.ID }, func(q directory.Query) ([]directory.Character, error) {
		characters, err := search(r.Context(), p.site.Pool, q)
		for i := range characters {
			p.nameZone(&characters[i])
		}
		return characters, err
	})
}

// nameZone spells out the start zone, which is stored as no zone.
func (p *Panel) nameZone(c *directory.Character) { c.Zone = cmp.Or(c.Zone, p.content.Zone("").ID) }

func (p *Panel) players(r *http.Request) (views.List[directory.Character], error) {
	return p.listCharacters(r, directory.Online)
}

func (p *Panel) playersPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	players, err := p.players(r)
	return view.Players(players, p.content), err
}

func (p *Panel) characters(r *http.Request) (views.List[directory.Character], error) {
	return p.listCharacters(r, directory.Characters)
}

func (p *Panel) charactersPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	characters, err := p.characters(r)
	return view.Characters(characters, p.content), err
}

// charactersOf is never more than one page: an account has few characters.
func (p *Panel) charactersOf(r *http.Request) (views.List[directory.Character], error) {
	characters, err := directory.CharactersOf(r.Context(), p.site.Pool, frame.ID(r, "id"))
	for i := range characters {
		p.nameZone(&characters[i])
	}
	return views.List[directory.Character]{Items: characters}, err
}

type characterWithBag struct {
	directory.Character
	Bag map[string]int64 `json:"bag"`
}

func (p *Panel) character(r *http.Request) (c characterWithBag, err error) {
	if c.Character, err = directory.CharacterByID(r.Context(), p.site.Pool, frame.ID(r, "id")); err != nil {
		return c, err
	}
	p.nameZone(&c.Character)
	c.Bag, err = ledger.Holdings(r.Context(), p.site.Pool, c.ID)
	return c, err
}

func (p *Panel) characterPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	c, err := p.character(r)
	return view.Character(c.Character, c.Bag, p.content, sent), err
}

func (p *Panel) teleport(r *http.Request, staff moderation.Staff, to moderation.Destination) (moderation.Receipt, error) {
	return staff.Teleport(r.Context(), p.content, frame.ID(r, "id"), to)
}

func (p *Panel) teleportForm(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
	f := fields{values: form.Values}
	to := moderation.Destination{Zone: form.Get("zone"), X: f.float("x"), Z: f.float("z")}
	if f.err != nil {
		return none(f.err)
	}
	return p.teleport(r, staff, to)
}

func (p *Panel) edit(r *http.Request, staff moderation.Staff, change moderation.Change) (moderation.Receipt, error) {
	return staff.Edit(r.Context(), p.content, frame.ID(r, "id"), change)
}

func (p *Panel) editForm(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
	f := fields{values: form.Values}
	change := moderation.Change{Level: f.int32("level"), Experience: f.int64("experience"), Health: f.int32("health")}
	if f.err != nil {
		return none(f.err)
	}
	return p.edit(r, staff, change)
}

func (p *Panel) grantForm(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
	f := fields{values: form.Values}
	change := moderation.Change{Grant: map[string]int64{form.Get("item"): orZero(f.int64("count"))}}
	if f.err != nil {
		return none(f.err)
	}
	return p.edit(r, staff, change)
}

func renameForm(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
	return none(staff.Rename(r.Context(), frame.ID(r, "id"), form.Get("name")))
}

func renameCall(r *http.Request, staff moderation.Staff, body struct{ Name string }) (moderation.Receipt, error) {
	return none(staff.Rename(r.Context(), frame.ID(r, "id"), body.Name))
}

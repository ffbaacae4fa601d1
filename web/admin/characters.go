package admin

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/plugins"
)

// characterPages are who is online, the list of characters, and each character.
type characterPages struct {
	db      store.DBTX
	content *gameinfo.Catalog
	plugins *plugins.Routes
}

func (p characterPages) route(rt router) {
	players, characters := p.list(lookup.Online), p.list(lookup.Characters)
	rt.livePage(rules.Viewer, "/players", frame.AsPage(players, withContent(p.content, view.Players)))
	rt.page(rules.Viewer, "/characters", frame.AsPage(characters, withContent(p.content, view.Characters)))
	rt.livePage(rules.Viewer, "/characters/{id}", p.characterPage)
	rt.api(rules.Viewer, "/players", frame.AsJSON(players))
	rt.api(rules.Viewer, "/characters", frame.AsJSON(characters))
	rt.api(rules.Viewer, "/characters/{id}", frame.AsJSON(p.character))
	rt.api(rules.Viewer, "/accounts/{id}/characters", ofAccount(p.db, frame.AsJSON(p.charactersOf)))
}

type characterList = views.List[lookup.Character]

// list returns what loads one page of a search's characters.
func (p characterPages) list(search func(context.Context, store.DBTX, lookup.Query) ([]lookup.Character, error)) func(*http.Request) (characterList, error) {
	return func(r *http.Request) (characterList, error) {
		found, err := list(r, func(c lookup.Character) int64 { return c.ID }, func(q lookup.Query) ([]lookup.Character, error) {
			return search(r.Context(), p.db, q)
		})
		for i := range found.Items {
			p.fit(&found.Items[i])
		}
		return found, err
	}
}

// charactersOf is never more than one page: an account has few characters.
func (p characterPages) charactersOf(r *http.Request) (characterList, error) {
	characters, err := lookup.CharactersOf(r.Context(), p.db, frame.ID(r, "id"), roleOf(r))
	for i := range characters {
		p.fit(&characters[i])
	}
	return characterList{Items: characters}, err
}

// fit spells out the start zone, which is stored as no zone, and leaves the choices and
// stats that the game has.
func (p characterPages) fit(c *lookup.Character) {
	c.Zone = cmp.Or(c.Zone, p.content.Zone("").ID)
	c.Choices, c.Stats = p.content.Chosen(c.Choices), p.content.Shown(c.Stats, c.Health)
}

type characterWithBag struct {
	lookup.Character
	Bag     map[string]int64 `json:"bag"`
	Uniques []ledger.Unique  `json:"uniques,omitempty"`
}

func (p characterPages) character(r *http.Request) (c characterWithBag, err error) {
	if c.Character, err = lookup.CharacterByID(r.Context(), p.db, frame.ID(r, "id"), roleOf(r)); err != nil {
		return c, err
	}
	p.fit(&c.Character)
	bag, err := ledger.Bag(r.Context(), p.db, c.ID)
	c.Bag, c.Uniques = bag.Items, bag.Uniques
	return c, err
}

func (p characterPages) characterPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	c, err := p.character(r)
	var sections templ.Component = templ.NopComponent
	// A stream sends only the live part, which readers share.
	if err == nil && !strings.HasPrefix(r.URL.Path, view.LivePrefix) {
		sections = p.plugins.Sections(r, gameinfo.CharacterPath)
	}
	return view.Character(c.Character, ledger.Goods{Items: c.Bag, Uniques: c.Uniques}, p.content, sections, sent), err
}

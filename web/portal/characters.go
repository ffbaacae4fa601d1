package portal

import (
	"fmt"
	"math/rand/v2"
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func wantsDeleted(r *http.Request) bool { return r.URL.Query().Get("deleted") == "true" }

func (p *Portal) characters(r *http.Request) (views.List[character.Character], error) {
	paging := frame.ReadPaging(r)
	rows, err := character.List(r.Context(), p.site.Pool, frame.Who(r).ID, character.Filter{
		Deleted: wantsDeleted(r), Search: paging.Search, After: paging.CursorID(), Limit: paging.Limit(),
	})
	for i := range rows {
		rows[i] = p.located(rows[i])
	}
	return frame.Cut(rows, paging, func(c character.Character) int64 { return c.ID }), err
}

// located returns c where it would enter the game, and with the choices and stats that it
// would have there, which only the content knows.
func (p *Portal) located(c character.Character) character.Character {
	zone := p.catalog.Zone(c.Zone)
	if !zone.Limits.Contains(gameinfo.Point(c.Position)) || (c.Zone != "" && c.Zone != zone.ID) {
		c.Position, c.Placed = character.Position{}, false
	}
	c.Zone, c.Choices, c.Stats = zone.ID, p.catalog.Chosen(c.Choices), p.catalog.Shown(c.Stats, c.Health)
	return c
}

func (p *Portal) charactersPage(r *http.Request, sent *views.Form) (_ templ.Component, err error) {
	ctx := r.Context()
	roster := pages.Roster{Catalog: p.catalog, Deleted: wantsDeleted(r)}
	if roster.List, err = p.characters(r); err != nil {
		return nil, err
	}
	if roster.Worlds, err = cluster.Worlds(ctx, p.site.Pool); err != nil {
		return nil, err
	}
	if roster.Standing, err = moderation.StandingOf(ctx, p.site.Pool, frame.Who(r).ID, frame.Address(r)); err != nil {
		return nil, err
	}
	roster.Settings, err = moderation.ReadSettings(ctx, p.site.Pool)
	return pages.Characters(roster, sent), err
}

func (p *Portal) createCharacter(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "create")
	choices := map[string]string{}
	for _, choice := range p.catalog.Choices {
		if option := form.Get(gameinfo.ChoiceField(choice.ID)); option != "" {
			choices[choice.ID] = option
		}
	}
	c, why := character.Create(r.Context(), p.site.Pool, character.New{
		AccountID: frame.Who(r).ID, Name: form.Get("name"), World: form.Get("world"), Choices: choices, Game: p.catalog,
		Look: rand.Int32(), // only the game can show looks to choose from
	})
	if why == nil {
		return frame.Done(w, r, pages.CharacterURL(c), fmt.Sprintf("%s is ready to play.", c.Name))
	}
	return frame.Page(p.charactersPage).Refuse(w, r, form, why)
}

func (p *Portal) apiChoices(*http.Request) (views.List[gameinfo.Choice], error) {
	return views.List[gameinfo.Choice]{Items: append([]gameinfo.Choice{}, p.catalog.Choices...)}, nil
}

func (p *Portal) apiCreateCharacter(w http.ResponseWriter, r *http.Request) error {
	body := character.New{AccountID: frame.Who(r).ID, Game: p.catalog}
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	c, err := character.Create(r.Context(), p.site.Pool, body)
	if err != nil {
		return err
	}
	w.Header().Set("Location", frame.APIPrefix+pages.CharacterURL(c))
	return frame.JSON(w, http.StatusCreated, p.located(c))
}

type worldChoice struct {
	World string `json:"world"`
}

func (p *Portal) apiDefaultCharacter(r *http.Request, in worldChoice) (character.Character, error) {
	c, err := character.Ensure(r.Context(), p.site.Pool, p.catalog, frame.Who(r).ID, in.World)
	return p.located(c), err
}

package portal

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// gold is the id under which the ledger holds money.
const gold = "gold"

// How long, and how often, a request waits for the game to move a character.
const (
	outcomeWait = 3 * time.Second
	outcomePoll = 100 * time.Millisecond
)

// sheet loads the character that the request's path names.
func (p *Portal) sheet(r *http.Request) (pages.Sheet, error) {
	c, err := character.Get(r.Context(), p.site.Pool, frame.Who(r).ID, frame.ID(r, "id"))
	if err != nil {
		return pages.Sheet{}, err
	}
	bag, err := ledger.Bag(r.Context(), p.site.Pool, c.ID)
	if err != nil {
		return pages.Sheet{}, err
	}
	held := bag.Items
	sheet := pages.Sheet{Character: p.located(c), Place: p.catalog.Zone(c.Zone), ContentHash: p.catalog.Hash, Game: p.catalog, Gold: held[gold], Bag: []pages.Item{}}
	delete(held, gold)
	for _, id := range slices.Sorted(maps.Keys(held)) {
		sheet.Bag = append(sheet.Bag, pages.Item{ID: id, Name: cmp.Or(p.catalog.Items[id], id), Count: held[id]})
	}
	for _, u := range bag.Uniques {
		sheet.Uniques = append(sheet.Uniques, pages.Unique{Unique: u, Name: p.catalog.ItemName(u.Item)})
	}
	return sheet, nil
}

func (p *Portal) characterPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	sheet, err := p.sheet(r)
	if err != nil {
		return nil, err
	}
	return p.showCharacter(r, sheet, sent, nil), nil
}

// showCharacter returns a character's page. pass is a play reply to show, or nil.
func (p *Portal) showCharacter(r *http.Request, sheet pages.Sheet, sent *views.Form, pass *cluster.Pass) templ.Component {
	var sections templ.Component = templ.NopComponent
	if sheet.RestoreBy == nil && frame.FragmentID(r) != pages.SheetID {
		sections = p.plugins.Sections(r, gameinfo.CharacterPath)
	}
	return pages.Character(sheet, sections, sent, pass)
}

// finish ends a form of the character's page: with why beside it, or if there is no
// error on the page again, with message.
func (p *Portal) finish(w http.ResponseWriter, r *http.Request, form *views.Form, why error, message string) error {
	sheet, err := p.sheet(r)
	if err != nil {
		return err
	}
	if why != nil {
		return frame.Refuse(w, r, form, why, p.showCharacter(r, sheet, form, nil))
	}
	return frame.Done(w, r, pages.CharacterURL(sheet.Character), sheet.Name+" "+message)
}

func (p *Portal) renameCharacter(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "rename")
	err := character.Rename(r.Context(), p.site.Pool, frame.Who(r).ID, frame.ID(r, "id"), form.Get("name"))
	return p.finish(w, r, form, err, "is the new name.")
}

func (p *Portal) deleteCharacter(w http.ResponseWriter, r *http.Request) error {
	err := character.Delete(r.Context(), p.site.Pool, p.catalog.Hooks, frame.Who(r).ID, frame.ID(r, "id"))
	return p.finish(w, r, frame.ReadForm(r, "delete"), err, "is deleted.")
}

func (p *Portal) restoreCharacter(w http.ResponseWriter, r *http.Request) error {
	err := character.Restore(r.Context(), p.site.Pool, frame.Who(r).ID, frame.ID(r, "id"))
	return p.finish(w, r, frame.ReadForm(r, "restore"), err, "is back.")
}

func (p *Portal) unstick(w http.ResponseWriter, r *http.Request) error {
	status, err := p.requestUnstick(r)
	message := "is at the spawn point."
	if status == command.Queued {
		message = "will be moved as soon as the game server answers."
	}
	return p.finish(w, r, frame.ReadForm(r, "unstick"), err, message)
}

// requestUnstick moves a character to its spawn point, and waits a little to see it done.
func (p *Portal) requestUnstick(r *http.Request) (command.Status, error) {
	ctx := r.Context()
	id, err := character.Unstick(ctx, p.site.Pool, frame.Who(r).ID, frame.ID(r, "id"))
	if err != nil {
		return "", err
	}
	for deadline := time.Now().Add(outcomeWait); ; {
		switch outcome, err := command.Get(ctx, p.site.Pool, id); {
		case err != nil:
			return "", err
		case outcome.Status == command.Failed:
			return "", refusal.Conflict("", outcome.Result)
		case outcome.Status == command.Done || time.Now().After(deadline):
			return outcome.Status, nil
		}
		select {
		case <-time.After(outcomePoll):
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
}

type newName struct {
	Name string `json:"name"`
}

func (p *Portal) apiRenameCharacter(r *http.Request, in newName) (pages.Sheet, error) {
	if err := character.Rename(r.Context(), p.site.Pool, frame.Who(r).ID, frame.ID(r, "id"), in.Name); err != nil {
		return pages.Sheet{}, err
	}
	return p.sheet(r)
}

func (p *Portal) apiDeleteCharacter(w http.ResponseWriter, r *http.Request) error {
	if err := character.Delete(r.Context(), p.site.Pool, p.catalog.Hooks, frame.Who(r).ID, frame.ID(r, "id")); err != nil {
		return err
	}
	return frame.NoContent(w)
}

func (p *Portal) apiRestoreCharacter(r *http.Request) (pages.Sheet, error) {
	if err := character.Restore(r.Context(), p.site.Pool, frame.Who(r).ID, frame.ID(r, "id")); err != nil {
		return pages.Sheet{}, err
	}
	return p.sheet(r)
}

func (p *Portal) apiUnstick(r *http.Request) (map[string]command.Status, error) {
	status, err := p.requestUnstick(r)
	return map[string]command.Status{"status": status}, err
}

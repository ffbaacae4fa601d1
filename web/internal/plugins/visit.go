package plugins

import (
	"net/http"
	"strings"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// visit finds out who r is from and whom it is about, and refuses it if they may not.
func (rs *Routes) visit(r *http.Request, route *gameinfo.Route) (*gameinfo.Visit, error) {
	paging := frame.ReadPaging(r)
	v := &gameinfo.Visit{
		Request: r.Clone(r.Context()), DB: rs.site.Pool, Catalog: rs.catalog, Address: frame.Address(r),
		Account: describe(frame.Who(r).Account), Search: paging.Search, Cursor: paging.Cursor, PageSize: paging.Size,
	}
	v.Request.Header.Del("Cookie")
	v.Request.Header.Del("Authorization")

	var err error
	switch {
	case route.Role == "":
		err = admitAnyone(r, route, v)
	case rs.admin:
		err = rs.findTarget(r, route, v)
	case strings.HasPrefix(route.Path, gameinfo.CharacterPath):
		err = rs.findOwn(r, v)
	}
	return v, err
}

func describe(a account.Account) gameinfo.Account {
	return gameinfo.Account{ID: a.ID, Username: a.Username, Role: a.Role, LimitedGuest: a.LimitedGuest}
}

// admitAnyone lets whoever is banned read a public route as a visitor, and change nothing.
func admitAnyone(r *http.Request, route *gameinfo.Route, v *gameinfo.Visit) error {
	if v.Account.ID == 0 && !route.Changes() {
		return nil
	}
	err := frame.CheckBan(r, v.Account.ID)
	if _, banned := refusal.As(err); banned && !route.Changes() {
		v.Account = gameinfo.Account{}
		return nil
	}
	return err
}

func (rs *Routes) findOwn(r *http.Request, v *gameinfo.Visit) error {
	c, err := character.Get(r.Context(), rs.site.Pool, v.Account.ID, frame.ID(r, "id"))
	if err == nil && c.RestoreBy != nil {
		err = character.ErrNotFound
	}
	v.Character = gameinfo.Character{ID: c.ID, AccountID: v.Account.ID, Name: c.Name, World: c.World, Online: c.Online}
	return err
}

func (rs *Routes) findTarget(r *http.Request, route *gameinfo.Route, v *gameinfo.Visit) error {
	id := frame.ID(r, "id")
	if strings.HasPrefix(route.Path, gameinfo.CharacterPath) {
		c, err := lookup.CharacterByID(r.Context(), rs.site.Pool, id, v.Account.Role)
		if err != nil {
			return err
		}
		if route.Changes() && c.DeletedAt != nil {
			return refusal.Conflict("", c.Name+" has been deleted.")
		}
		v.Character = gameinfo.Character{ID: c.ID, AccountID: c.AccountID, Name: c.Name, World: c.World, Online: c.Online}
		id = c.AccountID
	} else if !strings.HasPrefix(route.Path, gameinfo.AccountPath) {
		return nil
	}
	target, err := account.ByID(r.Context(), rs.site.Pool, id)
	if err == nil && route.Changes() && !v.Account.Role.AtLeast(target.Role) {
		err = refusal.Forbidden(target.Username + " has a higher role than you.")
	}
	v.Target = describe(target)
	return err
}

package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

// A Request is a request that has passed its route's checks. It has no cookie or token.
type Request struct {
	*http.Request
	// Account sent the request. It is zero for a visitor of a [Public] route.
	Account Account
	// Character is the one in a path that begins with /characters/{id}. On the portal it
	// is Account's own, and is not deleted.
	Character Character
	// Target is, in the admin panel, Character's owner or the account in a path that
	// begins with /accounts/{id}. Staff can change nothing of one with a higher role.
	Target Account
	// Key is the idempotency key to give a transaction. It is the same when a form is
	// sent twice, or a call with the same Idempotency-Key header, and otherwise unique.
	Key string
	// Paging is the part of a list that is asked for.
	Paging Paging

	visit *gameinfo.Visit
}

// An Account is a player's or a member of staff's login.
type Account struct {
	ID       int64
	Username string
	Role     game.Role
	// LimitedGuest is as [game.Player.LimitedGuest].
	LimitedGuest bool
}

// A Character is as the database has it.
type Character struct {
	ID, AccountID int64
	Name, World   string
	Online        bool
}

func newRequest(v *gameinfo.Visit) *Request {
	account := func(a gameinfo.Account) Account { return Account{a.ID, a.Username, game.Role(a.Role), a.LimitedGuest} }
	return &Request{
		Request: v.Request, Account: account(v.Account), Character: Character(v.Character), Target: account(v.Target),
		Key: v.Key, Paging: Paging{v.Search, v.Cursor, v.PageSize}, visit: v,
	}
}

// ID returns the id in the path's {name}, or 0, which names nothing, if that is no
// number. [http.Request.PathValue] returns any parameter as text.
func (r *Request) ID(name string) int64 { return parseID(r.PathValue(name)) }

// Characters returns the sender's characters, oldest first, without the deleted ones.
func (r *Request) Characters() ([]Character, error) {
	own, err := character.List(r.Context(), r.visit.DB, r.Account.ID, character.Filter{Limit: character.MaxTotal})
	characters := make([]Character, len(own))
	for i, c := range own {
		characters[i] = Character{ID: c.ID, AccountID: r.Account.ID, Name: c.Name, World: c.World, Online: c.Online}
	}
	return characters, err
}

// ItemName returns the name that the content gives an item, or else its id.
func (r *Request) ItemName(item string) string { return r.visit.Catalog.ItemName(item) }

// CheckMute refuses a sender who is muted. Call it before taking text that other
// players will read.
func (r *Request) CheckMute() error {
	standing, err := moderation.StandingOf(r.Context(), r.visit.DB, r.Account.ID, r.visit.Address)
	if err != nil || standing.Mute == nil {
		return err
	}
	return Forbidden(standing.Mute.Message())
}

// Spend takes one use of a limit of the sender's account, or of a visitor's address,
// and refuses with 429 if there was none. It allows Burst uses in Burst times Interval.
// All web processes share the count, which is apart from that of [game.Player.Spend].
func (r *Request) Spend(limit game.RateLimit) error {
	var subject any = r.Account.ID
	if r.Account.ID == 0 {
		subject = r.visit.Address
	}
	return refusal.RateLimit{
		Name: "plugin." + limit.Name, Count: int32(limit.Burst), Window: time.Duration(limit.Burst) * limit.Interval,
		Message: "You have done that many times.",
	}.Take(r.Context(), r.visit.DB, subject)
}

// Audit writes the audit entry of a change by staff, in the transaction that makes it.
// target names what is changed; if empty, it is the character or account in the path.
// Without this call the entry is written afterwards, with the path and the input. On
// the portal it does nothing.
func (r *Request) Audit(tx game.Querier, target, detail string) error {
	if r.visit.Audit == nil {
		return nil
	}
	return r.visit.Audit(tx, target, detail)
}

// Notice sets what the next page says once a form has succeeded. A call ignores it.
func (r *Request) Notice(format string, args ...any) { r.visit.Notice = fmt.Sprintf(format, args...) }

// Redirect sets where on the site a form leads once it has succeeded, in place of its
// own page. A call ignores it.
func (r *Request) Redirect(path string) { r.visit.Redirect = cmp.Or(path, "/") }

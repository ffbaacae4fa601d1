package gameinfo

import (
	"net/http"
	"net/netip"
	"reflect"
	"regexp"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Web is what plugins add to the portal and the admin panel. Package game/pages
// fills it, and the web side serves it.
type Web struct {
	Portal, Admin []*Route
	// Styles has the plugins' style sheets by their ids.
	Styles map[string][]byte
	// Logins are the portal's login providers, which package game/login adds.
	Logins []LoginProvider
}

// A RouteKind says what a [Route] answers with.
type RouteKind int

// The kinds of route.
const (
	// PageRoute answers GET with a whole page.
	PageRoute RouteKind = iota
	// SectionRoute adds to the built-in page at its path.
	SectionRoute
	// FormRoute takes what a form posts.
	FormRoute
	// CallRoute is in the JSON API.
	CallRoute
)

// The built-in pages that take sections. A route at or below one of them is about
// the character or the account that {id} names.
const (
	CharacterPath = "/characters/{id}"
	AccountPath   = "/accounts/{id}"
)

// A Route is one page, section, form or call of a plugin.
type Route struct {
	Plugin       string
	Kind         RouteKind
	Method, Path string
	// Role is the lowest that may use it. If empty, visitors may too.
	Role rules.Role
	// Nav is a page's label in the navigation, if it has one.
	Nav string
	// Page is the page or section that a form is on.
	Page *Route
	// Action is what the audit log calls a change by staff.
	Action string

	// Summary, Status, In and Out describe a call. Out is nil if it has no reply.
	Summary string
	Status  int
	In, Out reflect.Type
	// Paged is set if the reply is one page of a list.
	Paged bool

	// Serve returns a page's or a section's templ.Component, or a call's reply. What
	// the sender should be told of is a refusal.
	Serve func(*Visit) (any, error)
}

// Changes reports whether the route may change something.
func (r *Route) Changes() bool { return r.Method != http.MethodGet }

// PathParameter matches a {name} in a route's path.
var PathParameter = regexp.MustCompile(`\{(\w+)\}`)

// A Visit is a request that has passed its route's checks.
type Visit struct {
	Request *http.Request
	DB      *pgxpool.Pool
	Catalog *Catalog
	Address netip.Addr
	// Account sent the request. It is zero for a visitor.
	Account Account
	// Character and Target are the character and the account in the path, if any.
	Character Character
	Target    Account
	// Key is the same for a request that is sent twice, and otherwise unique.
	Key string
	// Search, Cursor and PageSize are the part of a list that is asked for.
	Search, Cursor string
	PageSize       int

	// Decode reads the form, the body or the query into a struct.
	Decode func(into any) error
	// Audit writes the audit entry of a change by staff. It is nil for other routes.
	Audit func(tx store.DBTX, target, detail string) error

	// Notice and Redirect are set by a form's handler: what to say next, and where.
	Notice, Redirect string
}

// An Account is an account, as far as plugins' pages know it.
type Account struct {
	ID           int64
	Username     string
	Role         rules.Role
	LimitedGuest bool
}

// A Character is a character, as far as plugins' pages know it.
type Character struct {
	ID, AccountID int64
	Name, World   string
	Online        bool
}

package views

import (
	"context"
	"net/url"
	"strings"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// A Site is what all the pages of one port have in common.
type Site struct {
	Name string
	Nav  []Link
	// Sidebar puts the navigation in a column on wide screens.
	Sidebar bool
	// Register offers visitors an account, and a way to reset its password.
	Register bool
	// Styles and Scripts name more files of package static.
	Styles, Scripts []string
	// PluginStyles are the addresses of plugins' style sheets.
	PluginStyles []string
	// Content tells plugins' pages what the game has, such as the names of items.
	Content *gameinfo.Catalog
	// Themed is set if a studio has given the site a theme, however little is in it.
	Themed bool
	Theme
	// PlaysInBrowser is set if the site serves the game.
	PlaysInBrowser bool
}

// A Link is an entry in the navigation.
type Link struct {
	Label string
	Path  string
	// Role is the lowest that sees the link. If empty, visitors see it too.
	Role rules.Role
}

// A Page is what the layout knows of the request that it answers.
type Page struct {
	Site Site
	URL  url.URL
	Who  account.Identity
	// Flash says what the previous request did.
	Flash string
	// FormToken, if set, is new at each rendering, and is sent back with the page's
	// forms as [FormTokenField]. It lets the server tell a form that is sent twice.
	FormToken string
	// Theme is "light", "dark", or empty to follow the system.
	Theme string
	// RegistrationClosed is set for a visitor who cannot make an account.
	RegistrationClosed bool
}

// The form field that carries [Page.FormToken], and the header that htmx may use instead.
const (
	FormTokenField  = "waystone_form"
	FormTokenHeader = "Waystone-Form"
)

type pageKey struct{}

// WithPage returns a context in which components render for page.
func WithPage(ctx context.Context, page Page) context.Context {
	return context.WithValue(ctx, pageKey{}, page)
}

// PageOf returns the page being rendered, or the zero Page.
func PageOf(ctx context.Context) Page {
	page, _ := ctx.Value(pageKey{}).(Page)
	return page
}

// Within reports whether the page is at path or below it.
func (p Page) Within(path string) bool {
	return p.URL.Path == path || strings.HasPrefix(p.URL.Path, path+"/")
}

// With returns the page's address with one query parameter set, or with an empty
// value removed.
func (p Page) With(name, value string) string {
	query := p.URL.Query()
	if query.Del(name); value != "" {
		query.Set(name, value)
	}
	return (&url.URL{Path: p.URL.Path, RawQuery: query.Encode()}).String()
}

// A List is one page of a longer list, for a view or as JSON.
type List[T any] struct {
	Items []T `json:"items"`
	// Next is the cursor of the following page, or empty on the last.
	Next string `json:"next_cursor,omitempty"`
}

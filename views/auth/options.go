package auth

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/waystone-mmo/waystone/internal/account"
)

// Options are the ways in that a visitor has, beside a password. The admin port has none.
type Options struct {
	Registration account.Registration `json:"registration"`
	Guests       bool                 `json:"guests"`
	Providers    []Provider           `json:"providers"`
}

// A Provider is a way to log in that a plugin has added.
type Provider struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Browser    bool   `json:"browser"`
	Credential bool   `json:"credential"`
}

func (o Options) inBrowser() []Provider {
	return slices.DeleteFunc(slices.Clone(o.Providers), func(p Provider) bool { return !p.Browser })
}

// name returns what players call a provider, and whether it can be logged in with.
func (o Options) name(id string) (name string, offered bool) {
	for _, p := range append([]Provider{{ID: account.PasswordProvider, Name: "Password"}, {ID: account.GuestProvider, Name: "Guest"}}, o.Providers...) {
		if p.ID == id {
			return p.Name, true
		}
	}
	return id, false
}

// OwnLogins are an account's logins, beside those that it could have.
type OwnLogins struct {
	Options
	Logins []account.LinkedLogin
}

// browserProviders returns those that are linked, or those that are not.
func (o OwnLogins) browserProviders(linked bool) []Provider {
	return slices.DeleteFunc(o.inBrowser(), func(p Provider) bool {
		return slices.ContainsFunc(o.Logins, func(l account.LinkedLogin) bool { return l.Provider == p.ID }) != linked
	})
}

// A Game is a client that waits for a code from the browser.
type Game struct {
	Challenge string
	// Port is where it listens on the browser's computer, or 0 if the player types the code.
	Port int
	// Link is the provider whose login it wants for its own account. If empty, it wants to log in.
	Link string
}

// URL returns the page that asks the player about g.
func (g Game) URL() string {
	query := url.Values{"challenge": {g.Challenge}}
	if g.Port != 0 {
		query.Set("port", strconv.Itoa(g.Port))
	}
	if g.Link != "" {
		query.Set("link", g.Link)
	}
	return "/connect?" + query.Encode()
}

// then returns the address of a page that leads on to next.
func then(path, next string) string {
	if next == "/" {
		return path
	}
	return path + "?next=" + url.QueryEscape(next)
}

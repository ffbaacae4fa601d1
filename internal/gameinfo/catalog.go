package gameinfo

import "net/http"

// A Catalog is built once at start-up and never changes.
type Catalog struct {
	// Hash identifies the content. Clients send it when they join.
	Hash string
	// Client is the part of the content that clients need, as JSON.
	Client []byte
	// Levels gives each level file by its hash.
	Levels map[string][]byte
	// Zones lists every zone, the start zone first.
	Zones []Zone
	// Hooks are the plugins' for deletions and exports.
	Hooks DataHooks
	// Items gives each item's name by its id.
	Items map[string]string
	// Choices are what a player picks for a new character, and Stats the numbers that
	// characters have, both in the order shown.
	Choices []Choice
	Stats   []Stat
	// Pages are the plugins' admin pages.
	Pages []Page
	// Web is the rest of what plugins add to the portal and the admin panel.
	Web Web
}

// ItemName returns an item's name, or its id if the content has no such item.
func (c *Catalog) ItemName(id string) string {
	if name := c.Items[id]; name != "" {
		return name
	}
	if id == "gold" {
		return "Gold"
	}
	return id
}

// HasGold reports whether the game has money.
func (c *Catalog) HasGold() bool {
	_, has := c.Items["gold"]
	return has
}

// A Page is a plugin's admin page. Handler writes an HTML fragment, and sees
// paths with the page's own prefix removed.
type Page struct {
	Slug    string
	Title   string
	Role    string // the lowest role that may open it
	Handler http.Handler
}

// Zone returns the zone with this id. An empty or unknown id gives the start
// zone, which is where such a character would enter.
func (c *Catalog) Zone(id string) Zone {
	for _, zone := range c.Zones {
		if zone.ID == id {
			return zone
		}
	}
	return c.Zones[0]
}

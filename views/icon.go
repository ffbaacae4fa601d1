package views

import (
	"html"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/static"
)

// icon returns the address of the site's icon. A theme that has none gets its name's initial.
func (s Site) icon() string {
	if !s.Themed {
		return static.URL("icon.svg")
	} else if s.Icon != "" {
		return s.Icon
	}
	initial, _ := utf8.DecodeRuneInString(strings.ToUpper(s.Name))
	return "data:image/svg+xml," + url.PathEscape(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">`+
		`<rect width="32" height="32" rx="8" fill="#333"/>`+
		`<text x="16" y="23" fill="#fff" font-family="sans-serif" font-size="20" font-weight="700" text-anchor="middle">`+
		html.EscapeString(string(initial))+`</text></svg>`)
}

package theme

import (
	"bytes"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/waystone-mmo/waystone/internal/text"
	"github.com/waystone-mmo/waystone/views"
)

type settings struct {
	Title       string `toml:"title"`
	ColorScheme string `toml:"color_scheme"`
	Downloads   []link `toml:"downloads"`
	Links       []link `toml:"links"`
}

type link struct {
	Label string `toml:"label"`
	URL   string `toml:"url"`
}

func (l *loader) readSettings() {
	source, ok := l.readText(settingsFile)
	if !ok {
		return
	}
	var s settings
	err := toml.NewDecoder(bytes.NewReader(source)).DisallowUnknownFields().Decode(&s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, one := range unknown.Errors {
			line, _ := one.Position()
			l.mistake(settingsFile, line, "there is no key %s. At the top are title and color_scheme; [[downloads]] and [[links]] have label and url",
				strings.Join(one.Key(), "."))
		}
		return
	} else if err != nil {
		line := 0
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = placed.Position()
		}
		l.mistake(settingsFile, line, "%s", strings.TrimPrefix(err.Error(), "toml: "))
		return
	}

	l.Title = text.Clean(s.Title)
	switch scheme := strings.ToLower(s.ColorScheme); scheme {
	case "", "auto":
	case "light", "dark":
		l.ColorScheme = scheme
	default:
		l.mistake(settingsFile, lineOf(source, s.ColorScheme), `color_scheme must be "auto", "light" or "dark", and not %q`, s.ColorScheme)
	}
	l.Downloads = l.readLinks(source, "downloads", s.Downloads)
	l.Links = append(l.Links, l.readLinks(source, "links", s.Links)...)
}

func (l *loader) readLinks(source []byte, key string, links []link) (read []views.Link) {
	for i, one := range links {
		label, target := text.Clean(one.Label), strings.TrimSpace(one.URL)
		if label == "" || target == "" {
			l.mistake(settingsFile, lineOf(source, one.Label+one.URL), "entry %d of [[%s]] needs both a label and a url", i+1, key)
			continue
		}
		address, err := l.resolveLink(settingsFile, target)
		if err != nil {
			l.mistake(settingsFile, lineOf(source, one.URL), "%v", err)
		}
		read = append(read, views.Link{Label: label, Path: address})
	}
	return read
}

// lineOf returns the first line that has part, or 0.
func lineOf(source []byte, part string) int {
	if at := bytes.Index(source, []byte(part)); at >= 0 && part != "" {
		return lineAt(source, at)
	}
	return 0
}

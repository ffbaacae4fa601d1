package theme

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

type files = map[string]string

func load(texts files) (*Theme, error) {
	folder := fstest.MapFS{}
	for name, text := range texts {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return Load(folder)
}

func TestMistakesNameTheirFileAndLine(t *testing.T) {
	for want, texts := range map[string]files{
		"is it the right folder":                               {"main.go": ""},
		"theme.toml:2: there is no key titel":                  {"theme.toml": "\ntitel = 'A'"},
		"theme.toml:1: ":                                       {"theme.toml": "title = Ember Reach"},
		"theme.toml:2: color_scheme must be":                   {"theme.toml": "\ncolor_scheme = 'black'"},
		"entry 1 of [[links]] needs both":                      {"theme.toml": "[[links]]\nlabel = 'Forum'"},
		"A link to another site begins with https://":          {"theme.toml": "[[downloads]]\nlabel = 'A'\nurl = 'example.com/a.zip'"},
		"theme.toml:3: javascript:go() must begin with":        {"theme.toml": "[[links]]\nlabel = 'A'\nurl = 'javascript:go()'"},
		"theme.toml: save it as UTF-8":                         {"theme.toml": "title = 'Zo\xeb'"},
		"Theme.css: rename it to theme.css":                    {"Theme.css": ""},
		"theme.toml.txt: rename it to theme.toml":              {"theme.toml.txt": ""},
		"style.css: pages link only theme.css":                 {"style.css": ""},
		"rules.md: move it into the folder pages":              {"rules.md": "# Rules"},
		"logo.bmp: the logo must be named logo.svg":            {"logo.bmp": ""},
		"logo.svg: there is another logo":                      {"logo.png": "", "logo.svg": ""},
		"theme.css:3: the theme has no fonts/a.woff2":          {"theme.css": "/* url(old.png)\n*/\n@font-face { src: url( fonts/a.woff2 ) }", "fonts/A.woff2": ""},
		"theme.css:1: the portal loads nothing from other":     {"theme.css": "@import url('https://example.com/font.css');"},
		"css/more.css:1: the theme has no css/a.png":           {"theme.css": `@import "css/more.css";`, "css/more.css": `@import "../theme.css"; a { background: url("a.png") }`},
		"theme.css: it is over the limit":                      {"theme.css": strings.Repeat(" ", maxText+1)},
		"pages/Our Rules.md: a page's name is its address":     {"pages/Our Rules.md": "# Rules"},
		"pages/rules.md:1: begin with the page's title":        {"pages/rules.md": "Be kind."},
		"pages/rules.md:3: the theme has no pages/terms.md":    {"pages/rules.md": "# Rules\n\n[Terms](terms.md)"},
		"pages/rules.md:2: HTML is not shown":                  {"pages/rules.md": "# Rules\nPress <Enter>."},
		"home.md:1: the portal loads nothing from other sites": {"home.md": "![](//example.com/a.png)"},
	} {
		if _, err := load(texts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryMistakeIsListed(t *testing.T) {
	_, err := load(files{"theme.toml": "a = 1\nb = 2", "theme.css": "a { background: url(none.png) }", "pages/a.md": ""})
	if err == nil || strings.Count(err.Error(), "\n") != 3 {
		t.Errorf("want four lines in:\n%v", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := files{
		"theme.toml": "title = 'Zoë'\n[[links]]\nlabel = 'Map'\nurl = 'world map.png'\n", "home.md": "# Zoë\n\nOne\ntwo.\n\nMore.\n", "pages/a.md": "# Rules\n",
	}
	describe := func(change func(string) string) []any {
		texts := files{"world map.png": "", "logo.psd": "", "Logo.PNG": "", "._logo.png": "", "pages/.DS_Store": "", "pages/._a.md": ""}
		for name, text := range clean {
			texts[name] = change(text)
		}
		theme, err := load(texts)
		if err != nil {
			t.Fatal(err)
		}
		return []any{theme.Title, theme.Theme, theme.Pages}
	}
	want := describe(strings.Clone)
	if want[0] != "Zoë" {
		t.Fatalf("read %v", want)
	}
	for name, change := range map[string]func(string) string{
		"Notepad": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	} {
		if diff := cmp.Diff(want, describe(change)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("[[links]]\nlabel = 'A'\nurl = 'pages/a.md'", `@import "theme.css"; a { b: url(data:,x) }`, "# A\n\n<!-- b -->\n\n[c](#d) <!-- e -->")
	f.Fuzz(func(t *testing.T, settings, css, markdown string) {
		theme, err := load(files{"theme.toml": settings, "theme.css": css, "home.md": markdown, "pages/a.md": markdown})
		if err == nil && strings.Contains(theme.Lead+theme.Intro+theme.Pages["/pages/a"].HTML, "<script") {
			t.Errorf("a script came of %q", markdown)
		}
	})
}

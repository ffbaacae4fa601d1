package docs

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var markdown = goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))

// scan returns where a page's links and pictures lead, and its headings' anchors.
func scan(t *testing.T, name string) (links, anchors []string) {
	t.Helper()
	source, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	_ = ast.Walk(markdown.Parser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		case *ast.Heading:
			id, _ := node.AttributeString("id")
			anchors = append(anchors, string(id.([]byte)))
		}
		return ast.WalkContinue, nil
	})
	return links, anchors
}

func TestEveryLinkLeadsToAFileAndItsHeading(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	above, _ := filepath.Glob("../*.md")
	checked := 0
	for _, page := range append(pages, above...) {
		if strings.HasSuffix(page, "NOTICES.md") { // others' text
			continue
		}
		links, _ := scan(t, page)
		for _, link := range links {
			to, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			} else if to.IsAbs() {
				continue
			}
			checked++
			target := page
			if to.Path != "" {
				target = filepath.Join(filepath.Dir(page), to.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link)
			} else if to.Fragment != "" {
				if _, anchors := scan(t, target); !slices.Contains(anchors, to.Fragment) {
					t.Errorf("%s links to %s, whose headings are %q", page, link, anchors)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no link was found")
	}
}

// The portal serves only the pages that the table of contents lists.
func TestTheContentsListEveryPage(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	listed, _ := scan(t, "README.md")
	for _, page := range pages {
		if page != "README.md" && !slices.Contains(listed, page) {
			t.Errorf("README.md does not list %s", page)
		}
	}
}

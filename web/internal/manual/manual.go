// Package manual turns the Markdown pages of the manual into HTML for the portal.
package manual

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"

	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/markdown"
)

// Prefix is the path that the pages are served under.
const Prefix = "/docs/"

// contents lists the pages in order, as links under a heading for each section.
const contents = "README.md"

// Load renders the pages that the table of contents lists.
func Load(files fs.FS) ([]pages.ManualPage, error) {
	source, err := fs.ReadFile(files, contents)
	if err != nil {
		return nil, fmt.Errorf("list the manual: %w", err)
	}
	var all []pages.ManualPage
	var section string
	document := markdown.ParsePage(source)
	for node := range document.Nodes() {
		switch node := node.(type) {
		case *ast.Heading:
			section = document.Text(node)
		case *ast.Link:
			page, err := load(files, string(node.Destination))
			if err != nil {
				return nil, fmt.Errorf("render %s of the manual: %w", node.Destination, err)
			}
			page.Section = section
			all = append(all, page)
		}
	}
	return all, nil
}

func load(files fs.FS, name string) (pages.ManualPage, error) {
	source, err := fs.ReadFile(files, name)
	if err != nil {
		return pages.ManualPage{}, err
	}
	document, slug := markdown.ParsePage(source), strings.TrimSuffix(name, ".md")
	page := pages.ManualPage{Slug: slug, Title: cmp.Or(document.Title(), slug), Summary: document.Summary(), Text: strings.ToLower(string(source))}

	var foreign []ast.Node
	for node := range document.Nodes() {
		switch node := node.(type) {
		case *ast.Link:
			var ok bool
			if node.Destination, ok = relink(files, node.Destination); !ok {
				foreign = append(foreign, node)
			}
		case *ast.Image:
			node.Destination, _ = relink(files, node.Destination)
		}
	}
	// A link to the rest of the repository has nowhere to go, so only its text stays.
	for _, link := range foreign {
		for link.HasChildren() {
			link.Parent().InsertBefore(link.Parent(), link, link.FirstChild())
		}
		link.Parent().RemoveChild(link.Parent(), link)
	}
	page.HTML = document.HTML()
	return page, nil
}

// relink turns a link between files into one between pages. It reports false for
// a file that is not in the manual.
func relink(files fs.FS, destination []byte) ([]byte, bool) {
	u, err := url.Parse(string(destination))
	if err != nil || u.IsAbs() || u.Path == "" {
		return destination, true
	}
	name := strings.TrimPrefix(u.Path, "./")
	if _, err := fs.Stat(files, name); err != nil {
		return destination, false
	}
	u.Path = Prefix + strings.TrimSuffix(name, ".md")
	return []byte(u.String()), true
}

// Package manual turns the Markdown pages of the manual into HTML for the portal.
package manual

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"iter"
	"net/url"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	pages "github.com/waystone-mmo/waystone/views/portal"
)

// Prefix is the path that the pages are served under.
const Prefix = "/docs/"

// contents lists the pages in order, as links under a heading for each section.
const contents = "README.md"

// Raw HTML in a page is left out, which is goldmark's default. Cells are aligned by
// attribute, since the Content-Security-Policy forbids inline styles.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.Strikethrough, extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	goldmark.WithParserOptions(parser.WithAutoHeadingID()),
)

// What scrolls sideways must be within the keyboard's reach.
var scrollable = strings.NewReplacer(
	"<pre>", `<pre tabindex="0">`,
	"<table>", `<div class="table" tabindex="0"><table>`,
	"</table>", "</table></div>",
)

// Load renders the pages that the table of contents lists.
func Load(files fs.FS) ([]pages.ManualPage, error) {
	source, err := fs.ReadFile(files, contents)
	if err != nil {
		return nil, fmt.Errorf("list the manual: %w", err)
	}
	var all []pages.ManualPage
	var section string
	for node := range descendants(markdown.Parser().Parse(text.NewReader(source))) {
		switch node := node.(type) {
		case *ast.Heading:
			section = plain(node, source)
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
	page := pages.ManualPage{Slug: strings.TrimSuffix(name, ".md"), Text: strings.ToLower(string(source))}
	document := markdown.Parser().Parse(text.NewReader(source))

	var foreign []ast.Node
	for node := range descendants(document) {
		switch node := node.(type) {
		case *ast.Heading:
			page.Title = cmp.Or(page.Title, plain(node, source))
		case *ast.Paragraph:
			page.Summary = cmp.Or(page.Summary, plain(node, source))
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

	var html bytes.Buffer
	if err := markdown.Renderer().Render(&html, source, document); err != nil {
		return page, err
	}
	page.Title, page.HTML = cmp.Or(page.Title, page.Slug), scrollable.Replace(html.String())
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

func plain(node ast.Node, source []byte) string {
	var out strings.Builder
	for child := range descendants(node) {
		if words, ok := child.(*ast.Text); ok {
			out.Write(words.Value(source))
			if words.SoftLineBreak() {
				out.WriteByte(' ')
			}
		}
	}
	return out.String()
}

func descendants(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && !yield(node) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}

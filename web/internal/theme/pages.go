package theme

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/internal/markdown"
)

var pageName = regexp.MustCompile(`^[a-z0-9_-]+\.md$`)

// pageAddress returns where a file is served, if it is named as a page is.
func pageAddress(name string) (address string, ok bool) {
	folder, base := path.Split(name)
	return PagesPrefix + strings.TrimSuffix(base, ".md"), folder == pagesFolder+"/" && pageName.MatchString(base)
}

func (l *loader) readPages() {
	names, err := list(l.files, pagesFolder)
	if err != nil {
		l.mistake(pagesFolder, 0, "%v", err)
	}
	for _, name := range names {
		name = path.Join(pagesFolder, name)
		address, ok := pageAddress(name)
		if !ok {
			if lower := strings.ToLower(name); strings.HasSuffix(strings.TrimSuffix(lower, ".txt"), ".md") || path.Ext(lower) == ".markdown" {
				l.mistake(name, 0, "a page's name is its address: use lower-case letters, digits, - and _, and end it in .md")
			}
			continue
		}
		document, ok := l.readMarkdown(name)
		if !ok {
			continue
		} else if document.Title() == "" {
			l.mistake(name, 1, `begin with the page's title, as in "# Rules"`)
		}
		l.Pages[address] = Page{Title: document.Title(), HTML: document.HTML()}
		l.Links = append(l.Links, views.Link{Label: document.Title(), Path: address})
	}
}

// readHome takes the headline from the first heading and the lead from the paragraph after
// it, which stand on the picture. The rest goes below.
func (l *loader) readHome() {
	document, ok := l.readMarkdown(homeFile)
	if !ok {
		return
	}
	root := document.First(ast.KindDocument)
	if heading, ok := root.FirstChild().(*ast.Heading); ok {
		l.Headline = document.Text(heading)
		root.RemoveChild(root, heading)
	}
	if lead, ok := root.FirstChild().(*ast.Paragraph); ok {
		root.RemoveChild(root, lead)
		l.Lead = document.HTMLOf(lead)
	}
	l.Intro = document.HTML()
}

// readMarkdown parses a file, and turns its links to other files into addresses.
func (l *loader) readMarkdown(name string) (markdown.Document, bool) {
	source, ok := l.readText(name)
	if !ok {
		return markdown.Document{}, false
	}
	document := markdown.ParsePage(source)
	relink := func(destination *[]byte, resolve func(from, target string) (string, error)) {
		address, err := resolve(name, string(*destination))
		if err != nil {
			l.mistake(name, lineOf(source, string(*destination)), "%v", err)
		}
		*destination = []byte(address)
	}
	var comments []ast.Node
	checkHTML := func(node ast.Node, offset int) {
		if bytes.HasPrefix(bytes.TrimSpace(source[offset:]), []byte("<!--")) {
			comments = append(comments, node)
		} else {
			l.mistake(name, lineAt(source, offset), `HTML is not shown: write this in Markdown, or put \ before the <`)
		}
	}
	for node := range document.Nodes() {
		switch node := node.(type) {
		case *ast.Link:
			relink(&node.Destination, l.resolveLink)
		case *ast.Image:
			relink(&node.Destination, l.resolveAsset)
		case *ast.HTMLBlock:
			checkHTML(node, node.Lines().At(0).Start)
		case *ast.RawHTML:
			checkHTML(node, node.Segments.At(0).Start)
		}
	}
	for _, comment := range comments {
		comment.Parent().RemoveChild(comment.Parent(), comment)
	}
	return document, true
}

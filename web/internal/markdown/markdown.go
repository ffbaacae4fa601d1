// Package markdown turns Markdown into HTML that the portal's Content-Security-Policy
// allows: for the manual, a theme's pages and the news.
package markdown

import (
	"bytes"
	"html"
	"iter"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Cells are aligned by attribute, since the policy forbids inline styles.
var extensions = goldmark.WithExtensions(
	extension.Strikethrough, extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
)

var (
	pages = goldmark.New(extensions, goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	posts = goldmark.New(goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)), extensions, goldmark.WithExtensions(extension.Linkify), goldmark.WithRendererOptions(goldhtml.WithHardWraps()))
)

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
}

// What scrolls sideways must be within the keyboard's reach.
var scrollable = strings.NewReplacer(
	"<pre>", `<pre tabindex="0">`,
	"<table>", `<div class="table" tabindex="0"><table>`,
	"</table>", "</table></div>",
)

// A Document is parsed Markdown, whose nodes may be changed before it is rendered.
type Document struct {
	root    ast.Node
	source  []byte
	dialect goldmark.Markdown
}

// ParsePage reads a file. Its headings get ids, and HTML in it is left out.
func ParsePage(source []byte) Document { return parse(pages, source) }

// ParsePost reads what somebody typed into a form. Its line breaks stay, its web addresses
// become links, and HTML in it is text.
func ParsePost(source string) Document { return parse(posts, []byte(source)) }

func parse(dialect goldmark.Markdown, source []byte) Document {
	return Document{dialect.Parser().Parse(text.NewReader(source)), source, dialect}
}

// Nodes visits all of the document, in order.
func (d Document) Nodes() iter.Seq[ast.Node] { return descendants(d.root) }

// HTML renders the document. A link that would run a script has no address.
func (d Document) HTML() string { return d.HTMLOf(d.root) }

// HTMLOf renders one node.
func (d Document) HTMLOf(node ast.Node) string {
	var out bytes.Buffer
	_ = d.dialect.Renderer().Render(&out, d.source, node) // memory takes any write
	return scrollable.Replace(out.String())
}

// First returns the first node of a kind, or nil.
func (d Document) First(kind ast.NodeKind) ast.Node {
	for node := range d.Nodes() {
		if node.Kind() == kind {
			return node
		}
	}
	return nil
}

// Title returns the text of the first heading, or "".
func (d Document) Title() string { return d.Text(d.First(ast.KindHeading)) }

// Summary returns the text of the first paragraph or list item that has any, or "".
func (d Document) Summary() string {
	for node := range d.Nodes() {
		if kind := node.Kind(); kind == ast.KindParagraph || kind == ast.KindTextBlock {
			if summary := d.Text(node); summary != "" {
				return summary
			}
		}
	}
	return ""
}

// Text returns what a reader sees of a node, on one line. The node may be nil.
func (d Document) Text(node ast.Node) string {
	if node == nil {
		return ""
	}
	var out strings.Builder
	for child := range descendants(node) {
		switch child := child.(type) {
		case *ast.AutoLink:
			out.Write(child.Label(d.source))
		case *ast.Text:
			if child.Parent().Kind() == ast.KindImage {
				continue
			}
			if child.IsRaw() {
				out.Write(child.Value(d.source))
			} else {
				out.WriteString(html.UnescapeString(string(util.UnescapePunctuations(child.Value(d.source)))))
			}
			if child.SoftLineBreak() || child.HardLineBreak() {
				out.WriteByte(' ')
			}
		}
	}
	return strings.TrimSpace(out.String())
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

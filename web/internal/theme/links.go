package theme

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	linkSchemes = []string{"https", "http", "mailto", "steam", "itch"}

	styleComment = regexp.MustCompile(`(?s)/\*.*?\*/`)
	// The one group that matches is the address.
	styleAddress = regexp.MustCompile(`(?i)\burl\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))|@import\s*(?:"([^"]*)"|'([^']*)')`)
)

// resolveLink returns the address of what the file from links to: another site, a path of
// the portal, or a page or a file of the theme.
func (l *loader) resolveLink(from, target string) (string, error) {
	u, err := url.Parse(target)
	switch {
	case err != nil:
		return "", fmt.Errorf("%q is not an address", target)
	case u.Scheme != "" && !slices.Contains(linkSchemes, u.Scheme):
		return "", fmt.Errorf("%s must begin with one of %s:", target, strings.Join(linkSchemes, ":, "))
	case u.Scheme != "" || u.Host != "" || u.Path == "" || u.Path[0] == '/':
		return target, nil
	}
	name := path.Join(path.Dir(from), u.Path)
	if address, isPage := pageAddress(name); isPage {
		if _, err := fs.Stat(l.files, name); err == nil {
			u.Path = address
			return u.String(), nil
		}
	}
	address, err := l.resolveAsset(from, target)
	if err != nil {
		err = fmt.Errorf("%w. A link to another site begins with https://", err)
	}
	return address, err
}

// resolveAsset returns the address of a picture, a font or a style sheet that the file from uses.
func (l *loader) resolveAsset(from, target string) (string, error) {
	name, err := l.findAsset(from, target)
	if name == "" {
		return target, err
	}
	return l.Files.URL(name), nil
}

// findAsset returns the file that target names, or "" if it needs none.
func (l *loader) findAsset(from, target string) (name string, err error) {
	if strings.HasPrefix(target, "data:") || strings.HasPrefix(target, "#") {
		return "", nil
	}
	u, err := url.Parse(target)
	switch {
	case err != nil:
		return "", fmt.Errorf("%q is not an address", target)
	case u.Scheme != "" || u.Host != "":
		return "", fmt.Errorf("the portal loads nothing from other sites: copy %s into the theme", target)
	case strings.HasPrefix(u.Path, FilesPrefix):
		name = strings.TrimPrefix(u.Path, FilesPrefix)
	case strings.HasPrefix(u.Path, "/"):
		return "", fmt.Errorf("%s is not in the theme: leave out the first /", target)
	default:
		name = path.Join(path.Dir(from), u.Path)
	}
	if err := l.Files.Check(name); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the theme has no %s that browsers can use: check its folder, its capitals and its type", name)
	} else if err != nil {
		return "", err
	}
	return name, nil
}

// checkStyles checks that browsers will get all that a style sheet asks for. They would say
// nothing to its author, and show something else in its place.
func (l *loader) checkStyles(name string, seen map[string]bool) {
	if seen[name] {
		return
	}
	seen[name] = true
	source, ok := l.readText(name)
	if !ok {
		return
	}
	source = styleComment.ReplaceAllFunc(source, func(comment []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(comment, []byte("\n")))
	})
	for _, match := range styleAddress.FindAllSubmatchIndex(source, -1) {
		target := styleAddress.Expand(nil, []byte("$1$2$3$4$5"), source, match)
		if used, err := l.findAsset(name, string(target)); err != nil {
			l.mistake(name, lineAt(source, match[0]), "%v", err)
		} else if strings.EqualFold(path.Ext(used), ".css") {
			l.checkStyles(used, seen)
		}
	}
}

package portal

import (
	"errors"
	"io/fs"
	"net/http"

	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/theme"
)

// picturePolicy lets an SVG file have its own styles, and nothing more.
const picturePolicy = "default-src 'none'; style-src 'unsafe-inline'; sandbox"

// ThemeFiles serves the files of t, which may be nil.
func ThemeFiles(t *theme.Theme) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if t == nil {
			return frame.ErrNoPage
		}
		w.Header().Set("Content-Security-Policy", picturePolicy)
		return explainFile(t.Files.Serve(w, r))
	}
}

func explainFile(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return frame.ErrNoPage
	}
	return err
}

func (p *Portal) themePage(w http.ResponseWriter, r *http.Request) error {
	if p.theme == nil {
		return frame.ErrNoPage
	}
	page, ok := p.theme.Pages[r.URL.Path]
	if !ok {
		return frame.ErrNoPage
	}
	return frame.Render(w, r, pages.Article(page.Title, page.HTML))
}

// withoutTheme is middleware for the manual, which a studio's players are not to find.
func (p *Portal) withoutTheme(next http.Handler) http.Handler {
	if p.theme == nil {
		return next
	}
	return frame.Handler(func(http.ResponseWriter, *http.Request) error { return frame.ErrNoPage })
}

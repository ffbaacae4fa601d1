package portal

import (
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/docs"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/static"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (p *Portal) manualIndex(w http.ResponseWriter, r *http.Request) error {
	all, err := p.manual()
	if err != nil {
		return err
	}
	words := strings.Fields(strings.ToLower(frame.ReadPaging(r).Search))
	found := slices.DeleteFunc(slices.Clone(all), func(page pages.ManualPage) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(page.Text, word) })
	})
	return frame.Render(w, r, pages.ManualIndex(found))
}

func (p *Portal) manualPage(w http.ResponseWriter, r *http.Request) error {
	name := chi.URLParam(r, "*")
	if name == "" {
		return p.manualIndex(w, r)
	}
	if _, err := fs.Stat(docs.Files, name); err == nil && static.IsPicture(name) {
		w.Header().Set("Content-Security-Policy", picturePolicy)
		w.Header().Set("Cache-Control", "max-age=3600")
		http.ServeFileFS(w, r, docs.Files, name)
		return nil
	}
	all, err := p.manual()
	if err != nil {
		return err
	}
	at := slices.IndexFunc(all, func(page pages.ManualPage) bool { return page.Slug == strings.TrimSuffix(name, ".md") })
	if at < 0 {
		return refusal.NotFound("The manual has no such page.")
	}
	return frame.Render(w, r, pages.Manual(all, all[at]))
}

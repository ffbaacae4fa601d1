package admin

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/live"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (p *Panel) zoneMap(r *http.Request) (view.ZoneMap, error) {
	overview, err := p.overview(r)
	if err != nil {
		return view.ZoneMap{}, err
	}
	zone, node, ok := overview.Zone(frame.ID(r, "id"))
	if !ok {
		return view.ZoneMap{}, refusal.NotFound("That copy of the zone has closed or moved. Servers lists those that run now.")
	}
	sent, heard := p.monitor.Map(r.Context(), zone.CopyID)
	// A steady order lets the browser move the dots that it has, and not make new ones.
	dots := slices.SortedFunc(slices.Values(sent.Dots), func(a, b live.Dot) int { return cmp.Compare(a.CharacterID, b.CharacterID) })

	found, err := list(r, func(d live.Dot) int64 { return d.CharacterID }, func(q directory.Query) ([]live.Dot, error) {
		search := strings.ToLower(q.Search)
		return slices.DeleteFunc(slices.Clone(dots), func(d live.Dot) bool {
			return d.CharacterID <= q.After || !strings.Contains(strings.ToLower(d.Name), search)
		}), nil
	})
	return view.ZoneMap{Zone: zone, Node: node.Name, Heard: heard, Dots: dots, Found: found}, err
}

func (p *Panel) zonePage(r *http.Request, _ *views.Form) (templ.Component, error) {
	zoneMap, err := p.zoneMap(r)
	return view.Zone(zoneMap, p.content), err
}

func (p *Panel) zonePlayers(r *http.Request) (views.List[live.Dot], error) {
	zoneMap, err := p.zoneMap(r)
	if err == nil && !zoneMap.Heard {
		err = refusal.Unavailable("The zone's node is not answering.")
	}
	return zoneMap.Found, err
}

// terrain serves a zone's picture, whose address has the content's hash in it.
func (p *Panel) terrain(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Cache-Control", "private, max-age=86400")
	_, _ = w.Write(p.content.Zone(chi.URLParam(r, "zone")).Map()) // a failed write has no reader to tell
	return nil
}

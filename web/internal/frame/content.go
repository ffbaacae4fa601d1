package frame

import (
	"bytes"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
)

// ServeContent sends something that changes only when the content's hash does.
func ServeContent(w http.ResponseWriter, r *http.Request, content *gameinfo.Catalog, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `"`+content.Hash+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

// ZoneMaps serves the picture of the route's {zone}, for the storey in the query.
func ZoneMaps(content *gameinfo.Catalog) Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		id := chi.URLParam(r, "zone")
		zone := content.Zone(id)
		if zone.ID != id {
			return refusal.NotFound("There is no such zone.")
		}
		ServeContent(w, r, content, "image/png", zone.Map(views.ChooseMap(zone, *r.URL, zone.Spawn.Y).Storey))
		return nil
	}
}

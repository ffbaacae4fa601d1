package admin

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/internal/dashboard"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/text"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// zoneMap loads the zone copy whose world, zone, number and instance are in the path.
// A copy gets a new id each time it opens, and the page must outlast that.
func (p clusterPages) zoneMap(r *http.Request) (view.ZoneMap, error) {
	overview, err := p.overview(r)
	if err != nil {
		return view.ZoneMap{}, err
	}
	path := strings.TrimPrefix(r.URL.Path, view.LivePrefix)
	zone, node, running := overview.FindZone(func(z dashboard.Zone, n dashboard.Node) bool { return view.ZoneURL(n.World, z).Path == path })
	if running {
		return p.loadMap(r, zone, node)
	}
	if parts := strings.SplitN(strings.TrimPrefix(path, "/zones/"), "/", 4); len(parts) >= 3 {
		number, err := strconv.Atoi(parts[2])
		if err == nil && number > 0 && p.content.Zone(parts[1]).ID == parts[1] {
			return view.ZoneMap{Zone: dashboard.Zone{Zone: parts[1], Number: number, Instance: text.Clean(strings.Join(parts[3:], ""))}}, nil
		}
	}
	return view.ZoneMap{}, refusal.NotFound("There is no such zone. Servers lists those that run now.")
}

// A zonePlayer is a dot as the API gives it, in whole metres.
type zonePlayer struct {
	ID   int64  `json:"id,string"`
	Name string `json:"name"`
	X    int    `json:"x"`
	Y    int    `json:"y"`
	Z    int    `json:"z"`
}

func (p clusterPages) zonePlayers(r *http.Request) (none views.List[zonePlayer], err error) {
	overview, err := p.overview(r)
	if err != nil {
		return none, err
	}
	zone, node, ok := overview.FindZone(func(z dashboard.Zone, _ dashboard.Node) bool { return z.CopyID == frame.ID(r, "id") })
	if !ok {
		return none, refusal.NotFound("That copy of the zone has closed or moved. The overview lists those that run now.")
	}
	zoneMap, err := p.loadMap(r, zone, node)
	if err == nil && !zoneMap.Received {
		err = refusal.Unavailable("The zone's node is not answering.")
	}
	players := views.List[zonePlayer]{Items: make([]zonePlayer, len(zoneMap.Found.Items)), Next: zoneMap.Found.Next}
	for i, d := range zoneMap.Found.Items {
		players.Items[i] = zonePlayer{d.CharacterID, d.Name, int(math.Round(d.X)), int(math.Round(d.Y)), int(math.Round(d.Z))}
	}
	return players, err
}

func (p clusterPages) loadMap(r *http.Request, zone dashboard.Zone, node dashboard.Node) (view.ZoneMap, error) {
	sent, received := p.monitor.Map(r.Context(), zone.CopyID)
	// A steady order lets the browser move the dots that it has, and not make new ones.
	dots := slices.SortedFunc(slices.Values(sent.Dots), func(a, b gameinfo.Dot) int { return cmp.Compare(a.CharacterID, b.CharacterID) })

	found, err := list(r, func(d gameinfo.Dot) int64 { return d.CharacterID }, func(q lookup.Query) ([]gameinfo.Dot, error) {
		return slices.DeleteFunc(slices.Clone(dots), func(d gameinfo.Dot) bool {
			return d.CharacterID <= q.After || q.Search != "" && !text.NameContains(d.Name, q.Search)
		}), nil
	})
	return view.ZoneMap{Zone: zone, Node: node.Name, Received: received, Dots: dots, Found: found}, err
}

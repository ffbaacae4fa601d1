package portal

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (p *Portal) allWorlds(ctx context.Context) ([]pages.World, error) {
	stored, err := cluster.Worlds(ctx, p.site.Pool)
	if err != nil {
		return nil, err
	}
	settings, err := moderation.ReadSettings(ctx, p.site.Pool)
	worlds := make([]pages.World, len(stored))
	for i, world := range stored {
		world.Online = world.Online && !settings.Maintenance
		worlds[i] = pages.World{World: world, Maintenance: settings.Maintenance}
	}
	return worlds, err
}

func (p *Portal) worlds(r *http.Request) (views.List[pages.World], error) {
	paging := frame.ReadPaging(r)
	worlds, err := p.allWorlds(r.Context())
	worlds = worlds[slices.IndexFunc(worlds, func(w pages.World) bool { return w.Name == paging.Cursor })+1:]
	worlds = slices.DeleteFunc(worlds, func(w pages.World) bool {
		return !strings.Contains(strings.ToLower(w.Name), strings.ToLower(paging.Search))
	})
	return frame.Cut(worlds, paging, func(w pages.World) string { return w.Name }), err
}

// board loads the rankings of the world that the query names, or else the default.
func (p *Portal) board(r *http.Request) (board pages.Board, err error) {
	if board.Worlds, err = cluster.Worlds(r.Context(), p.site.Pool); err != nil {
		return board, err
	}
	if board.World = r.URL.Query().Get("world"); board.World == "" {
		board.World = pages.DefaultWorld(board.Worlds)
	}
	if !slices.ContainsFunc(board.Worlds, func(w cluster.World) bool { return w.Name == board.World }) {
		return board, refusal.NotFound("There is no such world.")
	}
	board.By, board.Stats = rules.Level, p.catalog.Rankable()
	if by := r.URL.Query().Get("by"); by != "" {
		if _, has := p.catalog.Stat(by); !has {
			return board, refusal.NotFound("There is no such ranking.")
		}
		board.By = by
	} else if len(board.Stats) > 0 && !p.catalog.HasLevels() {
		board.By = board.Stats[0].ID
	}
	paging := frame.ReadPaging(r)
	ranks, err := character.Rankings(r.Context(), p.site.Pool, board.World, board.By, paging.Search, paging.CursorID(), paging.Limit())
	board.List = frame.Cut(ranks, paging, func(rank character.Rank) int64 { return int64(rank.Rank) })
	return board, err
}

package portal

import (
	"net/http"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (p *Portal) homePage(w http.ResponseWriter, r *http.Request) error {
	if frame.Who(r).ID != 0 {
		frame.Redirect(w, r, "/characters")
		return nil
	}
	worlds, err := cluster.Worlds(r.Context(), p.site.Pool)
	if err != nil {
		return err
	}
	return frame.Render(w, r, pages.Home(p.catalog.Zones[0], worlds))
}

func (p *Portal) worlds(r *http.Request) (views.List[cluster.World], error) {
	paging := frame.ReadPaging(r)
	worlds, err := cluster.Worlds(r.Context(), p.site.Pool)
	worlds = worlds[slices.IndexFunc(worlds, func(w cluster.World) bool { return w.Name == paging.Cursor })+1:]
	worlds = slices.DeleteFunc(worlds, func(w cluster.World) bool {
		return !strings.Contains(strings.ToLower(w.Name), strings.ToLower(paging.Search))
	})
	return frame.Cut(worlds, paging, func(w cluster.World) string { return w.Name }), err
}

func (p *Portal) worldsPage(w http.ResponseWriter, r *http.Request) error {
	list, err := p.worlds(r)
	if err != nil {
		return err
	}
	return frame.Render(w, r, pages.Worlds(list))
}

func (p *Portal) apiWorlds(w http.ResponseWriter, r *http.Request) error {
	list, err := p.worlds(r)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, list)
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
	paging := frame.ReadPaging(r)
	ranks, err := character.Rankings(r.Context(), p.site.Pool, board.World, paging.Search, paging.CursorID(), paging.Limit())
	board.List = frame.Cut(ranks, paging, func(rank character.Rank) int64 { return int64(rank.Rank) })
	return board, err
}

func (p *Portal) rankingsPage(w http.ResponseWriter, r *http.Request) error {
	board, err := p.board(r)
	if err != nil {
		return err
	}
	return frame.Render(w, r, pages.Rankings(board))
}

func (p *Portal) apiRankings(w http.ResponseWriter, r *http.Request) error {
	board, err := p.board(r)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, board)
}

package portal

import (
	"net/http"

	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/news"
)

func (p *Portal) posts(r *http.Request) (views.List[views.Post], error) {
	paging := frame.ReadPaging(r)
	posts, err := p.news.ListPublished(r.Context(), paging.Search, paging.CursorID(), paging.Limit())
	return frame.Cut(posts, paging, news.Cursor), err
}

func (p *Portal) post(r *http.Request) (views.Post, error) {
	return p.news.GetPublished(r.Context(), frame.ID(r, "id"))
}

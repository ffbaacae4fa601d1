package admin

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/news"
)

type newsPages struct{ news news.Store }

func (p newsPages) route(rt router) {
	rt.page(rules.Viewer, "/news", p.listPage)
	rt.page(rules.Viewer, "/news/{id}", p.postPage)
	rt.api(rules.Viewer, "/news", frame.AsJSON(p.posts))
	rt.api(rules.Viewer, "/news/{id}", frame.AsJSON(p.post))
}

func (p newsPages) posts(r *http.Request) (views.List[views.Post], error) {
	return list(r, func(post views.Post) int64 { return post.ID }, func(q lookup.Query) ([]views.Post, error) {
		return p.news.List(r.Context(), q.Search, q.Before(), q.Limit)
	})
}

func (p newsPages) post(r *http.Request) (views.Post, error) {
	return p.news.Get(r.Context(), frame.ID(r, "id"))
}

func (p newsPages) listPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	posts, err := p.posts(r)
	return view.News(posts, sent.For("post")), err
}

func (p newsPages) postPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	post, err := p.post(r)
	return view.Post(post, sent.For("post")), err
}

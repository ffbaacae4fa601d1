package portal

import (
	"net/http"

	"github.com/waystone-mmo/waystone/internal/account"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// homePosts is how much of the news the home page shows.
const homePosts = 3

func (p *Portal) homePage(w http.ResponseWriter, r *http.Request) (err error) {
	if frame.Who(r).ID != 0 {
		frame.Redirect(w, r, "/characters")
		return nil
	}
	ctx := r.Context()
	home := pages.Welcome{StartZone: p.catalog.Zones[0].Name}
	if home.Policy, err = account.ReadPolicy(ctx, p.site.Pool); err != nil {
		return err
	}
	if home.Worlds, err = p.allWorlds(ctx); err != nil {
		return err
	}
	if home.News, err = p.news.ListPublished(ctx, "", 0, homePosts); err != nil {
		return err
	}
	return frame.Render(w, r, pages.Home(home))
}

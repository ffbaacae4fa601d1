package portal

import (
	"cmp"
	"context"
	_ "embed"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/docs"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/email"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/manual"
	"github.com/waystone-mmo/waystone/web/internal/news"
	"github.com/waystone-mmo/waystone/web/internal/plugins"
	"github.com/waystone-mmo/waystone/web/internal/relay"
	"github.com/waystone-mmo/waystone/web/internal/theme"
	"github.com/waystone-mmo/waystone/web/internal/webexport"
)

// OpenAPI describes the calls that only this port has.
//
//go:embed openapi.yaml
var OpenAPI []byte

// Config is what the portal needs beyond its site. Package web describes the fields.
type Config struct {
	Title, URL string
	Theme      *theme.Theme
	Export     *webexport.Export
	Catalog    *gameinfo.Catalog
	// SMTPURL is empty if no mail can be sent.
	SMTPURL, MailFrom string
	Metrics           prometheus.Registerer
	OwnNode           func() (name, addr string)
}

// Look returns the portal's name, navigation and style. A game with a title or a theme
// has players, who have no use for a link to the manual.
func (cfg Config) Look() views.Site {
	look := views.Site{
		Name: cfg.Title, Register: true, Styles: []string{"portal.css"}, PlaysInBrowser: cfg.Export != nil,
		Nav: []views.Link{
			{Label: "Characters", Path: "/characters", Role: rules.Player},
			{Label: "News", Path: "/news"},
			{Label: "Rankings", Path: "/rankings"},
			{Label: "Worlds", Path: "/worlds"},
			{Label: "Status", Path: "/status"},
		},
	}
	if cfg.Theme != nil {
		look.Themed, look.Theme = true, cfg.Theme.Theme
		look.Name = cmp.Or(cfg.Title, cfg.Theme.Title, hostOf(cfg.URL))
	} else if cfg.Title == "" {
		look.Name, look.Nav = "Waystone", append(look.Nav, views.Link{Label: "Docs", Path: "/docs"})
	}
	return look
}

// hostOf returns the one name of a studio's that is known without a title.
func hostOf(address string) string {
	if u, err := url.Parse(address); err == nil && u.Hostname() != "" {
		return u.Hostname()
	}
	return address // which the site refuses
}

// A Portal holds the handlers.
type Portal struct {
	site    *frame.Site
	catalog *gameinfo.Catalog
	plugins *plugins.Routes
	signer  *playtoken.Signer
	manual  func() ([]pages.ManualPage, error)
	news    news.Store
	relay   *relay.Relay
	// theme and webExport may be nil.
	theme     *theme.Theme
	webExport *webexport.Export
	// mailer is nil if no mail can be sent.
	mailer *mailer
	sweep  wakeup
}

// Mount adds the portal's routes to site. The caller must also [Portal.Run] it.
func Mount(ctx context.Context, site *frame.Site, routes *plugins.Routes, cfg Config) (p *Portal, err error) {
	p = &Portal{
		site: site, catalog: cfg.Catalog, plugins: routes, sweep: newWakeup(),
		theme: cfg.Theme, webExport: cfg.Export, news: news.Store{DB: site.Pool, PortalURL: site.URL},
		manual: sync.OnceValues(func() ([]pages.ManualPage, error) { return manual.Load(docs.Files) }),
	}
	if p.signer, err = playtoken.New(ctx, site.Pool); err != nil {
		return nil, err
	}
	p.relay = relay.New(site, relay.Config{Signer: p.signer, Metrics: cfg.Metrics, OwnNode: cfg.OwnNode})
	if cfg.SMTPURL != "" {
		p.mailer = &mailer{site: site, wake: newWakeup()}
		if p.mailer.sender, err = email.New(cfg.SMTPURL, cfg.MailFrom); err != nil {
			return nil, err
		}
	}
	p.mountPages()
	p.mountBrowserPlay()
	p.mountAPI()
	err = p.plugins.Mount(map[string]frame.Page{gameinfo.CharacterPath: p.characterPage}, "/rankings")
	if len(p.catalog.Rankable()) == 0 {
		site.Look.Nav = slices.DeleteFunc(site.Look.Nav, func(link views.Link) bool { return link.Path == "/rankings" })
	}
	return p, err
}

func (p *Portal) mountPages() {
	anyone := p.site.Pages
	frame.Get(anyone, "/", p.homePage)
	frame.Get(anyone, "/forgot", p.forgotPage)
	frame.Post(anyone, "/forgot", p.forgot)
	frame.Get(anyone, "/reset", p.resetPage)
	frame.Post(anyone, "/reset", p.reset)
	frame.Get(anyone, "/rankings", frame.AsPage(p.board, pages.Rankings).Show)
	frame.Get(anyone, "/worlds", frame.AsPage(p.worlds, pages.Worlds).Show)
	frame.Get(anyone, "/status", frame.AsPage(p.status, pages.Status).Show)
	frame.Get(anyone, "/news", frame.AsPage(p.posts, pages.News).Show)
	frame.Get(anyone, "/news/{id}", frame.AsPage(p.post, pages.Post).Show)
	frame.Get(anyone, theme.PagesPrefix+"{name}", p.themePage)
	frame.Get(anyone.With(p.withoutTheme), "/docs", p.manualIndex)
	frame.Get(anyone.With(p.withoutTheme), manual.Prefix+"*", p.manualPage)
	frame.Get(p.site.Root, theme.FilesPrefix+"*", ThemeFiles(p.theme))
	frame.Get(p.site.Root, "/maps/{zone}", frame.ZoneMaps(p.catalog))

	own := anyone.With(frame.LoggedIn)
	frame.Get(own, "/account/data", p.dataPage)
	frame.Post(own, "/account/data/export", p.export)
	frame.Post(own, "/account/data/delete", p.deleteAccount)

	player := anyone.With(frame.Require(rules.Player))
	frame.Get(player, "/characters", frame.Page(p.charactersPage).Show)
	frame.Post(player, "/characters", p.createCharacter)
	frame.Get(player, "/characters/{id}", frame.Page(p.characterPage).Show)
	frame.Post(player, "/characters/{id}/rename", p.renameCharacter)
	frame.Post(player, "/characters/{id}/delete", p.deleteCharacter)
	frame.Post(player, "/characters/{id}/restore", p.restoreCharacter)
	frame.Post(player, "/characters/{id}/unstick", p.unstick)
	frame.Post(player, "/characters/{id}/play", p.play)
}

func (p *Portal) mountAPI() {
	anyone := p.site.API
	frame.Post(anyone, "/password-resets", frame.CallNoContent(p.requestReset))
	frame.Post(anyone, "/password-resets/confirm", frame.CallNoContent(p.apiReset))
	frame.Get(anyone, "/rankings", frame.AsJSON(p.board))
	frame.Get(anyone, "/worlds", frame.AsJSON(p.worlds))
	frame.Get(anyone, "/status", frame.AsJSON(p.status))
	frame.Get(anyone, "/news", frame.AsJSON(p.posts))
	frame.Get(anyone, "/news/{id}", frame.AsJSON(p.post))
	frame.Get(anyone, "/socket", p.relay.Serve)
	frame.Get(anyone, "/choices", frame.AsJSON(p.apiChoices))
	frame.Get(anyone, "/content", p.apiContent)
	frame.Get(anyone, "/levels/{hash}", p.apiLevel)
	frame.Post(anyone, "/resume", frame.Call(http.StatusOK, p.apiResume))

	own := anyone.With(frame.LoggedIn)
	frame.Get(own, "/account/export", p.export)
	frame.Post(own, "/account/delete", frame.CallNoContent(p.erase))

	player := anyone.With(frame.Require(rules.Player))
	frame.Get(player, "/characters", frame.AsJSON(p.characters))
	frame.Post(player, "/characters", p.apiCreateCharacter)
	frame.Post(player, "/characters/default", frame.Call(http.StatusOK, p.apiDefaultCharacter))
	frame.Get(player, "/characters/{id}", frame.AsJSON(p.sheet))
	frame.Patch(player, "/characters/{id}", frame.Call(http.StatusOK, p.apiRenameCharacter))
	frame.Delete(player, "/characters/{id}", p.apiDeleteCharacter)
	frame.Post(player, "/characters/{id}/restore", frame.AsJSON(p.apiRestoreCharacter))
	frame.Post(player, "/characters/{id}/unstick", frame.AsJSON(p.apiUnstick))
	frame.Post(player, "/characters/{id}/play", frame.Call(http.StatusOK, p.pass))
}

package portal

import (
	"context"
	_ "embed"
	"errors"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/docs"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/catalog"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/mail"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/manual"
)

const sweepInterval = 10 * time.Minute

// OpenAPI describes the calls that only this port has.
//
//go:embed openapi.yaml
var OpenAPI []byte

// Look returns the name, navigation and style of the portal of the game called
// title. A game with a title has players, who have no use for a link to the manual.
func Look(title string) views.Site {
	nav := []views.Link{
		{Label: "Characters", Path: "/characters", Role: account.Player},
		{Label: "Rankings", Path: "/rankings"},
		{Label: "Worlds", Path: "/worlds"},
		{Label: "Status", Path: "/status"},
	}
	if title == "" {
		title, nav = "Waystone", append(nav, views.Link{Label: "Docs", Path: "/docs"})
	}
	return views.Site{Name: title, Nav: nav, Register: true, Styles: []string{"portal.css"}}
}

// Config is what the portal needs beyond its site.
type Config struct {
	Catalog *catalog.Catalog
	// SMTPURL is empty if no mail can be sent.
	SMTPURL, MailFrom string
}

// A Portal holds the handlers.
type Portal struct {
	site    *frame.Site
	catalog *catalog.Catalog
	signer  *playtoken.Signer
	manual  func() ([]pages.ManualPage, error)
	// mail is nil if none can be sent.
	mail *mail.Sender
	// forgotten holds the usernames and addresses that await a reset link.
	forgotten chan string
}

// Mount adds the portal's routes to site. The caller must also [Portal.Run] it.
func Mount(ctx context.Context, site *frame.Site, cfg Config) (p *Portal, err error) {
	p = &Portal{
		site: site, catalog: cfg.Catalog, forgotten: make(chan string, mailQueue),
		manual: sync.OnceValues(func() ([]pages.ManualPage, error) { return manual.Load(docs.Files) }),
	}
	if p.signer, err = playtoken.New(ctx, site.Pool); err != nil {
		return nil, err
	}
	if cfg.SMTPURL != "" {
		if p.mail, err = mail.New(cfg.SMTPURL, cfg.MailFrom); err != nil {
			return nil, err
		}
	}
	p.mountPages()
	p.mountAPI()
	return p, nil
}

func (p *Portal) mountPages() {
	anyone := p.site.Pages
	frame.Get(anyone, "/", p.homePage)
	frame.Get(anyone, "/register", p.registerPage)
	frame.Post(anyone, "/register", p.register)
	frame.Get(anyone, "/forgot", p.forgotPage)
	frame.Post(anyone, "/forgot", p.forgot)
	frame.Get(anyone, "/reset", p.resetPage)
	frame.Post(anyone, "/reset", p.reset)
	frame.Get(anyone, "/rankings", p.rankingsPage)
	frame.Get(anyone, "/worlds", p.worldsPage)
	frame.Get(anyone, "/status", p.statusPage)
	frame.Get(anyone, "/docs", p.manualIndex)
	frame.Get(anyone, manual.Prefix+"*", p.manualPage)
	frame.Get(p.site.Root, "/maps/{zone}", p.zoneMap)

	own := anyone.With(frame.LoggedIn)
	frame.Get(own, "/account/data", p.dataPage)
	frame.Post(own, "/account/data/export", p.export)
	frame.Post(own, "/account/data/delete", p.deleteAccount)

	player := anyone.With(frame.Require(account.Player))
	frame.Get(player, "/characters", p.charactersPage)
	frame.Post(player, "/characters", p.createCharacter)
	frame.Get(player, "/characters/{id}", p.characterPage)
	frame.Post(player, "/characters/{id}/rename", p.renameCharacter)
	frame.Post(player, "/characters/{id}/delete", p.deleteCharacter)
	frame.Post(player, "/characters/{id}/restore", p.restoreCharacter)
	frame.Post(player, "/characters/{id}/unstick", p.unstick)
	frame.Post(player, "/characters/{id}/play", p.play)
}

func (p *Portal) mountAPI() {
	anyone := p.site.API
	frame.Post(anyone, "/accounts", p.apiRegister)
	frame.Post(anyone, "/password-resets", p.apiForgot)
	frame.Post(anyone, "/password-resets/confirm", p.apiReset)
	frame.Get(anyone, "/rankings", p.apiRankings)
	frame.Get(anyone, "/worlds", p.apiWorlds)
	frame.Get(anyone, "/status", p.apiStatus)
	frame.Get(anyone, "/content", p.apiContent)
	frame.Post(anyone, "/resume", p.apiResume)

	own := anyone.With(frame.LoggedIn)
	frame.Get(own, "/account/export", p.export)
	frame.Post(own, "/account/delete", p.apiDeleteAccount)

	player := anyone.With(frame.Require(account.Player))
	frame.Get(player, "/characters", p.apiCharacters)
	frame.Post(player, "/characters", p.apiCreateCharacter)
	frame.Get(player, "/characters/{id}", p.apiCharacter)
	frame.Patch(player, "/characters/{id}", p.apiRenameCharacter)
	frame.Delete(player, "/characters/{id}", p.apiDeleteCharacter)
	frame.Post(player, "/characters/{id}/restore", p.apiRestoreCharacter)
	frame.Post(player, "/characters/{id}/unstick", p.apiUnstick)
	frame.Post(player, "/characters/{id}/play", p.apiPlay)
}

// Run sends mail and deletes what has expired, until ctx ends.
func (p *Portal) Run(ctx context.Context) {
	sweep := time.NewTimer(0)
	defer sweep.Stop()
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case login := <-p.forgotten:
			err = p.mailResetLinks(ctx, login)
		case <-sweep.C:
			err = errors.Join(account.Sweep(ctx, p.site.Pool), character.Purge(ctx, p.site.Pool))
			sweep.Reset(sweepInterval)
		}
		if err != nil && ctx.Err() == nil {
			p.site.Log.Error("background job of the portal failed", "error", err)
		}
	}
}

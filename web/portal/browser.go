package portal

import (
	"net/http"
	"strconv"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/webexport"
)

// Play in the browser. Neither the game's page nor its address holds a secret. Once the game
// has loaded, the addon posts to gameLoginPath, where the browser's cookie gets it a token.

const gameLoginPath = webexport.Prefix + "session"

var errNoExport = refusal.NotFound("This game cannot be played in a browser.")

func (p *Portal) mountBrowserPlay() {
	files, browser := p.site.Root.With(p.withExport), p.site.Pages.With(p.withExport)
	frame.Get(files, "/play", func(w http.ResponseWriter, r *http.Request) error {
		to := *r.URL
		to.Path = webexport.Prefix // the page finds its files beside it
		frame.Redirect(w, r, to.RequestURI())
		return nil
	})
	frame.Get(files, webexport.Prefix+"*", p.gameFile)
	frame.Get(browser.With(playerIfKnown), webexport.Prefix, p.gamePage)
	frame.Post(browser.With(frame.ForScript, playerIfKnown), gameLoginPath, frame.AsJSON(p.gameLogin))
}

func (p *Portal) withExport(next http.Handler) http.Handler {
	if p.webExport != nil {
		return next
	}
	return frame.Handler(func(http.ResponseWriter, *http.Request) error { return errNoExport })
}

// playerIfKnown lets a visitor through to the game's own login screen, unless they ask for
// a character. A banned player learns of it before the download.
func playerIfKnown(next http.Handler) http.Handler {
	player := frame.Require(rules.Player)(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if frame.Who(r).ID == 0 && !r.URL.Query().Has(pages.CharacterParam) {
			next.ServeHTTP(w, r)
		} else {
			player.ServeHTTP(w, r)
		}
	})
}

// chosenCharacter returns the one that the address names, or the zero one if it names none.
func (p *Portal) chosenCharacter(r *http.Request) (character.Character, error) {
	query := r.URL.Query()
	if !query.Has(pages.CharacterParam) {
		return character.Character{}, nil
	}
	id, _ := strconv.ParseInt(query.Get(pages.CharacterParam), 10, 64) // 0 names nothing
	c, err := character.Get(r.Context(), p.site.Pool, frame.Who(r).ID, id)
	if err == nil && c.RestoreBy != nil {
		err = character.ErrNotFound
	}
	return c, err
}

func (p *Portal) gamePage(w http.ResponseWriter, r *http.Request) error {
	c, err := p.chosenCharacter(r)
	if err != nil {
		return err
	}
	return p.webExport.ServePage(w, gameLoginPath+pages.CharacterQuery(c))
}

func (p *Portal) gameFile(w http.ResponseWriter, r *http.Request) error {
	if p.webExport.IsPage(r) {
		return p.webExport.ServePage(w, gameLoginPath)
	}
	return explainFile(p.webExport.ServeFile(w, r))
}

// A gameLogin is empty for a visitor. With no character, the player chooses one in the game.
type gameLogin struct {
	Token       string `json:"token,omitempty"`
	CharacterID int64  `json:"character_id,string,omitempty"`
}

func (p *Portal) gameLogin(r *http.Request) (login gameLogin, err error) {
	who := frame.Who(r)
	if who.ID == 0 {
		return login, nil
	}
	c, err := p.chosenCharacter(r)
	if err == nil && c.ID == 0 && who.Guest { // who came to play with nothing to type
		c, err = character.Ensure(r.Context(), p.site.Pool, p.catalog, who.ID, "")
	}
	if err != nil {
		return login, err
	}
	login.CharacterID = c.ID
	login.Token, err = p.site.ShareSession(r)
	return login, err
}

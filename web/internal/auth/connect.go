package auth

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// A game opens /connect to log in through a browser. The code that it needs goes to the
// browser's own computer or onto its screen, and never to whoever made the link.

var (
	validChallenge = regexp.MustCompile(`^[\w-]{43}$`)
	errBadConnect  = &refusal.Error{Kind: refusal.KindMalformed, Message: "This link is not complete. Start again in the game."}
)

func (h handlers) readGame(r *http.Request) (pages.Game, error) {
	game := pages.Game{Challenge: r.FormValue("challenge"), Link: r.FormValue("link")}
	if port := r.FormValue("port"); port != "" {
		number, err := strconv.ParseUint(port, 10, 16)
		if game.Port = int(number); err != nil || number < 1024 {
			return game, errBadConnect
		}
	}
	if !validChallenge.MatchString(game.Challenge) {
		return game, errBadConnect
	} else if game.Link != "" && h.provider(game.Link).Redirect == nil {
		return game, errNoProvider
	}
	return game, nil
}

func (h handlers) connectPage(w http.ResponseWriter, r *http.Request) error {
	game, err := h.readGame(r)
	if err != nil {
		return err
	}
	back := "?next=" + url.QueryEscape(game.URL())
	switch first := h.provider(r.FormValue("provider")); {
	case game.Link != "":
		return frame.Render(w, r, pages.Connect(game, h.provider(game.Link).Name))
	case first.Redirect != nil:
		frame.Redirect(w, r, "/login/"+first.ID+back)
	case frame.Who(r).ID == 0:
		frame.Redirect(w, r, "/login"+back)
	default:
		return frame.Render(w, r, pages.Connect(game, ""))
	}
	return nil
}

func (h handlers) connect(w http.ResponseWriter, r *http.Request) error {
	game, err := h.readGame(r)
	if err != nil {
		return err
	}
	if game.Link != "" {
		to, err := h.send(r, game.Link, visit{Purpose: toHand, Game: game, Next: game.URL()})
		if err != nil {
			return err
		}
		return leave(w, r, to)
	}
	who := frame.Who(r)
	if who.ID == 0 || r.FormValue("other") != "" {
		if err := h.LogOut(r); err != nil {
			return err
		}
		frame.Redirect(w, r, "/login?next="+url.QueryEscape(game.URL()))
		return nil
	}
	if err := visits.Take(r.Context(), h.Pool, frame.Address(r)); err != nil {
		return err
	}
	code, err := account.HandSession(r.Context(), h.Pool, who, game.Challenge)
	if err != nil {
		return err
	}
	return handOver(w, r, game, code)
}

func handOver(w http.ResponseWriter, r *http.Request, game pages.Game, code string) error {
	if game.Port == 0 {
		return frame.Render(w, r, pages.TypeCode(code))
	}
	// The challenge lets the game tell its own login from any other request to its port.
	return leave(w, r, fmt.Sprintf("http://127.0.0.1:%d/?code=%s&challenge=%s", game.Port, code, game.Challenge))
}

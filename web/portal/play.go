package portal

import (
	"bytes"
	"errors"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/refusal"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// passRefusals puts the cluster's errors into words. The codes are the reasons that
// the game port gives for the same faults.
var passRefusals = map[error]error{
	cluster.ErrNoCharacter: character.ErrNotFound,
	cluster.ErrNoServer: &refusal.Error{
		Kind: refusal.KindUnavailable, Code: "unavailable", Message: "This character's world is not running. Try again in a moment.",
	},
	cluster.ErrTokenSpent: badTicket("used_token", "The ticket has been used."),
	cluster.ErrLoggedOut:  badTicket("invalid_token", "The account has been logged out everywhere."),
	playtoken.ErrExpired:  badTicket("expired_token", "The ticket has expired."),
	playtoken.ErrInvalid:  badTicket("invalid_token", "The ticket is not valid."),
}

func badTicket(code, message string) error {
	return &refusal.Error{Kind: refusal.KindUnauthenticated, Code: code, Field: "ticket", Message: message + " Log in again."}
}

func explainPass(pass cluster.Pass, err error) (cluster.Pass, error) {
	for cause, why := range passRefusals {
		if errors.Is(err, cause) {
			return pass, why
		}
	}
	return pass, err
}

func (p *Portal) pass(r *http.Request) (cluster.Pass, error) {
	ctx, who := r.Context(), frame.Who(r)
	pass, err := explainPass(cluster.Play(ctx, p.site.Pool, p.signer, who.ID, frame.ID(r, "id"), playtoken.Lifetime))
	if err != nil {
		return pass, err
	}
	// The token has the account's epoch as it is now, which must still be the session's.
	_, err = account.BySession(ctx, p.site.Pool, who.SessionID, frame.Origin(r))
	return pass, err
}

func (p *Portal) play(w http.ResponseWriter, r *http.Request) error {
	sheet, err := p.sheet(r)
	if err != nil {
		return err
	}
	form := frame.ReadForm(r, "play")
	pass, err := p.pass(r)
	if err != nil {
		return frame.Refuse(w, r, form, err, pages.Character(sheet, form, nil))
	}
	return frame.Render(w, r, pages.Character(sheet, form, &pass))
}

func (p *Portal) apiPlay(w http.ResponseWriter, r *http.Request) error {
	pass, err := p.pass(r)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, pass)
}

// apiResume needs no login: the ticket is the proof, and the node checks for bans.
func (p *Portal) apiResume(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Ticket string `json:"ticket"`
	}
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	pass, err := explainPass(cluster.Resume(r.Context(), p.site.Pool, p.signer, body.Ticket))
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, pass)
}

func (p *Portal) apiContent(w http.ResponseWriter, r *http.Request) error {
	p.serveContent(w, r, "application/json", p.catalog.Client)
	return nil
}

func (p *Portal) zoneMap(w http.ResponseWriter, r *http.Request) error {
	id := chi.URLParam(r, "zone")
	zone := p.catalog.Zone(id)
	if zone.ID != id {
		return refusal.NotFound("There is no such zone.")
	}
	p.serveContent(w, r, "image/png", zone.Map())
	return nil
}

// serveContent sends something that changes only when the content's hash does.
func (p *Portal) serveContent(w http.ResponseWriter, r *http.Request, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `"`+p.catalog.Hash+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

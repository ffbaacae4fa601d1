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
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// passRefusals puts the cluster's errors into words. The codes are the reasons that
// the game port gives for the same faults.
var passRefusals = map[error]error{
	cluster.ErrNoCharacter: character.ErrNotFound,
	cluster.ErrNoServer: &refusal.Error{
		Kind: refusal.KindUnavailable, Code: "unavailable", Message: "This character's world is not running. Try again in a moment.",
	},
	cluster.ErrReplaced: &refusal.Error{
		Kind: refusal.KindConflict, Code: "replaced", Message: "This character has joined from somewhere else.",
	},
	cluster.ErrTokenSpent: badTicket("used_token", "The ticket has been used."),
	cluster.ErrLoggedOut:  badTicket("invalid_token", "The login that this ticket came from has ended."),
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

type playRequest struct {
	PreviousToken string `json:"previous_token"`
}

// pass issues a play token: a new one, or a renewal of the previous one if that is given.
func (p *Portal) pass(r *http.Request, in playRequest) (pass cluster.Pass, err error) {
	ctx, who := r.Context(), frame.Who(r)
	pass, err = cluster.Play(ctx, p.site.Pool, p.signer, cluster.PlayRequest{
		AccountID: who.ID, CharacterID: frame.ID(r, "id"), SessionID: who.SessionID,
		Previous: in.PreviousToken, Content: p.catalog.Hash, Lifetime: playtoken.Lifetime,
	})
	if err != nil {
		return explainPass(pass, err)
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
	pass, err := p.pass(r, playRequest{})
	if err != nil {
		return frame.Refuse(w, r, form, err, p.showCharacter(r, sheet, form, nil))
	}
	return frame.Render(w, r, p.showCharacter(r, sheet, form, &pass))
}

type resumeRequest struct {
	Ticket string `json:"ticket"`
}

// apiResume needs no login: the ticket is the proof, and the node checks for bans.
func (p *Portal) apiResume(r *http.Request, in resumeRequest) (cluster.Pass, error) {
	return explainPass(cluster.Resume(r.Context(), p.site.Pool, p.signer, in.Ticket))
}

func (p *Portal) apiContent(w http.ResponseWriter, r *http.Request) error {
	frame.ServeContent(w, r, p.catalog, "application/json", p.catalog.Client)
	return nil
}

func (p *Portal) apiLevel(w http.ResponseWriter, r *http.Request) error {
	file, ok := p.catalog.Levels[chi.URLParam(r, "hash")]
	if !ok {
		return refusal.NotFound("There is no such level.")
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file))
	return nil
}

package admin

import (
	"context"
	"net/http"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

const setupPath = "/setup"

// SetupLink returns a new link that creates the first admin, or "" if there is
// an admin already.
func (p *Panel) SetupLink(ctx context.Context) (string, error) {
	token, err := moderation.NewSetupToken(ctx, p.site.Pool)
	if token == "" {
		return "", err
	}
	return p.site.URL + setupPath + "?token=" + token, nil
}

func (p *Panel) setupPage(w http.ResponseWriter, r *http.Request) error {
	token := r.URL.Query().Get("token")
	if err := moderation.CheckSetupToken(r.Context(), p.site.Pool, token); err != nil {
		return err
	}
	return frame.Render(w, r, view.Setup(views.NewForm("setup").Default("token", token)))
}

func (p *Panel) createFirstAdmin(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "setup")
	admin, err := moderation.CreateFirstAdmin(r.Context(), p.site.Pool, form.Get("token"),
		account.New{Username: form.Get("username"), Password: form.Get("password")}, frame.Address(r))
	if err != nil {
		return frame.Refuse(w, r, form, err, view.Setup(form))
	}
	if err := p.site.LogIn(r, admin); err != nil {
		return err
	}
	return frame.Done(w, r, "/", "Welcome, "+admin.Username+". You are this game's first admin.")
}

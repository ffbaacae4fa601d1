package portal

import (
	"net/http"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/refusal"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// exportTimeout is how long a download of an account's data may take.
const exportTimeout = 5 * time.Minute

var exports = refusal.RateLimit{Name: "export", Count: 10, Window: time.Hour, Message: "You have downloaded your data many times."}

func (p *Portal) dataPage(w http.ResponseWriter, r *http.Request) error {
	return frame.Render(w, r, pages.Data(nil))
}

func (p *Portal) export(w http.ResponseWriter, r *http.Request) error {
	who := frame.Who(r)
	if err := exports.Take(r.Context(), p.site.Pool, who.ID); err != nil {
		return err
	}
	frame.Untimed(r)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(exportTimeout)) // else the server's own applies
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Disposition", `attachment; filename="account.json"`)
	if err := account.Export(r.Context(), p.site.Pool, p.catalog.Hooks, who.Account, w); err != nil {
		p.site.Log.Warn("export broken off", "error", err)
		panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
	}
	return nil
}

type confirmation struct {
	CurrentPassword string `json:"current_password"`
}

// erase deletes the asker's account, and takes its characters out of the game.
func (p *Portal) erase(r *http.Request, in confirmation) error {
	ctx, who := r.Context(), frame.Who(r)
	if err := account.Confirm(ctx, p.site.Pool, who, in.CurrentPassword); err != nil {
		return err
	}
	defer p.sweep.signal() // for the rest of a long chat history
	return postgres.Transact(ctx, p.site.Pool, func(tx pgx.Tx) error {
		// Deleting would erase a ban or a mute and the chat that led to it, and free the name.
		if standing, err := moderation.StandingOf(ctx, tx, who.ID, netip.Addr{}); err != nil {
			return err
		} else if standing.Ban != nil || standing.Mute != nil {
			return refusal.Conflict("", "An account cannot be deleted while it is banned or muted. Ask the staff.")
		}
		if err := account.Delete(ctx, tx, p.catalog.Hooks, who.ID); err != nil {
			return err
		}
		commandID, err := command.Queue(ctx, tx, command.Recheck{AccountID: who.ID})
		if err != nil {
			return err
		}
		return moderation.Audit(ctx, tx, moderation.Entry{
			Actor: who.Username, Action: "account.delete", Target: who.Username, AccountID: who.ID, CommandID: commandID,
		})
	})
}

func (p *Portal) deleteAccount(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "delete")
	if err := p.erase(r, confirmation{form.Get("current_password")}); err != nil {
		return frame.Refuse(w, r, form, err, pages.Data(form))
	}
	if err := p.site.LogOut(r); err != nil {
		return err
	}
	return frame.Done(w, r, "/", "Your account is deleted.")
}

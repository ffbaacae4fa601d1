package admin

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// consolePage takes the console's history from the audit log.
func (p *Panel) consolePage(r *http.Request, sent *views.Form) (templ.Component, error) {
	runs, err := list(r, entryID, func(q directory.Query) ([]moderation.Entry, error) {
		return moderation.AuditLog(r.Context(), p.site.Pool, moderation.AuditFilter{
			LogFilter: moderation.LogFilter{Query: q}, Action: "console",
		})
	})
	return view.Console(runs, sent), err
}

func (p *Panel) runConsole(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "console")
	receipt, err := p.staff(r).Console(r.Context(), form.Get("line"))
	if err != nil {
		return refuse(w, r, form, err, p.consolePage)
	}
	p.await(r.Context(), receipt.CommandID)
	frame.Redirect(w, r, r.URL.Path)
	return nil
}

func consoleCall(r *http.Request, staff moderation.Staff, body struct{ Line string }) (moderation.Receipt, error) {
	return staff.Console(r.Context(), body.Line)
}

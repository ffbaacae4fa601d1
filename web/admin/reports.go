package admin

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"net/http"
	"slices"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// shownHistory is how many sanctions, reports and notes of each account a report's page lists.
const shownHistory = 5

// reportPages are the queue of reports, and each report with its replay. A report may quote a
// whisper, so viewers see none of them.
type reportPages struct{ pool *pgxpool.Pool }

func (p reportPages) route(rt router) {
	rt.livePageFor(byRecusal, rules.Moderator, "/reports", p.queuePage)
	rt.livePageFor(byRecusal, rules.Moderator, "/accounts/{id}/reports", p.queuePage)
	rt.page(rules.Moderator, "/reports/{id}", p.reportPage)
	rt.api(rules.Moderator, "/reports", frame.AsJSON(p.queue))
	rt.api(rules.Moderator, "/reports/{id}", frame.AsJSON(p.report))
	rt.api(rules.Moderator, "/reports/{id}/replay", frame.AsJSON(p.replay))
	// A crowd's replay has megabytes, and a moderator may be on a phone.
	frame.Get(rt.site.Pages.With(frame.Require(rules.Moderator), middleware.Compress(gzip.BestSpeed)), "/reports/{id}/replay", frame.AsJSON(p.replay))
	rt.get(rules.Moderator, "/map-pictures/{id}", p.mapPicture)
	rt.api(rules.Moderator, "/map-pictures/{id}", p.mapPicture)
}

// recused returns the account whose reports are kept from whoever sent r, or 0.
func recused(r *http.Request) int64 { return moderation.Recused(frame.Who(r).ID, roleOf(r)) }

// queue lists the open reports, or on an account's tab all of its own, unless a status is given.
func (p reportPages) queue(r *http.Request) (queue view.Queue, err error) {
	status := r.URL.Query().Get("status")
	if frame.ID(r, "id") != 0 {
		status = cmp.Or(status, "all")
	}
	if status = cmp.Or(status, "open"); !slices.Contains([]string{"open", "closed", "all"}, status) {
		return queue, refusal.Invalid("status", `Give status as "open", "closed" or "all".`)
	}
	queue.List, err = list(r, func(r moderation.Report) int64 { return r.ID }, func(q lookup.Query) ([]moderation.Report, error) {
		f, err := readFilters(r)
		if err != nil {
			return nil, err
		}
		return moderation.Reports(r.Context(), p.pool, moderation.ReportFilter{
			Query: q, AccountID: f.AccountID, NotAbout: recused(r), Open: status != "closed", Closed: status != "open",
		})
	})
	if err != nil {
		return queue, err
	}
	open, err := moderation.CountOpenReports(r.Context(), p.pool)
	queue.Open = open.NotAbout(recused(r))
	return queue, err
}

func (p reportPages) queuePage(r *http.Request, _ *views.Form) (templ.Component, error) {
	a, err := owner(r, p.pool)
	if err != nil {
		return nil, err
	}
	queue, err := p.queue(r)
	return view.Reports(a, queue), err
}

func (p reportPages) report(r *http.Request) (moderation.Report, error) {
	return moderation.ReportByID(r.Context(), p.pool, frame.ID(r, "id"), recused(r))
}

func (p reportPages) reportPage(r *http.Request, sent *views.Form) (_ templ.Component, err error) {
	var file view.CaseFile
	if file.Report, err = p.report(r); err != nil {
		return nil, err
	}
	if file.Related, err = moderation.RelatedReports(r.Context(), p.pool, file.ID); err != nil {
		return nil, err
	}
	if file.Reported, err = p.history(r, file.AccountID, file.ID); err != nil {
		return nil, err
	}
	file.Complainant, err = p.history(r, file.ReporterAccountID, file.ID)
	return view.Report(file, sent), err
}

// history returns an account's past apart from one report, or nil for the account 0.
func (p reportPages) history(r *http.Request, accountID, reportID int64) (_ *view.AccountHistory, err error) {
	if accountID == 0 {
		return nil, nil //nolint:nilnil // No account is an answer.
	}
	var h view.AccountHistory
	ctx, reader := r.Context(), roleOf(r)
	query := lookup.Query{Reader: reader, Limit: shownHistory}
	if h.Account, err = lookup.AccountByID(ctx, p.pool, accountID, reader); err != nil {
		return nil, err
	}
	if h.Sanctions, err = moderation.Sanctions(ctx, p.pool, moderation.SanctionFilter{Query: query, AccountID: accountID}); err != nil {
		return nil, err
	}
	if h.Notes, err = moderation.Notes(ctx, p.pool, accountID, query); err != nil {
		return nil, err
	}
	query.Limit++
	h.Reports, err = moderation.Reports(ctx, p.pool, moderation.ReportFilter{Query: query, AccountID: accountID, NotAbout: recused(r), Open: true, Closed: true})
	h.Reports = slices.DeleteFunc(h.Reports, func(other moderation.Report) bool { return other.ID == reportID })
	h.Reports = h.Reports[:min(len(h.Reports), shownHistory)]
	return &h, err
}

// replay shows nothing unless the audit entry has been written.
func (p reportPages) replay(r *http.Request) (moderation.Replay, error) {
	replay, err := moderation.ReadReplay(r.Context(), p.pool, frame.ID(r, "id"), recused(r))
	if err != nil {
		return replay, err
	}
	return replay, moderation.Audit(r.Context(), p.pool, moderation.Entry{
		Actor: frame.Who(r).Username, Address: frame.Address(r), Action: moderation.ViewReplay,
		Target: replay.Report.Account, AccountID: replay.Report.AccountID, Detail: fmt.Sprint("report ", replay.Report.ID),
	})
}

func (p reportPages) mapPicture(w http.ResponseWriter, r *http.Request) error {
	png, err := moderation.MapPicture(r.Context(), p.pool, frame.ID(r, "id"))
	if err == nil {
		w.Header().Set("Content-Type", "image/png")
		_, _ = w.Write(png) // the client has gone, and nobody is left to tell
	}
	return err
}

package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/text"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

const (
	// checkTimeout bounds a check, which reads the whole ledger.
	checkTimeout = 10 * time.Minute
	// shownDifferences is how many of a check's findings are listed.
	shownDifferences = 100
)

func (p *Panel) ledger(r *http.Request) (views.List[ledger.Entry], error) {
	return list(r, func(e ledger.Entry) int64 { return e.ID }, func(q directory.Query) ([]ledger.Entry, error) {
		query := fields{values: r.URL.Query()}
		filter := ledger.Filter{
			CharacterID: orZero(query.int64("character_id")), TransferID: orZero(query.int64("transfer")),
			Item: text.Clean(query.values.Get("item")), Before: q.After, PageSize: q.Limit,
		}
		if query.err != nil {
			return nil, query.err
		}
		if q.Search != "" {
			c, err := directory.CharacterByName(r.Context(), p.site.Pool, q.Search)
			if errors.Is(err, directory.ErrNoCharacter) {
				return nil, nil
			} else if err != nil {
				return nil, err
			}
			filter.CharacterID = c.ID
		}
		return ledger.History(r.Context(), p.site.Pool, filter)
	})
}

func (p *Panel) ledgerPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	entries, err := p.ledger(r)
	return view.Ledger(entries, p.content, nil), err
}

// A ledgerEntry is a [ledger.Entry] as the API shows it.
type ledgerEntry struct {
	ID            int64     `json:"id,string"`
	TransferID    int64     `json:"transfer,string"`
	At            time.Time `json:"at"`
	Reason        string    `json:"reason"`
	Item          string    `json:"item"`
	Change        int64     `json:"change"`
	Balance       int64     `json:"balance"`
	CharacterID   int64     `json:"character_id,string"`
	CharacterName string    `json:"character"`
	OtherID       int64     `json:"other_id,string,omitempty"`
	OtherName     string    `json:"other,omitempty"`
}

func (p *Panel) ledgerEntries(r *http.Request) (views.List[ledgerEntry], error) {
	entries, err := p.ledger(r)
	shown := views.List[ledgerEntry]{Items: make([]ledgerEntry, len(entries.Items)), Next: entries.Next}
	for i, entry := range entries.Items {
		shown.Items[i] = ledgerEntry(entry)
	}
	return shown, err
}

func (p *Panel) checkLedger(w http.ResponseWriter, r *http.Request) (*view.LedgerCheck, error) {
	if !p.checking.CompareAndSwap(false, true) {
		return nil, refusal.Conflict("", "The ledger is being checked already.")
	}
	defer p.checking.Store(false)

	frame.Untimed(r)
	control, deadline := http.NewResponseController(w), time.Now().Add(checkTimeout)
	if err := errors.Join(control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline.Add(time.Minute))); err != nil {
		return nil, fmt.Errorf("allow time for the check: %w", err)
	}
	ctx, cancel := context.WithDeadline(r.Context(), deadline)
	defer cancel()
	found, err := ledger.Check(ctx, p.site.Pool)
	if more := len(found) - shownDifferences; more > 0 {
		found = append(found[:shownDifferences], fmt.Sprintf("And %d more, which waystone ledger check lists.", more))
	}
	return &view.LedgerCheck{Balanced: len(found) == 0, Differences: append([]string{}, found...)}, err
}

func (p *Panel) showLedgerCheck(w http.ResponseWriter, r *http.Request) error {
	check, err := p.checkLedger(w, r)
	if err != nil {
		return err
	}
	entries, err := p.ledger(r)
	if err != nil {
		return err
	}
	return frame.Render(w, r, view.Ledger(entries, p.content, check))
}

func (p *Panel) replyLedgerCheck(w http.ResponseWriter, r *http.Request) error {
	check, err := p.checkLedger(w, r)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, check)
}

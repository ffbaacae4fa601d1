package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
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

// ledgerPages are the ledger and its check.
type ledgerPages struct {
	db      store.DBTX
	content *gameinfo.Catalog
	// checking is set while the ledger is being checked.
	checking atomic.Bool
}

func (p *ledgerPages) route(rt router) {
	rt.page(rules.Viewer, "/ledger", p.ledgerPage)
	rt.api(rules.Viewer, "/ledger", frame.AsJSON(p.ledgerEntries))
	rt.api(rules.Viewer, "/uniques/{id}", frame.AsJSON(p.unique))
	rt.api(rules.Viewer, "/vaults/{name}", frame.AsJSON(p.vault))
	frame.Post(rt.site.Pages.With(frame.Require(rules.Admin)), "/ledger", p.showLedgerCheck)
	frame.Post(rt.site.API.With(frame.Require(rules.Admin)), "/ledger/check", p.replyLedgerCheck)
}

type ledgerQuery struct {
	CharacterID      int64 `json:"character_id"`
	Transfer, Unique int64
	Item, Vault      string
}

func (p *ledgerPages) ledger(r *http.Request) (views.List[ledger.Entry], error) {
	return list(r, func(e ledger.Entry) int64 { return e.ID }, func(q lookup.Query) ([]ledger.Entry, error) {
		var query ledgerQuery
		if err := frame.DecodeForm(r.URL.Query(), &query); err != nil {
			return nil, err
		}
		filter := ledger.Filter{
			CharacterID: query.CharacterID, TransferID: query.Transfer, UniqueID: query.Unique,
			Item: text.Clean(query.Item), Vault: text.Clean(query.Vault), Before: q.After, PageSize: q.Limit,
		}
		if q.Search != "" {
			c, err := lookup.CharacterByName(r.Context(), p.db, q.Search)
			if errors.Is(err, character.ErrNoSuchName) {
				return nil, nil
			} else if err != nil {
				return nil, err
			}
			filter.CharacterID = c.ID
		}
		return ledger.History(r.Context(), p.db, filter)
	})
}

func (p *ledgerPages) ledgerPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	return p.show(r, nil)
}

func (p *ledgerPages) show(r *http.Request, check *view.LedgerCheck) (templ.Component, error) {
	entries, err := p.ledger(r)
	if err != nil {
		return nil, err
	}
	subject, err := p.subject(r)
	return view.Ledger(entries, subject, p.content, check), err
}

func (p *ledgerPages) subject(r *http.Request) (subject view.LedgerSubject, err error) {
	var query ledgerQuery
	if err := frame.DecodeForm(r.URL.Query(), &query); err != nil {
		return subject, err
	}
	if query.Unique != 0 {
		u, err := ledger.Locate(r.Context(), p.db, query.Unique)
		if err == nil {
			subject.Unique = &u
		} else if _, absent := refusal.As(err); !absent {
			return subject, err
		}
	}
	if subject.Vault = text.Clean(query.Vault); subject.Vault != "" {
		subject.Contents, err = p.contents(r.Context(), subject.Vault)
	}
	return subject, err
}

func (p *ledgerPages) contents(ctx context.Context, vault string) (ledger.Goods, error) {
	held, err := ledger.Read(ctx, p.db, ledger.Holder{Vault: vault})
	return held[ledger.Holder{Vault: vault}], err
}

type vaultContents struct {
	Items   map[string]int64 `json:"items"`
	Uniques []ledger.Unique  `json:"uniques,omitempty"`
}

func (p *ledgerPages) vault(r *http.Request) (vaultContents, error) {
	name, _ := url.PathUnescape(chi.URLParam(r, "name")) // what cannot be read names no vault
	goods, err := p.contents(r.Context(), text.Clean(name))
	return vaultContents(goods), err
}

// A locatedUnique is a [ledger.Located] as the API shows it.
type locatedUnique struct {
	ledger.Unique
	CharacterID   int64  `json:"character_id,string,omitempty"`
	CharacterName string `json:"character,omitempty"`
	Vault         string `json:"vault,omitempty"`
}

func (p *ledgerPages) unique(r *http.Request) (locatedUnique, error) {
	u, err := ledger.Locate(r.Context(), p.db, frame.ID(r, "id"))
	return locatedUnique{u.Unique, u.CharacterID, u.CharacterName, u.Vault}, err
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
	Vault         string    `json:"vault,omitempty"`
	OtherVault    string    `json:"other_vault,omitempty"`
	UniqueID      int64     `json:"unique,string,omitempty"`
}

func (p *ledgerPages) ledgerEntries(r *http.Request) (views.List[ledgerEntry], error) {
	entries, err := p.ledger(r)
	shown := views.List[ledgerEntry]{Items: make([]ledgerEntry, len(entries.Items)), Next: entries.Next}
	for i, entry := range entries.Items {
		shown.Items[i] = ledgerEntry(entry)
	}
	return shown, err
}

func (p *ledgerPages) checkLedger(w http.ResponseWriter, r *http.Request) (*view.LedgerCheck, error) {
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
	found, err := ledger.Check(ctx, p.db)
	if more := len(found) - shownDifferences; more > 0 {
		found = append(found[:shownDifferences], fmt.Sprintf("And %d more, which waystone ledger check lists.", more))
	}
	return &view.LedgerCheck{Balanced: len(found) == 0, Differences: append([]string{}, found...)}, err
}

func (p *ledgerPages) showLedgerCheck(w http.ResponseWriter, r *http.Request) error {
	check, err := p.checkLedger(w, r)
	if err != nil {
		return err
	}
	page, err := p.show(r, check)
	if err != nil {
		return err
	}
	return frame.Render(w, r, page)
}

func (p *ledgerPages) replyLedgerCheck(w http.ResponseWriter, r *http.Request) error {
	check, err := p.checkLedger(w, r)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, check)
}

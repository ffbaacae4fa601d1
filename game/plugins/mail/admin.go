package mail

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/ui"
)

type staffLetter struct {
	Subject string           `json:"subject"`
	Text    string           `json:"text,omitempty"`
	Items   map[string]int64 `json:"items,omitempty" doc:"Counts by id, with gold among them. They are made."`
}

func (l staffLetter) draft() draft {
	return draft{Subject: l.Subject, Text: l.Text, Goods: game.Goods{Items: l.Items}}
}

type newBroadcast struct {
	staffLetter
	World string `json:"world,omitempty" doc:"All worlds if left out."`
}

type broadcastSummary struct {
	ID        pages.ID         `json:"id"`
	World     string           `json:"world"`
	Subject   string           `json:"subject"`
	Items     map[string]int64 `json:"items"`
	Delivered int64            `json:"delivered" doc:"How many characters it has reached."`
	State     string           `json:"state" doc:"sending, sent or withdrawn."`
	SentAt    time.Time        `json:"sent_at"`
}

func (v *Service) addAdmin(s game.Setup) {
	// These make items, as editing a character's bag does.
	admin, admins := pages.Admin(s), pages.Role(game.RoleAdmin)
	page := admin.Page("/mail", v.broadcastsPage, pages.InNav("Mail"))
	pages.Form(page, "broadcast", v.broadcastForm, admins)
	pages.Form(page, "{broadcast}/withdraw", v.withdraw, admins)
	pages.Call(admin, "GET /mail", "List the letters to all", v.listBroadcasts)
	pages.Call(admin, "POST /mail", "Send a letter to every character", func(r *pages.Request, in newBroadcast) (created, error) {
		return v.sendToAll(r, in.World, in.draft())
	}, admins, pages.Created(), pages.Audited("broadcast"))
	pages.CallNoContent(admin, "DELETE /mail/{broadcast}", "Withdraw the items of a letter to all", v.withdraw, admins, pages.Audited("withdraw"))

	admin.CharacterSection(v.staffSection)
	mailbox := admin.Page("/characters/{id}/mail", v.staffMailboxPage)
	pages.Form(mailbox, "send", v.staffForm, admins)
	pages.Form(mailbox, "{letter}/read", v.reveal)
	pages.Call(admin, "POST /characters/{id}/mail", "Send a letter from staff", func(r *pages.Request, in staffLetter) (created, error) {
		return v.sendToOne(r, in.draft())
	}, admins, pages.Created(), pages.Audited("send"))
}

// audited checks a letter from staff, and commits what send does with its audit entry.
func (v *Service) audited(r *pages.Request, target string, d draft, send func(context.Context, game.Tx, draft) (int64, error)) (created, error) {
	if err := d.cleanContents(); err != nil {
		return created{}, err
	}
	if len(d.Goods.Uniques) > 0 {
		return created{}, pages.Invalid("items", "Staff cannot enclose a unique item.")
	}
	for item := range d.Goods.Items { // a broadcast's are not made until later
		if v.items != nil && item != game.Gold {
			if _, known := v.items.Item(item); !known {
				return created{}, pages.Invalid("items", fmt.Sprintf("There is no item %q.", item))
			}
		}
	}
	id, err := game.Transact(r.Context(), v.server, "staff", r.Key, func(ctx context.Context, tx game.Tx) (int64, error) {
		id, err := send(ctx, tx, d)
		if err != nil {
			return 0, err
		}
		return id, r.Audit(tx, target, fmt.Sprintf("%s, with %s", d.Subject, cmp.Or(v.catalog.Describe(d.Goods), "nothing")))
	})
	return created{pages.ID(id)}, err
}

func (v *Service) sendToOne(r *pages.Request, d draft) (created, error) {
	return v.audited(r, "", d, func(ctx context.Context, tx game.Tx, d draft) (int64, error) {
		return v.deliverAs(ctx, tx, kindStaff, Letter{To: r.Character.ID, From: staffName, Subject: d.Subject, Text: d.Text, Goods: d.Goods})
	})
}

func (v *Service) sendToAll(r *pages.Request, world string, d draft) (created, error) {
	world = game.CleanText(world)
	return v.audited(r, "everyone in "+cmp.Or(world, "all worlds"), d, func(ctx context.Context, tx game.Tx, d draft) (int64, error) {
		return v.broadcast(ctx, tx, world, d)
	})
}

func (v *Service) staffForm(r *pages.Request, in letterForm) error {
	d, err := in.draft()
	if err == nil {
		_, err = v.sendToOne(r, d)
	}
	r.Notice("The letter is sent.")
	return err
}

// broadcastForm has the world in its field "to".
func (v *Service) broadcastForm(r *pages.Request, in letterForm) error {
	d, err := in.draft()
	if err == nil {
		_, err = v.sendToAll(r, in.To, d)
	}
	r.Notice("The letter is on its way.")
	return err
}

func (v *Service) withdraw(r *pages.Request, _ pages.None) error {
	return pgx.BeginFunc(r.Context(), v.server.SQL(), func(tx pgx.Tx) error {
		subject, err := v.queries.WithTx(tx).WithdrawBroadcast(r.Context(), r.ID("broadcast"))
		if errors.Is(err, pgx.ErrNoRows) {
			return errNoLetter
		} else if err != nil {
			return err
		}
		r.Notice("Nobody else can take its items.")
		return r.Audit(tx, "letter to all "+r.PathValue("broadcast"), subject)
	})
}

func (v *Service) listBroadcasts(r *pages.Request, _ pages.None) (list pages.List[broadcastSummary], _ error) {
	rows, err := v.queries.ListBroadcasts(r.Context(), cmp.Or(r.Paging.CursorID(), math.MaxInt64), r.Paging.Limit())
	if err != nil {
		return list, err
	}
	all := make([]broadcastSummary, len(rows))
	for i, b := range rows {
		all[i] = broadcastSummary{ID: pages.ID(b.ID), World: b.World, Subject: b.Subject, Delivered: b.Delivered, State: "sent", SentAt: b.SentAt}
		if b.Withdrawn {
			all[i].State = "withdrawn"
		} else if b.ReachedID < b.LastID {
			all[i].State = "sending"
		}
		if err := json.Unmarshal(b.Items, &all[i].Items); err != nil {
			return list, err
		}
	}
	return pages.Cut(all, r.Paging, func(b broadcastSummary) pages.ID { return b.ID }), nil
}

func (v *Service) broadcastsPage(r *pages.Request) (templ.Component, error) {
	list, err := v.listBroadcasts(r, pages.None{})
	return v.broadcastsView(r.Account.Role, list), err
}

func (v *Service) staffSection(r *pages.Request) (templ.Component, error) {
	unread, err := v.countUnread(r.Context(), r.Character.ID)
	return staffSectionView(r.Character, unread), err
}

func (v *Service) staffMailboxPage(r *pages.Request) (templ.Component, error) {
	letters, err := v.listCall(r, pages.None{})
	return v.staffMailboxView(r.Account.Role, r.Character, letters), err
}

// reveal is a form, so that each reading of a player's words is in the audit log.
func (v *Service) reveal(r *pages.Request, _ pages.None) error {
	l, err := v.queries.GetLetterText(r.Context(), r.ID("letter"), r.Character.ID)
	if errors.Is(err, pgx.ErrNoRows) {
		return errNoLetter
	} else if err != nil {
		return err
	}
	r.Notice("%s wrote: %s | %s", senderOf(kindPlayer, l.SenderName), l.Subject, l.Text)
	return r.Audit(v.server.SQL(), "", fmt.Sprintf("Letter %d", r.ID("letter")))
}

// allItems returns every item of the content but gold, by name.
func (v *Service) allItems() (options []ui.Option) {
	if v.items == nil {
		return nil
	}
	for id, item := range v.items.Items() {
		if id != game.Gold {
			options = append(options, ui.Option{Value: id, Label: item.Name})
		}
	}
	slices.SortFunc(options, func(a, b ui.Option) int {
		return cmp.Or(strings.Compare(a.Label, b.Label), strings.Compare(a.Value, b.Value))
	})
	return options
}

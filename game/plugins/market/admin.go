package market

import (
	"context"
	"fmt"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
)

func (m *market) addAdminPages(s game.Setup) {
	admin := pages.Admin(s)
	page := admin.Page("/market", func(r *pages.Request) (templ.Component, error) {
		b := browsing{query: queryOf(r)}
		return m.staffView(r.Account.Role, &b), m.fill(r, &b)
	}, pages.InNav("Market"))
	pages.Form(page, "{listing}/remove", m.remove)

	section := admin.CharacterSection(func(r *pages.Request) (templ.Component, error) {
		listings, err := m.own(r.Context(), r.Character.ID, pages.Paging{Size: int(m.rules.Listings)})
		if err != nil || len(listings.Items) == 0 {
			return nil, err
		}
		return m.staffSectionView(r.Account.Role, listings.Items), nil
	})
	pages.Form(section, "listings/{listing}/remove", m.remove)
}

func (m *market) addAdminCalls(s game.Setup) {
	admin := pages.Admin(s)
	pages.Call(admin, "GET /listings", "Search the market", m.searchCall)
	pages.CallNoContent(admin, "DELETE /listings/{listing}", "End a listing, and mail its goods to the seller", m.remove, pages.Audited("remove"))
}

func (m *market) remove(r *pages.Request, _ pages.None) error {
	_, err := game.Transact(r.Context(), m.server, "remove", r.Key, func(ctx context.Context, tx game.Tx) (deal, error) {
		d, err := m.sendBack(ctx, tx, r.ID("listing"), "Removed by staff")
		if err != nil {
			return d, err
		}
		return d, r.Audit(tx, fmt.Sprint("listing ", d.ID), fmt.Sprintf("%s for %d gold, of character %d", m.catalog.Describe(d.Goods), d.total(), d.SellerID))
	})
	r.Notice("The goods are in the seller's mail.")
	return err
}

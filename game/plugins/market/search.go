package market

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
)

// A listing is as anyone may see it.
type listing struct {
	ID        pages.ID     `json:"id"`
	Item      string       `json:"item"`
	Unique    *game.Unique `json:"unique,omitempty"`
	Count     int64        `json:"count"`
	Price     int64        `json:"price" doc:"For one item."`
	Total     int64        `json:"total" doc:"What the buyer pays."`
	Seller    string       `json:"seller"`
	ExpiresAt time.Time    `json:"expires_at"`

	sellerID int64
}

func (l listing) goods() game.Goods {
	if l.Unique != nil {
		return game.Goods{Uniques: []game.Unique{*l.Unique}}
	}
	return game.Stack(l.Item, l.Count)
}

// itemNames has the content's items. Searching them here, and then the listings by item,
// needs no index of text, and follows a change of name at once.
type itemNames []struct{ id, key string }

func namesOf(items *inventory.Service) (names itemNames) {
	for id, item := range items.Items() {
		names = append(names, struct{ id, key string }{id, game.NameKey(item.Name)})
	}
	return names
}

// matching returns the items whose name has each word of text, and the one whose id is text.
func (names itemNames) matching(text string) []string {
	words, ids := strings.Fields(text), []string{text}
	for i, word := range words {
		words[i] = game.NameKey(word)
	}
	for _, name := range names {
		if name.id != text && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name.key, word) }) {
			ids = append(ids, name.id)
		}
	}
	return ids
}

// An order is a way to sort listings. Ties go by id, in the same direction.
type order struct {
	name, label         string
	byPrice, descending bool
}

// orders begins with the default.
var orders = []order{
	{name: "newest", label: "Newest", descending: true},
	{name: "oldest", label: "Oldest"},
	{name: "cheapest", label: "Cheapest", byPrice: true},
	{name: "dearest", label: "Dearest", byPrice: true, descending: true},
}

// The searches give the ids of a page. They are not sqlc's, since each comes in four orders.
// $1 is the world, $2 the size of the page, $3 and $4 the price and the id that it follows,
// and $5 the items.
const (
	// A subquery that is no EXISTS cannot become a join, which might read every listing.
	visible = `l.world = $1 AND (SELECT 1 FROM banned_accounts b WHERE b.account_id = l.account_id LIMIT 1) IS NULL`
	// An order by age does not use $3, which must have a type all the same.
	pastCursor = `({key}) {after} ({cursor}) AND $3::bigint IS NOT NULL`

	searchAll = `SELECT id FROM market_listings l WHERE ` + visible + ` AND ` + pastCursor + ` ORDER BY {order} LIMIT $2`

	// This merges the items' lists. heads has the next listing of each, in order, and each step
	// replaces the first with the one that follows it. So the cost is one look-up for each item
	// and one for each row of the page, however many listings there are.
	searchItems = `
		WITH RECURSIVE steps (n, heads) AS (
			SELECT 1, ARRAY(
				SELECT l FROM unnest($5::text[]) wanted (item), LATERAL (
					SELECT l, price, id FROM market_listings l
					WHERE l.item = wanted.item AND ` + visible + ` AND ` + pastCursor + ` ORDER BY {order} LIMIT 1
				) head ORDER BY {order} LIMIT $2)
			UNION ALL
			SELECT n + 1, ARRAY(
				SELECT l FROM (
					SELECT l, price, id FROM unnest(heads[2:]) l
					UNION ALL
					(SELECT l, price, id FROM market_listings l
					 WHERE l.item = (heads[1]).item AND ` + visible + ` AND ({key}) {after} ({head}) ORDER BY {order} LIMIT 1)
				) head ORDER BY {order} LIMIT $2 - n)
			FROM steps WHERE n < $2 AND cardinality(heads) > 0
		)
		SELECT (heads[1]).id FROM steps WHERE cardinality(heads) > 0 ORDER BY n`
)

// sql fills in a search. Nothing in it comes from a player.
func (o order) sql(search string) string {
	key, cursor, head := "id", "$4::bigint", "(heads[1]).id"
	if o.byPrice {
		key, cursor, head = "price, id", "$3::bigint, $4::bigint", "(heads[1]).price, (heads[1]).id"
	}
	sorted, after := key, ">"
	if o.descending {
		sorted, after = strings.ReplaceAll(key, ",", " DESC,")+" DESC", "<"
	}
	return strings.NewReplacer("{key}", key, "{cursor}", cursor, "{head}", head, "{order}", sorted, "{after}", after).Replace(search)
}

// A query asks for a page of a world's listings.
type query struct {
	World string `json:"world,omitempty" doc:"By default that of the sender's first character, or else the first with listings."`
	Item  string `json:"item,omitempty" doc:"Only the item with this id. q searches the items' names."`
	Sort  string `json:"sort,omitempty" doc:"newest, which is the default, oldest, cheapest or dearest."`
}

// parseCursor reads "PRICE-ID". With none, the page starts at the beginning.
func (o order) parseCursor(cursor string) (price, id int64, _ error) {
	if cursor == "" && o.descending {
		return math.MaxInt64, math.MaxInt64, nil
	} else if cursor == "" {
		return 0, 0, nil
	}
	if _, err := fmt.Sscanf(cursor, "%d-%d", &price, &id); err != nil {
		return 0, 0, pages.Invalid("cursor", "That is not a cursor of this list.")
	}
	return price, id, nil
}

func (m *market) search(ctx context.Context, q query, paging pages.Paging) (page pages.List[listing], _ error) {
	at := slices.IndexFunc(orders, func(o order) bool { return o.name == q.Sort || q.Sort == "" })
	if at < 0 {
		return page, pages.Invalid("sort", "Sort by newest, oldest, cheapest or dearest.")
	}
	price, id, err := orders[at].parseCursor(paging.Cursor)
	if err != nil {
		return page, err
	}
	search, args := searchAll, []any{game.CleanText(q.World), int64(paging.Limit()), price, id}
	if q.Item != "" {
		search, args = searchItems, append(args, []string{game.CleanText(q.Item)})
	} else if paging.Search != "" {
		search, args = searchItems, append(args, m.names.matching(paging.Search))
	}
	rows, _ := m.server.SQL().Query(ctx, orders[at].sql(search), args...) // rows has the error
	ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return page, fmt.Errorf("search the market: %w", err)
	}
	return m.page(ctx, ids, paging)
}

// own returns a page of one seller's listings, newest first.
func (m *market) own(ctx context.Context, characterID int64, paging pages.Paging) (page pages.List[listing], _ error) {
	_, before, err := orders[0].parseCursor(paging.Cursor)
	if err != nil {
		return page, err
	}
	ids, err := m.queries.ListOwnIDs(ctx, characterID)
	if err != nil {
		return page, fmt.Errorf("list a seller's listings: %w", err)
	}
	ids = slices.DeleteFunc(ids, func(id int64) bool { return id >= before })
	return m.page(ctx, ids[:min(len(ids), int(paging.Limit()))], paging)
}

// page takes the ids that were fetched with [pages.Paging.Limit].
func (m *market) page(ctx context.Context, ids []int64, paging pages.Paging) (pages.List[listing], error) {
	found, err := m.load(ctx, ids)
	if len(ids) > paging.Size && len(found) > 1 { // there are more, even if some have sold meanwhile
		paging.Size = len(found) - 1
	}
	return pages.Cut(found, paging, func(l listing) string { return fmt.Sprintf("%d-%d", l.Price, l.ID) }), err
}

func (m *market) load(ctx context.Context, ids []int64) ([]listing, error) {
	rows, err := m.queries.GetListings(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("read listings: %w", err)
	}
	found := make([]listing, len(rows))
	for i, row := range rows {
		found[i] = listing{
			ID: pages.ID(row.ID), Item: row.Item, Count: row.Count, Price: row.Price, Total: row.Price * row.Count,
			Seller: row.Seller, ExpiresAt: row.ExpiresAt, sellerID: row.SellerID,
		}
		if row.UniqueID != nil {
			found[i].Unique = &game.Unique{ID: *row.UniqueID, Item: row.Item}
			if err := json.Unmarshal(row.Properties, &found[i].Unique.Properties); err != nil {
				return nil, fmt.Errorf("read unique item %d: %w", *row.UniqueID, err)
			}
		}
	}
	return found, nil
}

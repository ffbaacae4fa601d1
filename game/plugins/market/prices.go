package market

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/market/internal/store"
)

// historyDays is how many days with sales an item's history shows.
const historyDays = 30

// A day sums up an item's sales. Its prices are for one item.
type day struct {
	Day     string `json:"day" doc:"In UTC, as in 2030-01-31."`
	Count   int64  `json:"count"`
	Low     int64  `json:"low"`
	Average int64  `json:"average"`
	High    int64  `json:"high"`
}

// history returns the latest days first.
func (m *market) history(ctx context.Context, world, item string) ([]day, error) {
	rows, err := m.queries.ListPrices(ctx, store.ListPricesParams{World: game.CleanText(world), Item: game.CleanText(item), Days: historyDays})
	if err != nil {
		return nil, fmt.Errorf("read the price history: %w", err)
	}
	days := make([]day, len(rows))
	for i, row := range rows {
		days[i] = day{Day: row.Day, Count: row.Count, Low: row.Low, Average: (row.Gold + row.Count/2) / row.Count, High: row.High}
	}
	return days, nil
}

package character

import (
	"context"
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// Ranked is how many characters of a world have a rank. Knowing the place of
// every character would mean counting all those above it.
const Ranked = 1000

// A Rank is one line of a world's rankings.
type Rank struct {
	Rank       int    `json:"rank"`
	Name       string `json:"name"`
	Level      int32  `json:"level"`
	Experience int64  `json:"experience"`
	Online     bool   `json:"online"`
	// Value is that of the stat which the ranking is by, or a resource's maximum.
	Value float64 `json:"value"`
}

// Rankings returns up to limit of a world's best characters by a stat whose names contain
// search, from below the rank after. Those of banned accounts are left out.
func Rankings(ctx context.Context, db store.DBTX, world, stat, search string, after int64, limit int32) ([]Rank, error) {
	after = min(max(after, 0), Ranked)
	depth := int32(Ranked)
	if search = text.FoldLoosely(search); search == "" {
		depth = min(int32(after)+limit, Ranked)
	}
	rows, err := top(ctx, store.New(db), world, stat, depth)
	if err != nil {
		return nil, fmt.Errorf("read the rankings of %q: %w", world, err)
	}
	var ranks []Rank
	for i := int(after); i < len(rows) && len(ranks) < int(limit); i++ {
		if row := rows[i]; search == "" || strings.Contains(text.FoldLoosely(row.Name), search) {
			ranks = append(ranks, Rank{Rank: i + 1, Name: row.Name, Level: row.Level, Experience: row.Experience, Online: row.Online, Value: row.Score})
		}
	}
	return ranks, nil
}

func top(ctx context.Context, q *store.Queries, world, stat string, depth int32) (top []store.TopCharactersByScoreRow, _ error) {
	if stat != rules.Level && stat != rules.Experience {
		return q.TopCharactersByScore(ctx, store.TopCharactersByScoreParams{World: world, Stat: stat, Depth: depth})
	}
	rows, err := q.TopCharacters(ctx, world, depth)
	for _, row := range rows {
		score := float64(row.Level)
		if stat == rules.Experience {
			score = float64(row.Experience)
		}
		top = append(top, store.TopCharactersByScoreRow{Name: row.Name, Level: row.Level, Experience: row.Experience, Online: row.Online, Score: score})
	}
	return top, err
}

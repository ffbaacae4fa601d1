package lookup

import (
	"math"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/text"
)

// PersonalDataRole is the lowest role that may read whispers, email addresses and IP
// addresses, or search by them. For other readers they are left empty.
const PersonalDataRole = rules.Moderator

// ErrPersonal refuses a search for what its reader may not see.
var ErrPersonal = refusal.Forbidden("Private chat, email addresses and IP addresses need the " + string(PersonalDataRole) + " role.")

// A Query asks for one page of a list.
type Query struct {
	// Reader is the role of whoever will see the list.
	Reader rules.Role
	Search string
	// After is the id of the last row of the page before, or 0.
	After int64
	Limit int32
}

// Before is the id that a list with the newest first begins below.
func (q Query) Before() int64 {
	if q.After == 0 {
		return math.MaxInt64
	}
	return q.After
}

// typedOnly returns a page of the rows whose names have what was typed. The indexes
// that fetch reads are by [text.Key], so it also gives look-alikes: Arnie for "Amie".
func typedOnly[T interface{ idAndName() (int64, string) }](query Query, fetch func(Query) ([]T, error)) ([]T, error) {
	var found []T
	for {
		rows, err := fetch(query)
		for _, row := range rows {
			var name string
			if query.After, name = row.idAndName(); text.NameContains(name, query.Search) && len(found) < int(query.Limit) {
				found = append(found, row)
			}
		}
		if err != nil || len(rows) < int(query.Limit) || len(found) == int(query.Limit) {
			return found, err
		}
	}
}

func (a Account) idAndName() (int64, string)   { return a.ID, a.Username }
func (c Character) idAndName() (int64, string) { return c.ID, c.Name }

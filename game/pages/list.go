package pages

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// An ID is a 64-bit id. In JSON it is written as a string, since Godot and JavaScript
// round large numbers, and is read from a string or a number.
type ID int64

// String returns the id in decimal.
func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// MarshalText implements [encoding.TextMarshaler].
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalJSON implements [encoding/json.Unmarshaler].
func (id *ID) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	n, err := strconv.ParseInt(strings.Trim(string(data), `"`), 10, 64)
	if err != nil {
		return errors.New(`an id is a whole number, such as "12"`)
	}
	*id = ID(n)
	return nil
}

// parseID gives 0, which names nothing, for what is no id.
func parseID(s string) int64 {
	id, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		return 0
	}
	return max(id, 0)
}

// Paging is the part of a list that a request asks for, with q, cursor and limit.
type Paging struct {
	// Search is one line of at most 100 characters.
	Search string
	// Cursor is what [Cut] made of the previous page's last item, or empty.
	Cursor string
	// Size is 50 unless the request gives another, from 1 to 200.
	Size int
}

// CursorID returns the cursor of a list that is ordered by id: 0 on the first page.
func (p Paging) CursorID() int64 { return parseID(p.Cursor) }

// Limit is how many rows to fetch: one more than a page, to learn if there is a next.
func (p Paging) Limit() int32 { return int32(p.Size) + 1 }

// A List is one page of a longer list, for a component or as a call's reply.
type List[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next_cursor,omitempty" doc:"The cursor of the following page. The last has none."`
}

type paged interface{ paged() }

func (List[T]) paged() {}

// Cut makes a page of rows that were fetched with [Paging.Limit].
func Cut[T any, C ~string | ~int64](rows []T, p Paging, cursorOf func(T) C) List[T] {
	if len(rows) <= p.Size {
		return List[T]{Items: append([]T{}, rows...)} // never null in JSON
	}
	return List[T]{Items: rows[:p.Size], Next: fmt.Sprint(cursorOf(rows[p.Size-1]))}
}

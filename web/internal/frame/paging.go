package frame

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/waystone-mmo/waystone/internal/text"
	"github.com/waystone-mmo/waystone/views"
)

const (
	defaultPageSize = 50
	maxPageSize     = 200
	// maxSearch is how many characters of a search are used.
	maxSearch = 100
)

// Paging is the part of a list that a request asks for, with q, cursor and limit.
type Paging struct {
	// Search and Cursor are safe to send to the database.
	Search string
	// Cursor is what [Cut] made of the last item of the previous page, or empty.
	Cursor string
	Size   int
}

// ReadPaging reads the query. A limit out of range becomes the nearest in range.
func ReadPaging(r *http.Request) Paging {
	query := r.URL.Query()
	search := []rune(text.Clean(query.Get("q")))
	p := Paging{
		Search: string(search[:min(len(search), maxSearch)]),
		Cursor: text.Storable(query.Get("cursor")),
		Size:   defaultPageSize,
	}
	if size, err := strconv.Atoi(query.Get("limit")); err == nil {
		p.Size = min(max(size, 1), maxPageSize)
	}
	return p
}

// CursorID returns the cursor of a list that is ordered by id: 0 on the first page.
func (p Paging) CursorID() int64 { return parseID(p.Cursor) }

// Limit is how many rows to fetch: one more than a page, to learn if there is a next.
func (p Paging) Limit() int32 { return int32(p.Size) + 1 }

// Cut makes a page of rows that were fetched with [Paging.Limit].
func Cut[T any, C string | int64](rows []T, p Paging, cursorOf func(T) C) views.List[T] {
	if len(rows) <= p.Size {
		return views.List[T]{Items: append([]T{}, rows...)} // never null in JSON
	}
	return views.List[T]{Items: rows[:p.Size], Next: fmt.Sprint(cursorOf(rows[p.Size-1]))}
}

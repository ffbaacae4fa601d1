package directory

import "math"

// A Query asks for one page of a list.
type Query struct {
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

package inventory

import (
	"iter"
	"maps"
)

// Items yields the content's items with their ids, in no particular order. Any goroutine may use it.
func (v *Service) Items() iter.Seq2[string, Item] { return maps.All(v.items) }

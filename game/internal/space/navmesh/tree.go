package navmesh

import (
	"iter"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// A tree is a bounding volume hierarchy with one box in each leaf, in depth-first order.
type tree []treeNode

type treeNode struct {
	box geom.Box
	// item is the box's number in a leaf, and -1 in a branch.
	item int32
	// next is the first node after this one's descendants.
	next int32
}

func newTree(boxes []geom.Box) tree {
	if len(boxes) == 0 {
		return nil
	}
	items := make([]treeItem, len(boxes))
	for i, box := range boxes {
		c := box.Centre()
		items[i] = treeItem{[2]float64{c.X, c.Z}, int32(i)}
	}
	t := make(tree, 0, 2*len(boxes))
	t.add(boxes, items)
	return t
}

type treeItem struct {
	centre [2]float64
	number int32
}

// add appends the nodes over some of the boxes, and returns the box round them.
func (t *tree) add(boxes []geom.Box, items []treeItem) geom.Box {
	at := len(*t)
	n := treeNode{box: boxes[items[0].number], item: items[0].number}
	*t = append(*t, n)
	if len(items) > 1 {
		half := partition(items)
		first, second := t.add(boxes, items[:half]), t.add(boxes, items[half:])
		n.box, n.item = first.With(second.Min).With(second.Max), -1
	}
	n.next = int32(len(*t))
	(*t)[at] = n
	return n.box
}

// partition splits items across the middle of their longer side, and returns how
// many it has put first.
func partition(items []treeItem) int {
	low, high := items[0].centre, items[0].centre
	for _, item := range items {
		for axis, v := range item.centre {
			low[axis], high[axis] = min(low[axis], v), max(high[axis], v)
		}
	}
	axis := 0
	if high[1]-low[1] > high[0]-low[0] {
		axis = 1
	}
	middle, count := (low[axis]+high[axis])/2, 0
	for i, item := range items {
		if item.centre[axis] < middle {
			items[i], items[count] = items[count], item
			count++
		}
	}
	if count == 0 {
		return len(items) / 2
	}
	return count
}

// overlapping yields the numbers of the boxes that touch box.
func (t tree) overlapping(box geom.Box) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := 0; i < len(t); {
			n := &t[i]
			if !n.box.Overlaps(box) {
				i = int(n.next)
				continue
			}
			if n.item >= 0 && !yield(n.item) {
				return
			}
			i++
		}
	}
}

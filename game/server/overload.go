package server

// overloadAfter is how many seconds running of late ticks make a node overloaded,
// and how many of timely ones end that.
const overloadAfter = 5

// A strain decides, second by second, whether a node is past its capacity.
type strain struct {
	overloaded bool
	// against counts the seconds running that have spoken against overloaded.
	against int
}

// observe takes one second, in which most ticks of some zone were late or not.
func (s *strain) observe(late bool) (overloaded bool) {
	if s.against++; late == s.overloaded {
		s.against = 0
	}
	if s.against == overloadAfter {
		s.overloaded, s.against = late, 0
	}
	return s.overloaded
}

// thinning reports whether distant updates are to be thinned: the ticks are late,
// or more players want in than the cap allows.
func (n *node) thinning() bool { return n.overloaded.Load() || n.queueing.Load() }

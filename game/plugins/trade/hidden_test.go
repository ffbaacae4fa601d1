package trade_test

import (
	"slices"
	"testing"
)

func TestAHiddenPlayerIsNobodyToTradeWith(t *testing.T) {
	m := newMarket(t)
	m.bob.Player().HideFrom(m.ann.Player())
	m.ann.invite(m.bob)
	m.bob.invite(m.ann)
	if told := m.ann.Told(); !slices.Equal(told, []string{"There is nobody there to trade with."}) || m.ann.read().invites+m.bob.read().invites != 0 {
		t.Errorf("Ann was told %q, with %d invitations", told, m.ann.invites+m.bob.invites)
	}
}

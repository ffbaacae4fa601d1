package party_test

import (
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
)

func TestMembersCannotHurtEachOtherWherePlayersFight(t *testing.T) {
	w := newWorldOf(t, strings.Replace(content, "start = true", "start = true\npvp = true", 1))
	ann, bob, cat := w.join("Ann"), w.join("Bob"), w.join("Cat")
	w.form(ann, bob)
	w.check(ann.Act(gametest.Action{Name: combat.AttackAction}))
	if member, stranger := bob.Player().Stats().Health, cat.Player().Stats().Health; member != 100 || stranger != 96 {
		t.Errorf("after Ann's swing Bob has %d health, and Cat %d", member, stranger)
	}
}

package server

import (
	"slices"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// PostgreSQL refuses NUL and invalid UTF-8, and a batch that fails is repeated, so
// one such line would stop the log for good.
func TestCase16TheChatLogOutlivesAnyLine(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	id := r.enrol(1)[0]
	c := r.join(id)

	// The Go client cannot send those two, but a plugin can publish anything.
	z := s.current.Load().rooms.All()[0].Zone
	z.Deliver(func() {
		z.Publish(game.ChatLine{
			Channel: "zone\x00", AccountID: id.AccountID, CharacterID: id.CharacterID,
			Speaker: id.Name + "\x00", Recipient: "\xff", Text: "a\x00b\xff",
		})
	})
	r.check(c.Say("zone", "hi\nServer: restart\u202e [color=red]<b>"))

	apptest.Eventually(t, "both lines are logged", func() bool { return query[int](r, `SELECT count(*) FROM chat_log`) == 2 })
	got := query[[]string](r, `SELECT array_agg(text ORDER BY id) FROM chat_log WHERE speaker = $1`, id.Name)
	if want := []string{"ab\uFFFD", "hi Server: restart [color=red]<b>"}; !slices.Equal(got, want) {
		t.Errorf("the log has %q, want %q", got, want)
	}
}

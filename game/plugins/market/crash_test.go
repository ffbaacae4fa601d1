package market_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// crashAt ends the connection that makes the write with the number in the table crash. The
// count is a sequence, so a rollback does not undo it. A commit is a write too.
const crashAt = `
CREATE SEQUENCE writes;
CREATE TABLE crash AS SELECT 0 AS at;
CREATE FUNCTION crash() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	IF nextval('writes') = (SELECT at FROM crash) THEN
		PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5);
	END IF;
	RETURN NULL;
END $$;
CREATE TRIGGER crash AFTER INSERT OR UPDATE OR DELETE ON mail_letters FOR EACH ROW EXECUTE FUNCTION crash();
CREATE TRIGGER crash AFTER INSERT OR DELETE ON market_listings FOR EACH ROW EXECUTE FUNCTION crash();
CREATE TRIGGER crash AFTER INSERT OR UPDATE ON market_prices EXECUTE FUNCTION crash();
CREATE TRIGGER crash AFTER INSERT ON ledger EXECUTE FUNCTION crash();
CREATE CONSTRAINT TRIGGER crash AFTER UPDATE ON plugin_operations INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION crash()`

// state changes with any letter, listing or move.
const state = `SELECT hashtext(concat(
	(SELECT array_agg(l ORDER BY id) FROM mail_letters l), (SELECT array_agg(l ORDER BY id) FROM market_listings l), (SELECT count(*) FROM ledger)))`

// The soak kills real processes at random steps. This takes the steps in turn, as the database sees a kill.
func TestCase43ADeathAtEachStepLeavesBothSidesOrNeither(t *testing.T) {
	w := newTown(t, "market = { listing_fee = 1, sale_fee = 10 }\nmail.postage = 1")
	w.exec(crashAt)
	w.Settle()
	// survive has do die at its first write, then at its second, and so on until it gets through.
	survive := func(what string, do func()) {
		t.Helper()
		before := w.number(state)
		for step := int64(1); ; step++ {
			w.exec("UPDATE crash SET at = $1 + nextval('writes')", step)
			do()
			died := w.number("SELECT (last_value >= at)::integer FROM writes, crash") == 1
			if changed := w.number(state) != before; changed == died || !died && step < 4 {
				t.Fatalf("%s, at write %d: died %v, changed %v", what, step, died, changed)
			} else if changed {
				w.exec("UPDATE crash SET at = 0")
				return
			}
		}
	}
	newest := func(table string) string { return fmt.Sprint(w.number("SELECT max(id) FROM " + table)) }

	survive("listing", func() { w.ann.call("POST", "/listings", body{"item": "hide", "count": 10, "price": 10}) })
	survive("sale", func() { w.bob.buy(newest("market_listings")) })
	w.ann.sell("hide", 1, 1)
	survive("expiry of a listing", func() { w.Skip(49 * time.Hour) })
	parcel := body{"to": "Bob", "subject": "Sword", "items": counts{"#1": 1}, "price": 50}
	survive("sending", func() { w.ann.call("POST", "/mail", parcel) })
	survive("expiry of a letter", func() { w.Skip(73 * time.Hour) })
	w.ann.emptyMail()
	id := w.ann.call("POST", "/mail", parcel).Want(201).Field("id")
	survive("cash on delivery", func() { w.bob.call("POST", "/mail/"+id+"/take", nil) })

	w.ann.emptyMail()
	w.ann.wantBag(counts{"hide": 40, game.Gold: 10 - 2 - 2 + 90 + 50}, 0)
	w.bob.wantBag(counts{"hide": 10, game.Gold: 850}, 1)
}

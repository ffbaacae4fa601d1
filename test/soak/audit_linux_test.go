package soak

import (
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/test/apptest"
)

// recordWhatIsMade keeps a row for each letter from a player and each listing, since their own
// rows go. The audit then needs nothing from the ledger to know what the fees came to.
const recordWhatIsMade = `
CREATE TABLE made (name text, fee bigint);
CREATE FUNCTION note_letter() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO made VALUES (NEW.subject, 3); RETURN NULL; END $$;
CREATE FUNCTION note_listing() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO made VALUES (concat_ws(' ', 'listing', NEW.seller_id, NEW.price), NEW.price * NEW.count / 100); RETURN NULL; END $$;
CREATE FUNCTION note_answer() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO made VALUES ('answer to ' || NEW.subject, 0); RETURN NULL; END $$;
CREATE TRIGGER note_letter AFTER INSERT ON mail_letters FOR EACH ROW WHEN (NEW.kind = 'player') EXECUTE FUNCTION note_letter();
CREATE TRIGGER note_answer AFTER INSERT ON mail_letters FOR EACH ROW WHEN (NEW.kind IN ('returned', 'payment')) EXECUTE FUNCTION note_answer();
CREATE TRIGGER note_listing AFTER INSERT ON market_listings FOR EACH ROW EXECUTE FUNCTION note_listing();
CREATE VIEW everything AS
SELECT 'character:' || character_id AS holder, item, count, NULL::bigint AS unique_id FROM holdings
UNION ALL SELECT vault, item, count, NULL FROM vault_holdings
UNION ALL SELECT coalesce(vault, 'character:' || character_id), item, 1, id FROM unique_items`

// mustBeEmpty has a query for each way in which the economy could be wrong.
var mustBeEmpty = map[string]string{
	"gold was made or lost": fmt.Sprintf(`
		SELECT sum(count) FROM everything WHERE item = 'gold'
		HAVING sum(count) <> %d * (SELECT count(*) FROM characters) - (SELECT sum(fee) FROM made) - (SELECT sum(gold) * 5 / 100 FROM market_prices)`, fortune),
	"pebbles were made or lost": fmt.Sprintf(`
		SELECT sum(count) FROM everything WHERE item = 'pebble' HAVING sum(count) <> %d * (SELECT count(*) FROM characters)`, pebbles),
	"rings were made or lost": fmt.Sprintf(`
		SELECT sum(count) FROM everything WHERE item = 'ring' HAVING sum(count) <> %d * (SELECT count(*) FROM characters)`, rings),
	"something has no holder, or one that nobody can reach": `
		SELECT * FROM everything WHERE holder IS NULL OR holder NOT IN (
			SELECT 'character:' || id FROM characters UNION ALL SELECT 'mail.letter:' || id FROM mail_letters WHERE has_goods AND recipient_id IS NOT NULL
			UNION ALL SELECT 'market.listing:' || id FROM market_listings UNION ALL SELECT 'guild.bank:' || id FROM guild_guilds)`,
	"a ring was with two holders at once, or with none": `
		SELECT unique_id, transfer_id FROM (
			SELECT unique_id, transfer_id, sum(sum(change)) OVER (PARTITION BY unique_id ORDER BY min(id)) AS holders
			FROM ledger WHERE unique_id IS NOT NULL GROUP BY unique_id, transfer_id
		) history WHERE holders <> 1`,
	"a letter has lost its goods": `SELECT id FROM mail_letters WHERE has_goods AND 'mail.letter:' || id NOT IN (SELECT holder FROM everything)`,
	"a listing does not hold what it offers": `
		SELECT 'market.listing:' || id, item, count, unique_id FROM market_listings EXCEPT SELECT * FROM everything`,
	"something was sent, listed, paid for or returned twice": `SELECT name FROM made GROUP BY name HAVING count(*) > 1`,
	"a listing ended twice": `
		SELECT vault FROM ledger WHERE vault LIKE 'market.%' AND change < 0 GROUP BY vault HAVING count(*) > 1`,
	"the guild's log and its bank disagree": `
		SELECT item FROM (
			SELECT item, count FROM everything WHERE holder LIKE 'guild.%'
			UNION ALL SELECT detail, CASE kind WHEN 'deposited' THEN -count ELSE count END FROM guild_log WHERE kind IN ('deposited', 'withdrew')
		) both_sides GROUP BY item HAVING sum(count) <> 0`,
	"a buyer paid another price": `
		SELECT t.id FROM transfers t JOIN ledger l ON l.transfer_id = t.id WHERE t.reason = 'market.buy' GROUP BY t.id
		HAVING count(*) <> 5 OR sum(change) * 20 <> sum(change) FILTER (WHERE item = 'gold' AND character_id IS NOT NULL)`,
}

// column returns each row of a query as text.
func (crowd *merchants) column(sql string) []string {
	rows, _ := crowd.pool.Query(crowd.t.Context(), sql) // rows has the error
	values, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (string, error) {
		values, err := row.Values()
		return fmt.Sprint(values...), err
	})
	must(crowd.t, err)
	return values
}

// committed counts the transfers by their reason.
func (crowd *merchants) committed() map[string]int {
	counts := map[string]int{}
	for _, reason := range crowd.column("SELECT reason FROM transfers WHERE reason <> 'stock'") {
		counts[reason]++
	}
	return counts
}

// kindsOfMove are the reasons that the errands lead to in the ledger.
var kindsOfMove = []string{
	"trade", "mail.send", "mail.take", "mail.return", "mail.expire", "market.sell", "market.buy", "market.cancel", "market.expire",
	"guild.deposit", "guild.withdraw",
}

// awaitEveryKindOfMove keeps the audit from passing on an economy that stands still.
func (crowd *merchants) awaitEveryKindOfMove() {
	for _, reason := range kindsOfMove {
		apptest.Eventually(crowd.t, "there has been a "+reason, func() bool {
			// In a short run, rings need not have gone every way.
			return len(crowd.column(fmt.Sprintf(`SELECT 1 FROM transfers t JOIN ledger l ON l.transfer_id = t.id
				WHERE reason = '%s' AND (unique_id IS NOT NULL OR %t) LIMIT 1`, reason, !*full))) > 0
		})
	}
}

// awaitAgreement waits until each merchant in the game is back, and has been told its true gold.
func (crowd *merchants) awaitAgreement() {
	for _, m := range crowd.all {
		if m.client.Load() != nil {
			apptest.Eventually(crowd.t, m.Name+" agrees with the database", func() bool {
				return m.client.Load().Err() == nil && len(crowd.column(fmt.Sprintf(`SELECT 1 FROM holdings h JOIN characters c ON c.id = h.character_id
					WHERE c.id = %d AND node_id IS NOT NULL AND item = 'gold' AND count = %d`, m.CharacterID, m.gold.Load()))) > 0
			})
		}
	}
}

func (crowd *merchants) audit() {
	t := crowd.t
	for wrong, sql := range mustBeEmpty {
		if found := crowd.column(sql); len(found) > 0 {
			t.Errorf("%s: %v", wrong, found[:min(len(found), 10)])
		}
	}
	made := crowd.column("SELECT name FROM made")
	slices.Sort(made)
	for name, promised := range crowd.promised {
		if _, found := slices.BinarySearch(made, name); found != promised {
			t.Errorf("%s: the portal said that it was made: %v; it was: %v", name, promised, found)
		}
	}
	if len(crowd.promised) == 0 {
		t.Error("the portal made no letter and no listing")
	}
	t.Logf("the portal's answers, where 0 is none:%s", table(crowd.statuses))
}

package account

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Export writes what is kept about an account as one JSON object, without its
// secrets, staff's notes or what plugins keep hidden. It reads in batches, so a long
// history costs no memory and a slow reader holds no connection.
func Export(ctx context.Context, db store.DBTX, hooks gameinfo.DataHooks, a Account, w io.Writer) error {
	profile, err := json.Marshal(a)
	if err != nil {
		return fmt.Errorf("export account %d: %w", a.ID, err)
	}
	q, e := store.New(db), &exporter{out: bufio.NewWriter(w), id: a.ID}
	fmt.Fprintf(e.out, "{\n\"account\": %s", profile)
	exportList(ctx, e, "characters", q.ExportCharacters)
	exportList(ctx, e, "sessions", q.ExportSessions)
	exportList(ctx, e, "logins", q.ExportLogins)
	exportList(ctx, e, "linked_logins", q.ExportLinkedLogins)
	exportList(ctx, e, "sanctions", q.ExportSanctions)
	exportList(ctx, e, "ignored", q.ExportIgnores)
	exportList(ctx, e, "chat", q.ExportChat)
	exportList(ctx, e, "reports", q.ExportReports)
	exportList(ctx, e, "ledger", q.ExportLedger)
	e.exportPlugins(ctx, hooks)
	if e.err != nil {
		return fmt.Errorf("export account %d: %w", a.ID, e.err)
	}
	fmt.Fprint(e.out, "\n}\n")
	return e.out.Flush()
}

// An exporter does nothing more after its first error.
type exporter struct {
	out *bufio.Writer
	id  int64
	err error
}

type exportRow = struct {
	ID   int64
	Item string
}

func exportList[Row ~exportRow](ctx context.Context, e *exporter, name string, batch func(ctx context.Context, accountID, after int64) ([]Row, error)) {
	fmt.Fprintf(e.out, ",\n%q: [", name)
	var last exportRow
	for separator := "\n  "; e.err == nil; {
		var rows []Row
		if rows, e.err = batch(ctx, e.id, last.ID); len(rows) == 0 {
			break
		}
		for _, row := range rows {
			last = exportRow(row)
			_, e.err = e.out.WriteString(separator + last.Item)
			separator = ",\n  "
		}
	}
	fmt.Fprint(e.out, "]")
}

func (e *exporter) exportPlugins(ctx context.Context, hooks gameinfo.DataHooks) {
	fmt.Fprint(e.out, ",\n\"plugins\": {")
	separator := "\n  "
	for _, name := range slices.Sorted(maps.Keys(hooks.Exports)) {
		if e.err != nil {
			return
		}
		var encoded []byte
		part, err := hooks.Exports[name](ctx, e.id)
		if err == nil {
			encoded, err = json.Marshal(part)
		}
		if err != nil {
			e.err = fmt.Errorf("the part %s: %w", name, err)
		}
		fmt.Fprintf(e.out, "%s%q: %s", separator, name, encoded)
		separator = ",\n  "
	}
	fmt.Fprint(e.out, "}")
}

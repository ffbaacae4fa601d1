package admin

import (
	"encoding/csv"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

const (
	// exportBatch is how many entries are held at a time. No connection to the
	// database is held while they are written, however slow the reader.
	exportBatch = 2000
	// exportTimeout is how long the reader may take over one batch.
	exportTimeout = time.Minute
)

// exportAudit writes every entry that passes the request's filters, as CSV.
func (p logPages) exportAudit(w http.ResponseWriter, r *http.Request) error {
	if _, err := owner(r, p.db); err != nil {
		return err
	}
	query := lookup.Query{Reader: roleOf(r), Search: frame.ReadPaging(r).Search, Limit: exportBatch}
	entries, err := p.auditEntries(r, query)
	if err != nil {
		return err
	}
	frame.Untimed(r)
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="audit.csv"`)

	out := csv.NewWriter(w)
	rows := [][]string{{"id", "at", "actor", "address", "action", "target", "detail", "status", "result"}}
	for {
		for _, e := range entries {
			rows = append(rows, auditRow(e))
		}
		if err = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(exportTimeout)); err == nil {
			err = out.WriteAll(rows)
		}
		if err == nil && len(entries) < exportBatch {
			return nil
		} else if err == nil {
			query.After, rows = entries[len(entries)-1].ID, rows[:0]
			entries, err = p.auditEntries(r, query)
		}
		if err != nil {
			// Break the connection, or half a log would pass for the whole.
			p.log.Warn("the export of the audit log broke off", "error", err)
			panic(http.ErrAbortHandler)
		}
	}
}

func auditRow(e moderation.Entry) []string {
	address, _ := e.Address.MarshalText() // empty for none, and never an error
	row := []string{
		strconv.FormatInt(e.ID, 10), e.At.UTC().Format(time.RFC3339), e.Actor, string(address),
		e.Action, e.Target, e.Detail, string(e.Status), e.Result,
	}
	for i, cell := range row {
		// A spreadsheet would run such a cell as a formula.
		if strings.IndexAny(cell, "=+-@\t\r") == 0 {
			row[i] = "'" + cell
		}
	}
	return row
}

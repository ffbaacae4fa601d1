//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"
	"text/tabwriter"
)

// A table is printed as Markdown when its scenario ends, ready for the docs.
type table struct{ rows [][]string }

func newTable(tb testing.TB, title string, columns ...string) *table {
	t := &table{}
	tb.Cleanup(func() {
		if len(t.rows) == 0 {
			return
		}
		var text strings.Builder
		w := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
		for _, row := range append([][]string{columns, strings.Fields(strings.Repeat("--- ", len(columns)))}, t.rows...) {
			fmt.Fprintf(w, "| %s\t|\n", strings.Join(row, "\t| "))
		}
		w.Flush()
		fmt.Printf("\n%s\n\n%s\n", title, &text)
	})
	return t
}

// add takes the cells of a row. A float64 is shown to one decimal place.
func (t *table) add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if f, ok := cell.(float64); ok {
			cell = fmt.Sprintf("%.1f", f)
		}
		row[i] = fmt.Sprint(cell)
	}
	t.rows = append(t.rows, row)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", share*100) }

// finePercent is for shares that are judged against 99%.
func finePercent(share float64) string { return fmt.Sprintf("%.2f%%", share*100) }

// once runs a part of a scenario exactly once. The testing package would repeat a
// benchmark that is quick, and its time for the whole run says nothing.
func once(b *testing.B, name string, part func(b *testing.B)) {
	done := false
	b.Run(name, func(b *testing.B) {
		if !done {
			done = true
			part(b)
		}
		b.ReportMetric(0, "ns/op")
	})
}

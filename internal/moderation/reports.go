package moderation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// noticeKeep is how long the news that a report was handled waits for its reporter.
const noticeKeep = 30 * 24 * time.Hour

// A Source says who filed a report.
type Source string

// The sources.
const (
	ByPlayer Source = "player"
	ByStaff  Source = "staff"
	ByPlugin Source = "plugin"
	ByServer Source = "server"
)

// An Outcome is how a report was closed: with [NoAction], or with a [Mute] or a [Ban].
type Outcome string

// NoAction closes a report with no sanction.
const NoAction Outcome = "none"

// A Report asks the moderators to look at a character. The names in it are today's. The fields
// of a character or an account that has been deleted are empty.
type Report struct {
	ID        int64     `json:"id,string"`
	CreatedAt time.Time `json:"created_at"`
	Source    Source    `json:"source"`
	// FiledBy is the username of the member of staff, or the id of the plugin.
	FiledBy           string `json:"filed_by,omitempty"`
	Reporter          string `json:"reporter,omitempty"`
	ReporterID        int64  `json:"reporter_id,string,omitempty"`
	ReporterAccount   string `json:"reporter_account,omitempty"`
	ReporterAccountID int64  `json:"reporter_account_id,string,omitempty"`
	Character         string `json:"character,omitempty"`
	CharacterID       int64  `json:"character_id,string,omitempty"`
	Account           string `json:"account,omitempty"`
	AccountID         int64  `json:"account_id,string,omitempty"`
	Text              string `json:"text"`
	// ClipIDs are decimal, as every id in JSON is.
	ClipIDs   []string   `json:"clip_ids"`
	ClaimedBy string     `json:"claimed_by,omitempty"`
	ClosedAt  *time.Time `json:"closed_at,omitempty"`
	ClosedBy  string     `json:"closed_by,omitempty"`
	Outcome   Outcome    `json:"outcome,omitempty"`
}

// A Filing is a report to store.
type Filing struct {
	At      time.Time
	Source  Source
	FiledBy string
	// ReporterID is 0 unless the source is a player.
	CharacterID, ReporterID int64
	Text                    string
}

// File stores a report, and returns its id. One by staff is claimed by its author. It fails with
// [character.ErrNoSuchName] if either character is gone.
func File(ctx context.Context, db store.DBTX, f Filing) (int64, error) {
	row := store.InsertReportParams{
		CreatedAt: f.At, Source: string(f.Source), FiledBy: f.FiledBy, CharacterID: f.CharacterID, ReporterID: f.ReporterID, Text: f.Text,
	}
	if f.Source == ByStaff {
		row.ClaimedBy = f.FiledBy
	}
	id, err := store.New(db).InsertReport(ctx, row)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, character.ErrNoSuchName
	} else if err != nil {
		return 0, fmt.Errorf("store a report: %w", err)
	}
	return id, nil
}

// Recused returns the account about which a member of staff may neither see nor handle a report:
// their own. For an admin, who has nobody above and may be the only one, it is 0.
func Recused(staffID int64, role rules.Role) int64 {
	if role.AtLeast(rules.Admin) {
		return 0
	}
	return staffID
}

// A ReportFilter chooses reports. Its search is a character's whole name, and stands for its account.
type ReportFilter struct {
	lookup.Query
	// AccountID, unless 0, chooses those about an account and those that it has made.
	AccountID int64
	// NotAbout, unless 0, leaves out those about an account: see [Recused].
	NotAbout     int64
	Open, Closed bool
}

// Reports lists reports, newest first.
func Reports(ctx context.Context, db store.DBTX, f ReportFilter) ([]Report, error) {
	if name := text.Clean(f.Search); name != "" {
		c, err := character.ByName(ctx, db, name)
		if errors.Is(err, character.ErrNoSuchName) || err == nil && f.AccountID != 0 && f.AccountID != c.AccountID {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		f.AccountID = c.AccountID
	}
	var (
		q   = store.New(db)
		ids []int64
		err error
	)
	switch {
	case f.AccountID != 0:
		ids, err = q.ReportsOfAccount(ctx, store.ReportsOfAccountParams{
			AccountID: f.AccountID, NotAbout: f.NotAbout, Before: f.Before(), Open: f.Open, Closed: f.Closed, RowLimit: f.Limit,
		})
	case f.Open && !f.Closed:
		ids, err = q.NewestOpenReports(ctx, store.NewestOpenReportsParams{NotAbout: f.NotAbout, Before: f.Before(), RowLimit: f.Limit})
	default:
		ids, err = q.NewestReports(ctx, store.NewestReportsParams{NotAbout: f.NotAbout, Before: f.Before(), Open: f.Open, Closed: f.Closed, RowLimit: f.Limit})
	}
	if err != nil {
		return nil, fmt.Errorf("list reports: %w", err)
	}
	return describeReports(ctx, q, ids)
}

// OpenReports counts the reports that have not been closed.
type OpenReports struct {
	all        int64
	aboutStaff map[int64]int64
}

// NotAbout leaves out those about the account that [Recused] has returned.
func (o OpenReports) NotAbout(staffID int64) int64 { return o.all - o.aboutStaff[staffID] }

// CountOpenReports counts for every member of staff at once.
func CountOpenReports(ctx context.Context, db store.DBTX) (OpenReports, error) {
	rows, err := store.New(db).CountOpenReports(ctx)
	if err != nil {
		return OpenReports{}, fmt.Errorf("count the open reports: %w", err)
	}
	open := OpenReports{aboutStaff: map[int64]int64{}}
	for _, row := range rows {
		if open.all += row.Count; row.StaffID != 0 {
			open.aboutStaff[row.StaffID] = row.Count
		}
	}
	return open, nil
}

// ReportByID returns one report, or a refusal if there is none. One about the account
// notAbout, unless that is 0, gets the same refusal.
func ReportByID(ctx context.Context, db store.DBTX, id, notAbout int64) (Report, error) {
	reports, err := describeReports(ctx, store.New(db), []int64{id})
	if err != nil {
		return Report{}, err
	} else if len(reports) == 0 || notAbout != 0 && reports[0].AccountID == notAbout {
		return Report{}, refusal.NotFound("There is no such report.")
	}
	return reports[0], nil
}

// RelatedReports returns the other open reports about the same account that share a clip with one.
func RelatedReports(ctx context.Context, db store.DBTX, id int64) ([]Report, error) {
	q := store.New(db)
	ids, err := q.RelatedReports(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("find the reports related to %d: %w", id, err)
	}
	return describeReports(ctx, q, ids)
}

func describeReports(ctx context.Context, q *store.Queries, ids []int64) ([]Report, error) {
	rows, err := q.DescribeReports(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("read reports: %w", err)
	}
	reports := make([]Report, len(rows))
	for i, row := range rows {
		r := row.Report
		reports[i] = Report{
			ID: r.ID, CreatedAt: r.CreatedAt, Source: Source(r.Source), FiledBy: r.FiledBy, Text: r.Text,
			Reporter: row.ReporterName, ReporterID: orZero(r.ReporterID), ReporterAccount: row.ReporterUsername, ReporterAccountID: orZero(r.ReporterAccountID),
			Character: row.CharacterName, CharacterID: orZero(r.CharacterID), Account: row.Username, AccountID: orZero(r.AccountID),
			ClipIDs: []string{}, ClaimedBy: r.ClaimedBy, ClosedAt: r.ClosedAt, ClosedBy: r.ClosedBy, Outcome: Outcome(r.Outcome),
		}
		for _, id := range row.ClipIds {
			reports[i].ClipIDs = append(reports[i].ClipIDs, fmt.Sprint(id))
		}
	}
	return reports, nil
}

func orZero(id *int64) int64 {
	if id == nil {
		return 0
	}
	return *id
}

// CloseReports closes reports, and tells the players who made them. They learn neither the
// outcome, which is the other player's affair, nor a name, which would outlast its account.
func CloseReports(ctx context.Context, tx pgx.Tx, ids []int64, by string, outcome Outcome) error {
	q := store.New(tx)
	reporters, err := q.CloseReports(ctx, store.CloseReportsParams{Ids: ids, ClosedBy: by, Outcome: string(outcome)})
	if err == nil {
		notice, _ := json.Marshal("A moderator has handled your report. Thank you.") // a string always encodes
		_, err = q.SendMessage(ctx, store.SendMessageParams{
			CharacterIds: reporters, Kind: gameinfo.NoticeKind, Payload: notice, KeepSeconds: noticeKeep.Seconds(),
		})
	}
	if err != nil {
		return fmt.Errorf("close reports: %w", err)
	}
	return nil
}

package action

import (
	"context"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	view "github.com/waystone-mmo/waystone/views/admin"
)

// clipReach is how long after leaving a character is still in its zone's recording.
const clipReach = 5 * time.Minute

// ClipInput names a character, and says why it is clipped.
type ClipInput struct{ Character, Reason string }

// Clip files a report of staff's own, and has the nodes store their recordings for it.
var Clip = define(Action[ClipInput]{
	Name: "report.clip", Role: rules.Moderator,
	API: "POST /clips", Form: "/clip", FormID: "clip", Dialog: view.ClipDialog,
	Do: func(ctx context.Context, tx *Tx, in ClipInput) (Result, error) {
		c, err := lookup.CharacterByName(ctx, tx, in.Character)
		if err == nil {
			_, err = tx.targetCharacter(ctx, c.ID)
		}
		if err == nil && c.AccountID == tx.recused() {
			err = refusal.Forbidden("You cannot clip yourself, since you could not see the report.")
		}
		if err == nil && !c.Online && (c.PlayedAt == nil || time.Since(*c.PlayedAt) > clipReach) {
			err = refusal.Conflict("", c.Name+" has not played in the last five minutes.")
		}
		if err != nil {
			return Result{}, inField("character", err)
		}
		filing := moderation.Filing{At: time.Now(), Source: moderation.ByStaff, FiledBy: tx.Staff.Username, CharacterID: c.ID}
		if filing.Text, err = cleanLine("reason", in.Reason, MaxReason); err != nil {
			return Result{}, err
		}
		id, err := moderation.File(ctx, tx, filing)
		return Result{Detail: fmt.Sprint("report ", id), ReportID: id, Command: command.Clip{ReportID: id, At: filing.At, CharacterID: c.ID}}, err
	},
})

// ClaimReport keeps other moderators from closing a report.
var ClaimReport = define(Action[struct{}]{
	Name: "report.claim", Role: rules.Moderator, API: "POST /reports/{id}/claim", Form: "/reports/{id}/claim",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		r, err := tx.targetReport(ctx)
		if err == nil {
			err = tx.checkClaim(r)
		}
		if err != nil {
			return Result{}, err
		}
		return Result{Detail: fmt.Sprint("report ", r.ID), Notice: "The report is yours."}, store.New(tx).ClaimReport(ctx, tx.Staff.Username, r.ID)
	},
})

// ReleaseReport ends anyone's claim, since its owner may have gone home.
var ReleaseReport = define(Action[struct{}]{
	Name: "report.release", Role: rules.Moderator, API: "DELETE /reports/{id}/claim", Form: "/reports/{id}/release",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		r, err := tx.targetReport(ctx)
		if err != nil {
			return Result{}, err
		}
		return Result{Detail: fmt.Sprint("report ", r.ID), Notice: "The report is back in the queue."}, store.New(tx).ClaimReport(ctx, "", r.ID)
	},
})

// A Verdict closes a report.
type Verdict struct {
	Outcome moderation.Outcome
	// Reason and Seconds are those of a mute or a ban.
	Reason  string
	Seconds *int64 `json:"seconds"`
	// Related closes the other reports about the same scene too.
	Related bool
}

// CloseReport imposes any sanction, closes the report and tells its reporter, all or nothing.
var CloseReport = define(Action[Verdict]{
	Name: "report.close", Role: rules.Moderator, API: "POST /reports/{id}/close", Form: "/reports/{id}/close", FormID: "close",
	Do: func(ctx context.Context, tx *Tx, v Verdict) (Result, error) {
		r, err := tx.targetReport(ctx)
		if err == nil {
			err = tx.checkClaim(r)
		}
		if err != nil {
			return Result{}, err
		}
		result, err := carryOut(ctx, tx, r, v)
		if err != nil {
			return Result{}, err
		}
		ids := []int64{r.ID}
		if result.Detail = fmt.Sprintf("%s: report %d", v.Outcome, r.ID); v.Related {
			related, err := moderation.RelatedReports(ctx, tx, r.ID)
			if err != nil {
				return Result{}, err
			}
			for _, other := range related {
				if tx.checkClaim(other) == nil {
					ids, result.Detail = append(ids, other.ID), fmt.Sprint(result.Detail, ", ", other.ID)
				}
			}
		}
		return result, moderation.CloseReports(ctx, tx.Tx, ids, tx.Staff.Username, v.Outcome)
	},
})

// carryOut gives a sanction an audit entry of its own, so that a search for bans finds it.
func carryOut(ctx context.Context, tx *Tx, r moderation.Report, v Verdict) (Result, error) {
	switch kind := moderation.Kind(v.Outcome); {
	case v.Outcome == moderation.NoAction:
		return Result{Notice: "The report is closed."}, nil
	case kind != moderation.Mute && kind != moderation.Ban:
		return Result{}, refusal.Invalid("outcome", `Give the outcome as "none", "mute" or "ban".`)
	case r.AccountID == 0:
		return Result{}, refusal.Conflict("outcome", "The account has been deleted.")
	}
	result, err := impose(ctx, tx, moderation.Kind(v.Outcome), Order{Account: r.Account, Reason: v.Reason, Seconds: v.Seconds})
	if err != nil {
		return Result{}, err
	}
	entry := tx.entry
	entry.Action, entry.Detail, entry.IdempotencyKey = string(v.Outcome), result.Detail, nil
	return result, moderation.Audit(ctx, tx, entry)
}

// recused returns the account whose reports are kept from the member of staff, or 0.
func (tx *Tx) recused() int64 { return moderation.Recused(tx.Staff.ID, tx.Staff.Role) }

// targetReport returns the open report in the path.
func (tx *Tx) targetReport(ctx context.Context) (moderation.Report, error) {
	r, err := moderation.ReportByID(ctx, tx, tx.ID, tx.recused())
	switch {
	case err != nil:
	case r.ClosedAt != nil:
		err = refusal.Conflict("", r.ClosedBy+" has closed this report already.")
	case r.AccountID != 0:
		_, err = tx.targetAccount(ctx, r.AccountID)
	}
	return r, err
}

func (tx *Tx) checkClaim(r moderation.Report) error {
	if r.ClaimedBy != "" && r.ClaimedBy != tx.Staff.Username {
		return refusal.Conflict("", r.ClaimedBy+" has claimed this report. Release it first.")
	}
	return nil
}

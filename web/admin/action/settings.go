package action

import (
	"cmp"
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"

	"github.com/jackc/pgx/v5"
)

// maxRetentionDays is the longest that chat can be kept, short of for ever.
const maxRetentionDays = 3650

// A Policy changes settings. Nil and empty fields are left alone.
type Policy struct {
	ChatRetentionDays *int32               `json:"chat_retention_days"`
	ClipRetentionDays *int32               `json:"clip_retention_days"`
	ClipMegabytes     *int32               `json:"clip_megabytes"`
	StaffNeedTOTP     *bool                `json:"staff_need_totp"`
	Registration      account.Registration `json:"registration"`
	Guests            account.Guests       `json:"guests"`
}

// SetPolicy changes how long chat and clips are kept, whether staff need a second factor, and who may register.
var SetPolicy = define(Action[Policy]{
	Name: "settings", Role: rules.Admin,
	API: "PATCH /settings", Form: "/settings", FormID: "settings",
	Do: func(ctx context.Context, tx *Tx, p Policy) (Result, error) {
		now, err := moderation.ReadSettings(ctx, tx)
		if err != nil {
			return Result{}, err
		}
		days := *cmp.Or(p.ChatRetentionDays, &now.ChatRetentionDays)
		totp := *cmp.Or(p.StaffNeedTOTP, &now.StaffNeedTOTP)
		if days < 0 || days > maxRetentionDays {
			return Result{}, refusal.Invalid("chat_retention_days",
				fmt.Sprintf("Give from 1 to %d days, or 0 to keep chat for ever.", maxRetentionDays))
		}
		clips, err := setClipLimits(ctx, tx, *cmp.Or(p.ClipRetentionDays, &now.ClipRetentionDays), *cmp.Or(p.ClipMegabytes, &now.ClipMegabytes))
		if err != nil {
			return Result{}, err
		}
		if totp != now.StaffNeedTOTP {
			if err := recheckStaffWithoutTOTP(ctx, tx.Tx); err != nil {
				return Result{}, err
			}
		}
		joining := account.Policy{Registration: cmp.Or(p.Registration, now.Registration), Guests: cmp.Or(p.Guests, now.Guests)}
		if err := account.SetPolicy(ctx, tx.Tx, now.Policy, joining); err != nil {
			return Result{}, err
		}
		detail := fmt.Sprintf("chat_retention_days=%d staff_need_totp=%t registration=%s guests=%s", days, totp, joining.Registration, joining.Guests)
		return Result{Detail: detail + " " + clips, Notice: "The settings are saved."}, store.New(tx).SetPolicy(ctx, days, totp)
	},
})

func setClipLimits(ctx context.Context, tx *Tx, days, megabytes int32) (detail string, err error) {
	if days < 1 || days > maxRetentionDays {
		return "", refusal.Invalid("clip_retention_days", fmt.Sprintf("Give from 1 to %d days.", maxRetentionDays))
	}
	if megabytes < 1 {
		return "", refusal.Invalid("clip_megabytes", "Give at least 1 MB.")
	}
	return fmt.Sprintf("clip_retention_days=%d clip_megabytes=%d", days, megabytes), store.New(tx).SetClipLimits(ctx, days, megabytes)
}

func recheckStaffWithoutTOTP(ctx context.Context, tx pgx.Tx) error {
	ids, err := store.New(tx).ListStaffWithoutAuthenticator(ctx)
	if err != nil {
		return fmt.Errorf("list the staff without a second factor: %w", err)
	}
	for _, id := range ids {
		if _, err := command.Queue(ctx, tx, command.Recheck{AccountID: id}); err != nil {
			return err
		}
	}
	return nil
}

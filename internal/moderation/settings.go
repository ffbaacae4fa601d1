package moderation

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// maxRetentionDays is the longest that chat can be kept, short of for ever.
const maxRetentionDays = 3650

const defaultMaintenanceMessage = "The game is closed for maintenance."

// Settings are what admins set in the panel, for the whole cluster.
type Settings struct {
	// Maintenance keeps everyone but staff out of the game.
	Maintenance        bool   `json:"maintenance"`
	MaintenanceMessage string `json:"maintenance_message"`
	// ChatRetentionDays is 0 to keep chat for ever.
	ChatRetentionDays int32 `json:"chat_retention_days"`
	// StaffNeedTOTP closes the admin port to accounts without a second factor, and
	// makes them mere players in the game.
	StaffNeedTOTP bool `json:"staff_need_totp"`
}

// ReadSettings returns the current settings.
func ReadSettings(ctx context.Context, db store.DBTX) (Settings, error) {
	row, err := store.New(db).GetSiteSettings(ctx)
	if err != nil {
		return Settings{}, fmt.Errorf("read site settings: %w", err)
	}
	return Settings{
		Maintenance:        row.Maintenance,
		MaintenanceMessage: row.MaintenanceMessage,
		ChatRetentionDays:  row.ChatRetentionDays,
		StaffNeedTOTP:      row.StaffNeedTotp,
	}, nil
}

// Maintenance reports whether only staff may play, and what to tell the rest.
func Maintenance(ctx context.Context, db store.DBTX) (on bool, message string, err error) {
	settings, err := ReadSettings(ctx, db)
	return settings.Maintenance, settings.MaintenanceMessage, err
}

// SetMaintenance turns maintenance on, which disconnects everyone but staff
// with message as the reason, or off.
func (s Staff) SetMaintenance(ctx context.Context, on bool, message string) (Receipt, error) {
	return s.act(ctx, account.Admin, func(tx pgx.Tx) (deed, error) {
		if !on {
			return deed{action: "maintenance.off"}, store.New(tx).SetMaintenance(ctx, false, "")
		}
		message, err := line("message", cmp.Or(text.Clean(message), defaultMaintenanceMessage), MaxReason)
		if err != nil {
			return deed{}, err
		}
		return deed{action: "maintenance.on", detail: message, command: command.Maintenance{Message: message}},
			store.New(tx).SetMaintenance(ctx, true, message)
	})
}

// A Policy changes settings. Nil fields are left alone.
type Policy struct {
	ChatRetentionDays *int32 `json:"chat_retention_days"`
	StaffNeedTOTP     *bool  `json:"staff_need_totp"`
}

// SetPolicy changes how long chat is kept, and whether staff need a second factor.
func (s Staff) SetPolicy(ctx context.Context, p Policy) error {
	_, err := s.act(ctx, account.Admin, func(tx pgx.Tx) (deed, error) {
		now, err := ReadSettings(ctx, tx)
		if err != nil {
			return deed{}, err
		}
		days := *cmp.Or(p.ChatRetentionDays, &now.ChatRetentionDays)
		totp := *cmp.Or(p.StaffNeedTOTP, &now.StaffNeedTOTP)
		if days < 0 || days > maxRetentionDays {
			return deed{}, refusal.Invalid("chat_retention_days",
				fmt.Sprintf("Give from 1 to %d days, or 0 to keep chat for ever.", maxRetentionDays))
		}
		if totp != now.StaffNeedTOTP {
			if err := recheckStaffWithoutTOTP(ctx, tx); err != nil {
				return deed{}, err
			}
		}
		return deed{action: "settings", detail: fmt.Sprintf("chat_retention_days=%d staff_need_totp=%t", days, totp)},
			store.New(tx).SetPolicy(ctx, days, totp)
	})
	return err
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

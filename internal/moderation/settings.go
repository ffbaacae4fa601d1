package moderation

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Settings are what admins set in the panel, for the whole cluster.
type Settings struct {
	// Maintenance keeps everyone but staff out of the game.
	Maintenance        bool   `json:"maintenance"`
	MaintenanceMessage string `json:"maintenance_message"`
	// ChatRetentionDays is 0 to keep chat for ever.
	ChatRetentionDays int32 `json:"chat_retention_days"`
	// Clips go once they are older than ClipRetentionDays, or all have over ClipMegabytes.
	ClipRetentionDays int32 `json:"clip_retention_days"`
	ClipMegabytes     int32 `json:"clip_megabytes"`
	// StaffNeedTOTP closes the admin port to accounts without a second factor, and
	// makes them mere players in the game.
	StaffNeedTOTP bool `json:"staff_need_totp"`
	account.Policy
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
		ClipRetentionDays:  row.ClipRetentionDays,
		ClipMegabytes:      row.ClipMegabytes,
		StaffNeedTOTP:      row.StaffNeedTotp,
		Policy:             account.Policy{Registration: account.Registration(row.Registration), Guests: account.Guests(row.Guests)},
	}, nil
}

package action

import (
	"cmp"
	"context"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
	view "github.com/waystone-mmo/waystone/views/admin"
)

const defaultMaintenanceMessage = "The game is closed for maintenance."

// MaintenanceInput turns maintenance on, with a message for players, or off.
type MaintenanceInput struct {
	On      *bool  `json:"on"`
	Message string `json:"message"`
}

// SetMaintenance begins maintenance, which disconnects everyone but staff, or ends it.
var SetMaintenance = define(Action[MaintenanceInput]{
	Name: "maintenance.on", Role: rules.Admin,
	API: "PUT /maintenance", Form: "/servers/maintenance", FormID: "maintenance", Dialog: view.MaintenanceDialog,
	Do: func(ctx context.Context, tx *Tx, in MaintenanceInput) (Result, error) {
		if in.On == nil {
			return Result{}, refusal.Invalid("on", `Give "on" as true or false.`)
		} else if !*in.On {
			tx.entry.Action = "maintenance.off"
			return Result{}, store.New(tx).SetMaintenance(ctx, false, "")
		}
		message, err := cleanLine("message", cmp.Or(text.Clean(in.Message), defaultMaintenanceMessage), MaxReason)
		if err == nil {
			err = store.New(tx).SetMaintenance(ctx, true, message)
		}
		return Result{Detail: message, Command: command.Maintenance{Message: message}}, err
	},
}, "maintenance.off")

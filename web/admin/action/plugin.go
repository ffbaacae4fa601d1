package action

import (
	"context"

	"github.com/waystone-mmo/waystone/internal/rules"
)

// A PluginRequest is a request to a plugin's page, such as "POST /plugins/lua/".
type PluginRequest struct{ Page, Request string }

// UsePlugin records that staff are about to change something on a plugin's page.
var UsePlugin = define(Action[PluginRequest]{
	Name: "plugin", Role: rules.Moderator,
	Do: func(_ context.Context, tx *Tx, in PluginRequest) (Result, error) {
		tx.entry.Target = in.Page
		request, err := cleanLine("address", in.Request, MaxReason)
		return Result{Detail: request}, err
	},
})

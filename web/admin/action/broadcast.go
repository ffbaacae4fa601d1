package action

import (
	"context"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/rules"
	view "github.com/waystone-mmo/waystone/views/admin"
)

// Broadcast shows a line to every player.
var Broadcast = define(Action[struct{ Text string }]{
	Name: "broadcast", Role: rules.Moderator,
	API: "POST /broadcasts", Form: "/broadcast", FormID: "broadcast", Dialog: view.BroadcastDialog,
	Do: func(_ context.Context, _ *Tx, in struct{ Text string }) (Result, error) {
		line, err := cleanLine("text", in.Text, MaxReason)
		return Result{Detail: line, Command: command.Broadcast{Text: line}}, err
	},
})

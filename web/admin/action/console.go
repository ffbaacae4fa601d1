package action

import (
	"context"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// Console runs a plugin's console command on every node. Each command has a
// lowest role of its own, which the nodes check.
var Console = define(Action[struct{ Line string }]{
	Name: "console", Role: rules.Moderator,
	API: "POST /console", Form: "/console", FormID: "console",
	Do: func(_ context.Context, tx *Tx, in struct{ Line string }) (Result, error) {
		line, err := cleanLine("line", in.Line, MaxReason)
		return Result{Detail: line, Command: command.Console{Line: line, Role: string(tx.Staff.Role)}}, err
	},
})

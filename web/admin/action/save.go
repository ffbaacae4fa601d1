package action

import (
	"context"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// Save has every node write its characters and zones now.
var Save = define(Action[struct{}]{
	Name: "save", Role: rules.Admin,
	API: "POST /saves", Form: "/servers/save",
	Do: func(context.Context, *Tx, struct{}) (Result, error) { return Result{Command: command.Save{}}, nil },
})

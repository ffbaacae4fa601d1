package action

import (
	"context"
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Drain moves a node's players to other nodes, and keeps new ones away from it.
var Drain = define(Action[struct{}]{
	Name: "drain", Role: rules.Admin,
	API: "POST /nodes/{id}/drain", Form: "/nodes/{id}/drain",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		nodes, err := store.New(tx).MonitorNodes(ctx)
		if err != nil {
			return Result{}, fmt.Errorf("read nodes: %w", err)
		}
		i := slices.IndexFunc(nodes, func(n store.MonitorNodesRow) bool { return n.ID == tx.ID && n.Alive })
		if i < 0 {
			return Result{}, refusal.NotFound("That node is not running.")
		}
		tx.entry.Target = nodes[i].Name
		return Result{Command: command.Drain{NodeID: tx.ID}}, nil
	},
})

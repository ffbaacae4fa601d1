package moderation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// maxCountdownSeconds is the longest countdown to a restart.
const maxCountdownSeconds = 24 * 60 * 60

// Broadcast shows a line to every player.
func (s Staff) Broadcast(ctx context.Context, message string) (Receipt, error) {
	return s.act(ctx, account.Moderator, func(pgx.Tx) (deed, error) {
		message, err := line("text", message, MaxReason)
		return deed{action: "broadcast", detail: message, command: command.Broadcast{Text: message}}, err
	})
}

// Save has every node write its characters and zones now.
func (s Staff) Save(ctx context.Context) (Receipt, error) {
	return s.act(ctx, account.Admin, func(pgx.Tx) (deed, error) {
		return deed{action: "save", command: command.Save{}}, nil
	})
}

// Restart counts down in chat, then restarts every game server. The reason is
// optional.
func (s Staff) Restart(ctx context.Context, seconds int64, reason string) (Receipt, error) {
	return s.act(ctx, account.Admin, func(pgx.Tx) (d deed, err error) {
		if seconds < 1 || seconds > maxCountdownSeconds {
			return d, refusal.Invalid("seconds", "Give a countdown from one second to a day.")
		}
		detail := "in " + spell(seconds)
		if reason = text.Clean(reason); reason != "" {
			reason, err = line("reason", reason, MaxReason)
			detail += ": " + reason
		}
		return deed{
			action: "restart", detail: detail,
			command: command.Restart{After: time.Duration(seconds) * time.Second, Reason: reason},
		}, err
	})
}

// CancelRestart ends the countdown of [Staff.Restart].
func (s Staff) CancelRestart(ctx context.Context) (Receipt, error) {
	return s.act(ctx, account.Admin, func(pgx.Tx) (deed, error) {
		return deed{action: "restart.cancel", command: command.CancelRestart{}}, nil
	})
}

// Drain moves a node's players to other nodes, and keeps new ones away from it.
func (s Staff) Drain(ctx context.Context, nodeID int64) (Receipt, error) {
	return s.act(ctx, account.Admin, func(tx pgx.Tx) (deed, error) {
		nodes, err := store.New(tx).MonitorNodes(ctx)
		if err != nil {
			return deed{}, fmt.Errorf("read nodes: %w", err)
		}
		i := slices.IndexFunc(nodes, func(n store.MonitorNodesRow) bool { return n.ID == nodeID && n.Alive })
		if i < 0 {
			return deed{}, refusal.NotFound("That node is not running.")
		}
		return deed{action: "drain", target: nodes[i].Name, command: command.Drain{NodeID: nodeID}}, nil
	})
}

// Console runs a plugin's console command on every node. Each command has a
// lowest role of its own, which the nodes check.
func (s Staff) Console(ctx context.Context, input string) (Receipt, error) {
	return s.act(ctx, account.Moderator, func(pgx.Tx) (deed, error) {
		input, err := line("line", input, MaxReason)
		return deed{action: "console", detail: input, command: command.Console{Line: input, Role: string(s.Role)}}, err
	})
}

// UsePlugin records that s is about to change something on a plugin's page.
func (s Staff) UsePlugin(ctx context.Context, page, request string) error {
	_, err := s.act(ctx, account.Moderator, func(pgx.Tx) (deed, error) {
		request, err := line("address", request, MaxReason)
		return deed{action: "plugin", target: page, detail: request}, err
	})
	return err
}

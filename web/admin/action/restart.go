package action

import (
	"context"
	"time"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/text"
)

const maxCountdownSeconds = 24 * 60 * 60

// A Countdown leads to a restart. Its reason is optional.
type Countdown struct {
	Seconds int64  `json:"seconds"`
	Reason  string `json:"reason"`
}

// Restart counts down in chat, then restarts every game server.
var Restart = define(Action[Countdown]{
	Name: "restart", Role: rules.Admin,
	API: "POST /restart", Form: "/servers/restart", FormID: "restart",
	Do: func(_ context.Context, _ *Tx, in Countdown) (_ Result, err error) {
		if in.Seconds < 1 || in.Seconds > maxCountdownSeconds {
			return Result{}, refusal.Invalid("seconds", "Give a countdown from one second to a day.")
		}
		detail, reason := "in "+formatSeconds(in.Seconds), text.Clean(in.Reason)
		if reason != "" {
			reason, err = cleanLine("reason", reason, MaxReason)
			detail += ": " + reason
		}
		return Result{Detail: detail, Command: command.Restart{After: time.Duration(in.Seconds) * time.Second, Reason: reason}}, err
	},
})

// CancelRestart ends the countdown of [Restart].
var CancelRestart = define(Action[struct{}]{
	Name: "restart.cancel", Role: rules.Admin,
	API: "DELETE /restart", Form: "/servers/cancel",
	Do: func(context.Context, *Tx, struct{}) (Result, error) {
		return Result{Command: command.CancelRestart{}}, nil
	},
})

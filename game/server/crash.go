package server

import (
	"context"
	"strings"

	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// crash ends the node without saving, since its state cannot be trusted.
func (n *node) crash(cause error, stack []byte) {
	n.recordCrash("", cause, stack)
	n.end(cause)
}

// recordCrash tells the log, the metrics and the dashboard. An empty zone stands
// for the whole node.
func (n *node) recordCrash(zone string, cause error, stack []byte) {
	part := "zone"
	if zone == "" {
		part = "node"
	}
	n.metrics.Crashes.WithLabelValues(part).Inc()
	n.tasks.Log.Error("the "+part+" crashed, and restarts from its last save", "zone", zone, "error", cause, "stack", string(stack))

	message, _, _ := strings.Cut(cause.Error(), "\n")
	if stack == nil {
		stack = []byte(cause.Error())
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(n.tasks.Context), task.QueryTimeout)
	defer cancel()
	err := store.New(n.cfg.Pool).RecordCrash(ctx, store.RecordCrashParams{
		Node: n.spec.Name, Zone: zone, Message: text.Clean(message), Stack: text.Storable(string(stack)),
	})
	if err != nil {
		n.tasks.Log.Error("record the crash for the dashboard", "error", err)
	}
}

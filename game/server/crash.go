package server

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// recoverTo, when deferred, turns a panic into a call of handle.
func recoverTo(handle func(cause error, stack []byte)) {
	if value := recover(); value != nil {
		handle(fmt.Errorf("panic: %v", value), debug.Stack())
	}
}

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
	n.metrics.crashes.WithLabelValues(part).Inc()
	n.log.Error("the "+part+" crashed, and restarts from its last save", "zone", zone, "error", cause, "stack", string(stack))

	message, _, _ := strings.Cut(cause.Error(), "\n")
	if stack == nil {
		stack = []byte(cause.Error())
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(n.ctx), queryTimeout)
	defer cancel()
	err := store.New(n.cfg.Pool).RecordCrash(ctx, store.RecordCrashParams{
		Node: n.spec.Name, Zone: zone, Message: text.Clean(message), Stack: text.Storable(string(stack)),
	})
	if err != nil {
		n.log.Error("record the crash for the dashboard", "error", err)
	}
}

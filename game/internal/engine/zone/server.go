package zone

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// Process is what plugins reach through game.Server.
type Process struct {
	// Node is the node's name, or empty where no zone runs.
	Node  string
	World string
	DB    *sql.DB
	Bus   bus.Bus

	Directory game.Directory
	Outbox    Outbox
	Scheduler Scheduler
	// Send, in tests, stands in for operation.Send.
	Send func(context.Context, operation.Request) ([]byte, error)
}

// Connect gives plugins their process. Call it before [Runtime.Start], and before
// serving their pages.
func (rt *Runtime) Connect(process Process) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.process = process
}

// A server is one plugin's game.Server.
type server struct {
	backend.Seal
	rt     *Runtime
	plugin *plugin
}

func (s *setup) Server() game.Server { return &server{rt: s.rt, plugin: s.plugin} }

func (s *server) process() Process {
	s.rt.mu.Lock()
	defer s.rt.mu.Unlock()
	return s.rt.process
}

func (s *server) Name() string { return s.process().Node }

// SQL returns the plugins' database, for the process to give it a pool.
func (rt *Runtime) SQL() *postgres.Handle { return &rt.sql }

func (s *server) SQL() game.DB { return s.rt.SQL() }

func (s *server) DB() *sql.DB { return s.process().DB }

func (s *server) topic(name string) string { return "plugin." + s.plugin.ID + "." + name }

func (s *server) Publish(topic string, payload []byte) {
	if b := s.process().Bus; b != nil {
		b.Publish(s.topic(topic), slices.Clone(payload))
	}
}

func (s *server) Subscribe(topic string, deliver func([]byte)) (cancel func()) {
	b := s.process().Bus
	if b == nil {
		return func() {}
	}
	o := owner{s.plugin, "subscription " + topic}
	return b.Subscribe(s.topic(topic), func(payload []byte) {
		_ = o.protect(func() error { // a panic has been counted, and nobody waits for a result
			deliver(payload)
			return nil
		})
	})
}

func (s *server) EachZone(ctx context.Context, visit func(game.Zone)) error {
	s.rt.mu.Lock()
	zones := slices.Clone(s.rt.zones)
	s.rt.mu.Unlock()

	for _, z := range zones {
		result := make(chan error, 1)
		posted := z.Post(func() {
			result <- z.run(owner{s.plugin, "EachZone"}, func() error {
				if ctx.Err() == nil { // otherwise the caller has gone on
					visit(z)
				}
				return ctx.Err()
			})
		})
		if !posted && z.ctx.Err() == nil {
			return fmt.Errorf("zone %s: %w", z.ID(), game.ErrBusy)
		}
		select {
		case err := <-result:
			if err != nil {
				return fmt.Errorf("zone %s: %w", z.ID(), err)
			}
		case <-z.ctx.Done(): // it has closed, and is no longer one of the node's zones
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

package zone

import (
	"context"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// deletionHook is called when the hook runs, by when the content has been read.
func (rt *Runtime) deletionHook(o owner) operation.DeletionHook {
	return operation.DeletionHook{Plugin: rt.pluginOf(o), Name: o.plugin.ID + ": " + o.name}
}

// Each hook goes first in its list, so that a plugin can still use those that it requires.

func (s *setup) OnCharacterDeleted(hook func(context.Context, game.Tx, bool) error) {
	o, hooks := s.owner("character deleted"), &s.rt.catalog.Hooks
	hooks.CharacterDeleted = slices.Insert(hooks.CharacterDeleted, 0, func(ctx context.Context, db gameinfo.Tx, id int64, permanent bool) error {
		return s.rt.deletionHook(o).Run(ctx, db, id, func(ctx context.Context, tx game.Tx) error { return hook(ctx, tx, permanent) })
	})
}

func (s *setup) OnAccountDeleted(hook func(context.Context, game.Tx, int64) error) {
	o, hooks := s.owner("account deleted"), &s.rt.catalog.Hooks
	hooks.AccountDeleted = slices.Insert(hooks.AccountDeleted, 0, func(ctx context.Context, db gameinfo.Tx, id int64) error {
		return s.rt.deletionHook(o).Run(ctx, db, 0, func(ctx context.Context, tx game.Tx) error { return hook(ctx, tx, id) })
	})
}

func (s *setup) OnExport(hook func(context.Context, int64) (any, error)) { s.export(s.plugin.ID, hook) }

func (s *setup) ExportState(key string) {
	s.export(key, func(ctx context.Context, accountID int64) (any, error) {
		return operation.SavedStates(ctx, &s.rt.sql, accountID, key)
	})
}

func (s *setup) export(name string, hook func(context.Context, int64) (any, error)) {
	o, hooks := s.owner("export"), &s.rt.catalog.Hooks
	if hooks.Exports[name] != nil {
		s.failf("%s is exported twice", name)
	} else if hooks.Exports == nil {
		hooks.Exports = map[string]func(context.Context, int64) (any, error){}
	}
	hooks.Exports[name] = func(ctx context.Context, accountID int64) (part any, err error) {
		err = o.protect(func() (err error) {
			part, err = hook(ctx, accountID)
			return err
		})
		return part, err
	}
}

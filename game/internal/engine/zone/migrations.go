package zone

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// Migrations returns the plugins' migrations, in the order of starting. It sets no
// plugin up, so it needs no content.
func Migrations(plugins []game.Plugin) (steps []postgres.PluginMigration, err error) {
	if plugins, err = order(plugins); err != nil {
		return nil, err
	}
	for _, p := range plugins {
		if p.Migrations == nil {
			continue
		}
		own, err := postgres.ReadPluginMigrations(p.ID, p.Migrations)
		if err != nil {
			return nil, err
		}
		steps = append(steps, own...)
	}
	return steps, nil
}

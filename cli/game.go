package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/game/server"
)

type gameCommand struct {
	processSettings
	config.Game `group:"Game server:"`
}

func (c *gameCommand) Run(ctx context.Context, app *app) error {
	return app.runProcess(ctx, c.processSettings, nil, &c.Game)
}

// loadGame sets the plugins up and reads the content.
func (a *app) loadGame(source contentSource) (*server.Game, error) {
	game, err := server.Load(server.Source{Plugins: a.plugins, Content: source.files, Getenv: a.env.Setting, Log: a.log})
	if err != nil {
		return nil, fmt.Errorf("cannot load the game from %s:\n%w", source.name, err)
	}
	return game, nil
}

// openNode binds the game port.
func (p *process) openNode(ctx context.Context, settings config.Game) (err error) {
	p.node, err = server.New(ctx, server.Config{
		Game: p.game, Pool: p.db.gamePool, Bus: p.bus, Log: p.app.log, Metrics: p.metrics,
		Name: settings.NodeName, World: string(settings.World),
		Addr: string(settings.GameAddr), PublicAddr: settings.PublicAddr.String(), PrivateAddr: settings.PrivateAddr.String(),
		MaxPlayers: int(settings.MaxPlayers), MaxPerAccount: int(settings.MaxPerAccount), TrustedProxies: p.settings.TrustedProxies,
		RequireDTLS: settings.DTLS == "required", CertFile: settings.DTLSCert, KeyFile: settings.DTLSKey,
		Timeout: time.Duration(settings.ClientTimeout), Lease: time.Duration(p.settings.Lease),
	})
	if err != nil {
		return explainListen(err, string(settings.GameAddr), "WAYSTONE_GAME_ADDR")
	}
	p.show("Game", p.node.Addr().String())
	return nil
}

// serveGame runs the node. Its error is not wrapped: a last save that ran out of
// time is a cancellation too, and must not pass for a clean stop.
func (p *process) serveGame(ctx context.Context) error {
	if err := p.node.Serve(ctx); err != nil {
		return errors.New(err.Error())
	}
	return nil
}

package lua

import (
	"context"
	"errors"
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// vaultPrefix begins the names of the vaults that scripts may use. Other plugins' vaults
// go with rows of their tables, which a script's move would leave wrong.
const vaultPrefix = ID + "."

// addVaults lets scripts keep items and gold in vaults of their own.
func (in *interpreter) addVaults() {
	in.define(in.state.G.Global, map[string]any{
		"vault":          func(kind string, id int64) string { return fmt.Sprintf("%s%s:%d", vaultPrefix, kind, id) },
		"vault_contents": in.vaultContents,
	})
}

func checkVault(vault game.Holder) error {
	if !strings.HasPrefix(string(vault), vaultPrefix) {
		return fmt.Errorf("%.100q is not a vault of the scripts: name one with vault(kind, id)", vault)
	}
	return nil
}

func (in *interpreter) vaultContents(z game.Zone, vault game.Holder, done *glua.LFunction) error {
	if err := checkVault(vault); err != nil {
		return err
	}
	calledAt := in.state.Where(1)
	game.Go(z, func(ctx context.Context) ([]game.Goods, error) { return in.plugin.server.Contents(ctx, vault) }, func(all []game.Goods, err error) {
		if err == nil {
			_, _ = in.call(done, all[0]) // reported, and nobody else waits for it
			return
		}
		if _, denied := errors.AsType[game.Denial](err); !denied {
			in.plugin.report(in, fmt.Errorf("%s %w", calledAt, err))
			err = errScript
		}
		_, _ = in.call(done, nil, err)
	})
	return nil
}

// uniqueOf returns nil, which a script can test, for an item that p lacks.
func uniqueOf(p game.Player, id int64) *game.Unique {
	if u, has := p.Unique(id); has {
		return &u
	}
	return nil
}

// toProperty converts what a script gives for an any, such as a property of a unique item.
func toProperty(value glua.LValue) (any, error) {
	switch value := value.(type) {
	case glua.LBool:
		return bool(value), nil
	case glua.LString:
		return toText(value)
	case glua.LNumber:
		return toFloat(value)
	}
	return nil, mismatch("a string, a number or a boolean", value)
}

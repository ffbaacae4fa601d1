package game

import (
	"context"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// DataHooks is the part of [Setup] for a plugin that keeps data about players. The hooks
// run in the web process, so they can use no zone, and nothing that [Setup.OnStart] makes.
//
// Those for deletion run in the deleting transaction, and a plugin's before those of the
// plugins that it requires. An error stops the deletion. They may be rolled back and run
// again, and can move what is in vaults, but not what is in a bag.
type DataHooks interface {
	// OnCharacterDeleted runs hook when [Tx.Character] is deleted. Its owner can restore it
	// for 30 days, so pass on what others wait for, and keep what is its own. hook runs
	// again, with permanent set, just before the row is removed. If the whole account
	// is deleted, that is the only time.
	OnCharacterDeleted(hook func(ctx context.Context, tx Tx, permanent bool) error)
	// OnAccountDeleted runs hook just before an account's row is removed, after the hooks
	// for its characters.
	OnAccountDeleted(hook func(ctx context.Context, tx Tx, accountID int64) error)
	// OnExport puts what hook returns, as JSON, in the download of an account's data,
	// under the plugin's id. A plugin has at most one.
	OnExport(hook func(ctx context.Context, accountID int64) (any, error))
}

// ExportState puts each character's value of state in the download of its account's
// data. Other saved state stays hidden from the player.
func ExportState[T any](s Setup, state State[Player, T]) {
	s.(backend.DataSetup).ExportState(state.key)
}

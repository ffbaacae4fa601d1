package backend

import (
	"context"
	"reflect"
)

// DataSetup is the other side of a game.Setup, for a plugin's data.
type DataSetup interface {
	// Vault returns the name with the plugin's id before it.
	Vault(name string) string
	// Operation is given the types that travel as JSON, to check them.
	Operation(name string, types []reflect.Type, run RunOperation) Operation
	ExportState(key string)
}

// DataServer is the other side of a game.Server, for game.Transact.
type DataServer interface {
	Transact(ctx context.Context, name, key string, result reflect.Type, run RunOperation) ([]byte, error)
}

// RunOperation is the body of an operation. tx is a game.Tx, and the bytes are JSON.
type RunOperation func(ctx context.Context, tx any, args []byte) (result []byte, err error)

// Operation is the other side of a game.Operation.
type Operation interface {
	Before(hook func(player any, args []byte) error)
	// Check is given the result of a run that has been rolled back.
	Check(hook func(player any, args, result []byte) error)
	After(hook func(player any, args, result []byte) error)
	// Start passes invalid to done, later, if it is not nil. player is a game.Player.
	Start(player any, key string, args []byte, invalid error, done func(result []byte, err error))
	Run(ctx context.Context, characterID int64, key string, args []byte) (result []byte, err error)
}

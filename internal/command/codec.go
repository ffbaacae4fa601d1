package command

import (
	"encoding/json"
	"fmt"
)

// decode rebuilds a command from its row. A kind that it does not know comes
// from a newer release, in the middle of a rolling upgrade.
func decode(kind string, arguments []byte) (Command, error) {
	for _, k := range kinds {
		if k.name == kind {
			return k.decode(arguments)
		}
	}
	return nil, fmt.Errorf("this server is too old for the command %q", kind)
}

type kind struct {
	name   string
	decode func([]byte) (Command, error)
}

var kinds = []kind{
	kindOf[Kick](), kindOf[Recheck](), kindOf[Broadcast](), kindOf[Edit](), kindOf[Maintenance](),
	kindOf[Save](), kindOf[Restart](), kindOf[CancelRestart](), kindOf[Drain](), kindOf[Console](),
}

func kindOf[C Command]() kind {
	var zero C
	return kind{name: zero.kind(), decode: func(arguments []byte) (Command, error) {
		var cmd C
		if err := json.Unmarshal(arguments, &cmd); err != nil {
			return nil, fmt.Errorf("read the command %q: %w", cmd.kind(), err)
		}
		return cmd, nil
	}}
}

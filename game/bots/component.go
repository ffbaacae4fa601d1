package bots

import (
	"encoding/json"

	"github.com/waystone-mmo/waystone/game"
)

// kinds has a node's number for each component that it shares with a client.
type kinds map[string]uint8

// kindsIn reads the reply to a join that succeeded.
func kindsIn(reply []byte) (kinds, error) {
	var accepted struct {
		Components kinds `json:"components"`
	}
	err := json.Unmarshal(reply, &accepted)
	return accepted.Components, err
}

// Read returns e's component, if the client has been sent it. The component must be
// among [Options.Components].
func Read[T any](e Entity, component game.Component[T]) (value T, ok bool) {
	kind, shared := e.kinds[component.Name]
	if !shared {
		return value, false
	}
	return component.Decode(e.Components[kind])
}

package join

import (
	"encoding/json"

	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
)

// ComponentPrefix is put before a component's name in the join's contract, where a
// group may have the same name.
const ComponentPrefix = "component."

// A Component is what a join needs of one that the server serves.
type Component struct {
	Name, Hash string
	Kind       uint8
}

// ComponentsOf works out the hashes once, for all joins.
func ComponentsOf(served []zone.ServedComponent) (components []Component) {
	for _, c := range served {
		components = append(components, Component{c.Name, c.Hash(), c.Kind})
	}
	return components
}

// acceptance compares the client's components with the server's, and returns the
// reply for a join that succeeds. It has the kind of each that both sides have.
func (r request) acceptance(served []Component) ([]byte, error) {
	kinds := map[string]uint8{}
	for _, c := range served {
		switch hash, sent := r.Contract[ComponentPrefix+c.Name]; {
		case sent && hash != c.Hash:
			return nil, reason.Outdated("component " + c.Name)
		case sent:
			kinds[c.Name] = c.Kind
		}
	}
	return json.Marshal(struct {
		OK         bool             `json:"ok"`
		Components map[string]uint8 `json:"components,omitempty"`
	}{true, kinds})
}

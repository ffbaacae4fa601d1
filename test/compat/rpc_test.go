package compat

import (
	"fmt"
	"testing"

	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// A group's hash covers all of its methods, so it cannot gain one either, nor a component a field.
func TestRPCGroups(t *testing.T) {
	var facts []string
	for _, group := range rpc.Groups {
		facts = append(facts, group.Name+" hash "+group.Hash())
		for id, method := range group.Methods {
			var args []string
			for _, arg := range method.Args {
				args = append(args, string(arg.Type))
			}
			facts = append(facts, fmt.Sprintf("%s %02d %s%v from_client=%t reliable=%t", group.Name, id, method.Name, args, method.FromClient, method.Reliable))
		}
	}
	for _, component := range rpc.Components {
		name := "component " + component.Name
		facts = append(facts, name+" hash "+component.Hash(), fmt.Sprint(name, " is for ", component.Audience))
		for i, field := range component.Fields {
			facts = append(facts, fmt.Sprintf("%s %02d %s %s", name, i, field.Name, field.Type))
		}
	}
	hold(t, "rpc.txt", facts)
}

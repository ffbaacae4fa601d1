package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestThePublicAddressOfAKubernetesNode(t *testing.T) {
	const (
		internal = `{"type": "InternalIP", "address": "10.0.0.5"}`
		external = `{"type": "ExternalIP", "address": "2001:db8::5"}, {"type": "ExternalIP", "address": "203.0.113.5"}, {"type": "ExternalIP", "address": "203.0.113.6"}`
	)
	for _, test := range []struct{ provider, addresses, annotation, want string }{
		{"aws:///eu-west-1a/i-1", internal + "," + external, "", "203.0.113.5:0"},
		{"gce://project/zone/name", internal, "", "it has no ExternalIP"},
		{"azure:///subscriptions/1", internal, "play.example.com:7000", "play.example.com:7000"},
		{"", internal, "http://example.com/", "in its annotation waystone/public-addr, write a HOST"},
		{"k3s://box", internal, "", "10.0.0.5:0"},
	} {
		var node kubernetesNode
		object := fmt.Sprintf(`{"metadata": {"annotations": {"waystone/public-addr": %q}}, "spec": {"providerID": %q}, "status": {"addresses": [%s]}}`,
			test.annotation, test.provider, test.addresses)
		if err := json.Unmarshal([]byte(object), &node); err != nil {
			t.Fatal(err)
		}
		if addr, err := node.publicAddr(); !strings.HasPrefix(addr.String()+fmt.Sprint(err), test.want) {
			t.Errorf("%+v: got %v, %v", test, addr, err)
		}
	}
}

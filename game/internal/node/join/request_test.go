package join

import (
	"encoding/json"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/node/admission"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

func FuzzRequest(f *testing.F) {
	f.Add([]byte(`{"token": "a.b.c"}`))
	f.Add([]byte(`{"token": " a ", "content": "x", "contract": {"Chat": "y", "movement": "z"}}`))
	f.Add([]byte(`{"token": 7, "contract": [[[]]]}`))
	f.Add([]byte("\xff\x00"))
	served, err := session.NewGroups(nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		h, err := parseRequest(data)
		if err == nil {
			if h.Token == "" {
				t.Fatal("a join without a token was accepted")
			}
			_, err = h.checkVersion(served, "content")
		}
		if err != nil {
			why, ordinary := reason.For(err)
			if reply, _ := json.Marshal(why); !ordinary || why.Message == "" || len(reply) > 200 {
				t.Fatalf("refused with %s for %v", reply, err)
			}
		}
	})
}

func TestAFullNodeSendsANewcomerOnOrQueuesThem(t *testing.T) {
	peers := []cluster.Peer{{Room: 1, Endpoint: cluster.Endpoint{Host: "second"}}}
	h := &Handler{Gate: admission.NewGate(1, 4), Peers: func() []cluster.Peer { return peers }, Draining: func() bool { return false }}
	if err := h.takePlace(admission.Applicant{Character: 1}); err != nil {
		t.Fatal(err)
	}
	if why, _ := reason.For(h.takePlace(admission.Applicant{Character: 2})); why.Code != "redirect" || why.Host != "second" {
		t.Errorf("with room elsewhere: %+v", why)
	}
	peers = nil
	if why, _ := reason.For(h.takePlace(admission.Applicant{Character: 2})); why.Code != "queued" || why.Place != 1 {
		t.Errorf("with none: %+v", why)
	}
}

package contract

import (
	"flag"
	"os"
	"testing"

	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const stock = "../../rpc_contract.json"

var update = flag.Bool("update", false, "regenerate the stock files without building the waystone command")

func TestStockFilesAgreeWithContract(t *testing.T) {
	if *update {
		if _, err := Generate(stock); err != nil {
			t.Fatal(err)
		}
	}
	problems, err := Check(stock)
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range problems {
		t.Error(problem)
	}
}

// The scripts carry the hashes that the generator worked out, and the server
// works out its own from the generated Go.
func TestStockHashesAreTheServers(t *testing.T) {
	data, err := os.ReadFile(stock)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	if len(c.Groups) != len(rpc.Groups) {
		t.Fatalf("the contract has %d groups and the server %d", len(c.Groups), len(rpc.Groups))
	}
	for i, g := range c.Groups {
		if got, want := g.Hash(), rpc.Groups[i].Hash(); got != want {
			t.Errorf("%s: scripts say %s and the server %s", g.Name, got, want)
		}
	}
}

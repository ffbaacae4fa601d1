package contract

import (
	"flag"
	"testing"
)

var update = flag.Bool("update", false, "regenerate the stock files, for when the waystone binary does not build without them")

func TestStockFilesAgreeWithContract(t *testing.T) {
	const stock = "../../rpc_contract.json"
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

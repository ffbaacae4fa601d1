package account_test

import (
	"errors"
	"testing"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestNobodyCanPassForTheCommandLine(t *testing.T) {
	pool := dbtest.New(t)
	for name, want := range map[string]error{
		"console": account.ErrTaken, "CONSOLE": account.ErrTaken, "conso1e": account.ErrTaken, "consoIe": account.ErrTaken, "consoles": nil,
	} {
		if _, err := account.Create(t.Context(), pool, account.New{Username: name, NoPassword: true}); !errors.Is(err, want) {
			t.Errorf("%s gives %v, want %v", name, err, want)
		}
	}
}

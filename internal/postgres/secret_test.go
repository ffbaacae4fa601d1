package postgres_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestRacingProcessesAgreeAndLaterOnesDoNotGenerate(t *testing.T) {
	pool := dbtest.New(t)
	values := make([][]byte, 4)
	var generating, done sync.WaitGroup
	generating.Add(len(values))
	for i := range values {
		done.Go(func() {
			var err error
			values[i], err = postgres.EnsureSecret(t.Context(), pool, "key", func() ([]byte, error) {
				generating.Done()
				generating.Wait()
				return []byte(rand.Text()), nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	done.Wait()

	broken := errors.New("no entropy")
	fail := func() ([]byte, error) { return nil, broken }
	stored, err := postgres.EnsureSecret(t.Context(), pool, "key", fail)
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range values {
		if !bytes.Equal(value, stored) {
			t.Errorf("one process got %q, but %q is stored", value, stored)
		}
	}
	if _, err := postgres.EnsureSecret(t.Context(), pool, "other", fail); !errors.Is(err, broken) {
		t.Errorf("got %v, want the generator's error", err)
	}
}

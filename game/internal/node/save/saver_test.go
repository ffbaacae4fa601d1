package save

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// A fakeStore keeps the X of each character, and fails while it is down.
type fakeStore struct {
	down  atomic.Bool
	saved sync.Map
}

func (f *fakeStore) Save(ctx context.Context, saves []cluster.Save) (cluster.Unsaved, error) {
	return f.SaveAndRelease(ctx, saves)
}

func (f *fakeStore) SaveAndRelease(_ context.Context, saves []cluster.Save) (cluster.Unsaved, error) {
	if f.down.Load() {
		return cluster.Unsaved{}, errors.New("the database is down")
	}
	for _, save := range saves {
		f.saved.Store(save.Lease.CharacterID, save.State.X)
	}
	return cluster.Unsaved{}, nil
}

func TestALastSaveWaitsThroughAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tasks, db := task.NewGroup(t.Context(), slog.New(slog.DiscardHandler)), &fakeStore{}
		defer tasks.Stop()
		s := New(Config{Tasks: tasks, Store: db})
		tasks.Go(s.WriteDepartures)

		db.down.Store(true)
		time.AfterFunc(time.Minute, func() { db.down.Store(false) })
		s.Depart(cluster.Save{Lease: cluster.Lease{CharacterID: 1}, State: cluster.State{X: 7}})
		if x, _ := db.saved.Load(int64(1)); x != 7.0 || s.Unsaved() != 0 {
			t.Errorf("x is %v, and %d are unsaved", x, s.Unsaved())
		}
	})
}

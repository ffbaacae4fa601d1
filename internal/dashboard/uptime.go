package dashboard

import (
	"context"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/internal/store"
)

// UptimeSlot is the unit in which uptime is counted. A world is up for a slot if
// [RecordUptime] saw a live node of it at any moment of the slot.
const UptimeSlot = 10 * time.Second

// RecordUptime notes which worlds are up now. Call it at least twice a [UptimeSlot], from
// any number of processes. Time for which nobody calls it counts as down.
func RecordUptime(ctx context.Context, db store.DBTX) error {
	if err := store.New(db).RecordUptime(ctx, int32(UptimeSlot.Seconds())); err != nil {
		return fmt.Errorf("record uptime: %w", err)
	}
	return nil
}

// An UptimeSpan is some time for which a world was watched.
type UptimeSpan struct {
	// Watched is zero before the world first ran.
	Watched time.Duration
	Down    time.Duration
}

// Share returns the part of the span for which the world was up, from 0 to 1.
func (s UptimeSpan) Share() float64 {
	if s.Watched == 0 {
		return 0
	}
	return 1 - s.Down.Seconds()/s.Watched.Seconds()
}

// An UptimeDay is one UTC day of a world.
type UptimeDay struct {
	Date time.Time
	UptimeSpan
}

// A WorldUptime is one world's history, oldest day first, and the sum of it.
type WorldUptime struct {
	Name string
	Days []UptimeDay
	UptimeSpan
}

// UptimeHistory returns the last days of every world, today included.
func UptimeHistory(ctx context.Context, db store.DBTX, days int) ([]WorldUptime, error) {
	rows, err := store.New(db).UptimeDays(ctx, int32(days))
	if err != nil {
		return nil, fmt.Errorf("read uptime: %w", err)
	}
	var worlds []WorldUptime
	for _, row := range rows {
		if len(worlds) == 0 || worlds[len(worlds)-1].Name != row.World {
			worlds = append(worlds, WorldUptime{Name: row.World})
		}
		day := UptimeDay{Date: row.Day.UTC()}
		day.Watched = time.Duration(max(row.WatchedSeconds, 0)) * time.Second
		// Only whole slots count as down: the current one may yet be recorded.
		day.Down = max(day.Watched-time.Duration(row.UpSeconds)*time.Second, 0).Truncate(UptimeSlot)

		world := &worlds[len(worlds)-1]
		world.Days = append(world.Days, day)
		world.Watched += day.Watched
		world.Down += day.Down
	}
	return worlds, nil
}

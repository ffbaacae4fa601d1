package dashboard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/internal/store"
)

// lastStoreTimeout is how long a shutdown waits for the last seconds to be stored.
const lastStoreTimeout = time.Second

// History returns the figures of the last span, oldest first: one a second up
// to [RecentSpan], and otherwise one a minute. Time in which no web process ran
// has none.
func (m *Monitor) History(ctx context.Context, span time.Duration) ([]Figures, error) {
	since, err := time.Now().Add(-span), m.restore(ctx)
	if span <= RecentSpan { // which has something to show while the database is away
		return m.secondsSince(since), nil
	}
	if err != nil {
		return nil, err
	}
	rows, err := store.New(m.db).FiguresSince(ctx, since)
	if err != nil {
		return nil, fmt.Errorf("read figures: %w", err)
	}
	figures := make([]Figures, len(rows))
	for i, row := range rows {
		figures[i] = Figures(row)
		figures[i].At = row.At.UTC()
		since = row.At.Add(time.Minute)
	}
	return append(figures, Coarsen(m.secondsSince(since), time.Minute)...), nil
}

func (m *Monitor) secondsSince(since time.Time) []Figures {
	m.mu.Lock()
	defer m.mu.Unlock()
	first, _ := slices.BinarySearchFunc(m.recent, since, func(f Figures, t time.Time) int { return f.At.Compare(t) })
	return slices.Clone(m.recent[first:])
}

// storeMinutes writes the whole minutes from since to now, and returns where
// the next call should start. An outage of the database that is shorter than
// [RecentSpan] therefore leaves no gap.
func (m *Monitor) storeMinutes(ctx context.Context, since, now time.Time) (time.Time, error) {
	for _, minute := range Coarsen(m.secondsSince(since), time.Minute) {
		end := minute.At.Add(time.Minute)
		if end.After(now) {
			break
		}
		if err := store.New(m.db).RecordFigures(ctx, store.RecordFiguresParams(minute)); err != nil {
			return since, fmt.Errorf("record figures: %w", err)
		}
		since = end
	}
	return since, nil
}

// storeSeconds writes the seconds from since on, and returns where the next call should start.
func (m *Monitor) storeSeconds(ctx context.Context, since time.Time) (time.Time, error) {
	seconds := m.secondsSince(since)
	if len(seconds) == 0 {
		return since, nil
	}
	rows, err := json.Marshal(seconds) // under the table's own column names
	if err == nil {
		err = store.New(m.db).RecordRecentFigures(ctx, string(rows))
	}
	if err != nil {
		return since, fmt.Errorf("record recent figures: %w", err)
	}
	return seconds[len(seconds)-1].At.Add(time.Second), nil
}

// restore puts the seconds that earlier processes stored before this one's own, once.
func (m *Monitor) restore(ctx context.Context) error {
	m.mu.Lock()
	restored := m.restored
	m.mu.Unlock()
	if restored {
		return nil
	}
	rows, err := store.New(m.db).RecentFigures(ctx, int32(recentSamples))
	if err != nil {
		return fmt.Errorf("read recent figures: %w", err)
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	var earlier []Figures
	for _, row := range slices.Backward(rows) {
		if row.At = row.At.UTC(); len(m.recent) == 0 || row.At.Before(m.recent[0].At) {
			earlier = append(earlier, Figures(row))
		}
	}
	m.recent, m.restored = append(earlier, m.recent...), true
	return nil
}

// record stores uptime and figures until ctx is done, and then the last seconds.
func (m *Monitor) record(ctx context.Context) {
	ticker := time.NewTicker(UptimeSlot / 3)
	defer ticker.Stop()
	var nextSecond, nextMinute time.Time
	for failing := false; ; {
		select {
		case <-ctx.Done():
			last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastStoreTimeout)
			defer cancel()
			if _, err := m.storeSeconds(last, nextSecond); err != nil {
				m.log.Warn("cannot record the dashboard's last seconds", "error", err)
			}
			return
		case <-ticker.C:
		}
		attempt, cancel := context.WithTimeout(ctx, queryTimeout)
		err := errors.Join(RecordUptime(attempt, m.db), m.restore(attempt))
		if err == nil {
			nextSecond, err = m.storeSeconds(attempt, nextSecond)
		}
		if err == nil {
			nextMinute, err = m.storeMinutes(attempt, nextMinute, time.Now())
		}
		cancel()
		if err != nil && !failing && ctx.Err() == nil {
			m.log.Warn("cannot record the dashboard's history", "error", err)
		}
		failing = err != nil
	}
}

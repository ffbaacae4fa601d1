package dashboard

import (
	"time"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

const (
	// RecentSpan is how far back there are figures for each second.
	RecentSpan = 10 * time.Minute
	// LongestSpan is how far back there are figures for each minute.
	LongestSpan = 24 * time.Hour

	recentSamples = int(RecentSpan / time.Second)
)

// Figures describe the whole cluster for a second or longer. Players, tick time
// and save lag are the highest in that time, and traffic is the mean.
type Figures struct {
	At        time.Time `json:"at"`
	Players   int32     `json:"players"`
	TickMs    float64   `json:"tick_ms"`
	SaveLagMs float64   `json:"save_lag_ms"`
	// BytesIn and BytesOut are per second.
	BytesIn  int64 `json:"bytes_in"`
	BytesOut int64 `json:"bytes_out"`
}

func total(reports map[int64]received[gameinfo.Report], now time.Time) Figures {
	f := Figures{At: now.UTC().Truncate(time.Second)}
	for _, h := range reports {
		f.Players += int32(h.message.Players)
		f.TickMs = max(f.TickMs, milliseconds(h.message.Tick))
		f.SaveLagMs = max(f.SaveLagMs, milliseconds(h.message.SaveLag))
		f.BytesIn += h.message.BytesIn
		f.BytesOut += h.message.BytesOut
	}
	return f
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Coarsen merges figures, given oldest first, into one for each period.
func Coarsen(figures []Figures, period time.Duration) []Figures {
	var merged []Figures
	for len(figures) > 0 {
		sum := Figures{At: figures[0].At.Truncate(period)}
		var n int64
		for ; len(figures) > 0 && figures[0].At.Truncate(period).Equal(sum.At); figures = figures[1:] {
			f := figures[0]
			sum.Players = max(sum.Players, f.Players)
			sum.TickMs = max(sum.TickMs, f.TickMs)
			sum.SaveLagMs = max(sum.SaveLagMs, f.SaveLagMs)
			sum.BytesIn += f.BytesIn
			sum.BytesOut += f.BytesOut
			n++
		}
		sum.BytesIn /= n
		sum.BytesOut /= n
		merged = append(merged, sum)
	}
	return merged
}

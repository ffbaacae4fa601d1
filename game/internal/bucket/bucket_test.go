package bucket

import (
	"math/rand/v2"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/waystone-mmo/waystone/game"
)

func TestABucketAgreesWithARateLimiter(t *testing.T) {
	random, start := rand.New(rand.NewPCG(1, 0)), time.Now()
	for _, m := range []game.Method{{Rate: 0.2, Burst: 1}, {Rate: 2, Burst: 5}, {Rate: 40, Burst: 40}} {
		var b Bucket
		var now time.Duration
		limiter, verdicts := rate.NewLimiter(rate.Limit(m.Rate), m.Burst), map[bool]int{}
		for call := range 2000 {
			// Bunches at twice the rate, and now and then a long pause.
			if call%3 == 0 {
				now += time.Duration(random.Float64() * 3 / m.Rate * float64(time.Second))
			}
			if call%500 == 499 {
				now += time.Hour
			}
			want := limiter.AllowN(start.Add(now), 1)
			if got := b.Take(now, 1, m.Rate, m.Burst); got != want {
				t.Fatalf("%v a second, %d at once: call %d at %v gave %v", m.Rate, m.Burst, call, now, got)
			}
			verdicts[want]++
		}
		if min(verdicts[true], verdicts[false]) < 200 {
			t.Errorf("%v a second was barely tested: %v", m.Rate, verdicts)
		}
	}
}

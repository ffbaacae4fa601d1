package zone

import (
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// A reportDesk is a host that keeps reports, and whose time the test sets.
type reportDesk struct {
	Host
	now     time.Time
	reports []Report
}

func (d *reportDesk) Now() time.Time { return d.now }

func (d *reportDesk) Report(report Report, done func(error)) {
	d.reports = append(d.reports, report)
	done(nil)
}

func TestCase12OnlyAClientThatKeepsSendingTooFastIsReported(t *testing.T) {
	const second = movement.TickRate
	steady := func(int) int { return 1 }
	for name, c := range map[string]struct {
		// made is how many inputs the client makes in a tick, and cut whether they are held up.
		made           func(tick int) int
		cut, zoneHangs func(tick int) bool
		reported       bool
	}{
		"twenty times too fast": {made: func(int) int { return 20 }, reported: true},
		"half again as fast":    {made: func(tick int) int { return 1 + tick%2 }, reported: true},
		"honest":                {made: steady},
		"a clock 5% fast":       {made: func(tick int) int { return 1 + (tick+1)/second - tick/second }},
		"one burst":             {made: func(tick int) int { return map[bool]int{true: 20, false: 1}[tick/second == 12] }},
		"stalls of 300 ms":      {made: steady, cut: func(tick int) bool { return tick%second < 6 }},
		"stalls of 9 s":         {made: steady, cut: func(tick int) bool { return tick%(10*second) > second }},
		"a queue that drains":   {made: func(tick int) int { return []int{1, 0, 2, 1}[min((tick+10*second)/(20*second), 3)] }},
		"a zone at half speed":  {made: steady, zoneHangs: func(tick int) bool { return tick%2 == 0 }},
	} {
		t.Run(name, func(t *testing.T) {
			desk := &reportDesk{now: time.Now()}
			z := open(t, load(t), desk)
			p := join(t, z, 1, Saved{})
			w := p.client.(*walker)
			for tick := range 70 * second {
				desk.now = desk.now.Add(game.Tick)
				for range c.made(tick) {
					w.outbox.Push(movement.Input{})
				}
				if c.cut == nil || !c.cut(tick) {
					w.inbox.Receive(w.outbox.Append(nil, movement.Ack{}))
				}
				if c.zoneHangs == nil || !c.zoneHangs(tick) {
					z.Step()
				}
			}
			if c.reported != (len(desk.reports) > 0) || c.reported && !strings.Contains(desk.reports[0].Text, "inputs a second") {
				t.Errorf("the reports are %+v", desk.reports)
			}
		})
	}
}

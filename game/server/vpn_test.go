package server

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestCase06FullBagEntersACrowdThroughAVPN(t *testing.T) {
	// Neither the crowd's names nor the bag fit in one datagram.
	const crowd, slots, mostPayload = 40, 200, 1200
	r := newRealm(t)
	items, text := make([]string, slots), fmt.Appendf(nil, "bag.slots = %d\n", slots)
	for i := range items {
		items[i] = fmt.Sprintf("relic_of_the_old_king_%03d", i)
		text = fmt.Appendf(text, "items.%s.name = 'Relic'\n", items[i])
	}
	content := maps.Clone(testContent)
	content["items.toml"] = &fstest.MapFile{Data: text}
	s := r.start(func(c *Config) {
		c.Game = must(Load(Source{Plugins: []game.Plugin{inventory.Plugin()}, Content: content, Log: c.Log}))(t)
	})
	ids := r.enrol(crowd + 2)
	var standing sync.WaitGroup
	t.Cleanup(standing.Wait)
	for _, id := range ids[:crowd] {
		standing.Go(func() {
			c, err := r.portal.Join(r.ctx, id, bots.Options{Patient: true})
			if err != nil {
				t.Error(err)
				return
			}
			<-r.ctx.Done()
			c.Close()
		})
	}
	r.awaitOnline(crowd)

	for i, transport := range []bots.Transport{bots.ENet, bots.DTLS} {
		t.Run(string(transport), func(t *testing.T) {
			id := ids[crowd+i]
			must(r.pool.Exec(r.ctx, `INSERT INTO holdings SELECT $1, unnest($2::text[]), 1`, id.CharacterID, items))(t)
			relay := must(netsim.NewRelay(s.Addr().String(), netsim.Conditions{MaxSize: mostPayload}, 6))(t)
			t.Cleanup(relay.Close)
			via := func(string) (string, error) { return relay.Addr().String(), nil }
			c := must(r.portal.Join(r.ctx, id, bots.Options{Transport: transport, Via: via, Patient: true}))(t)
			t.Cleanup(c.Close)

			bag := must(c.Next(r.ctx, rpc.Bag, "contents"))(t)
			if got, _ := bag.Args[1].([]string); !slices.Equal(got, items) {
				t.Errorf("the bag holds %q", got)
			}
			for _, other := range ids[:crowd] {
				if err := c.Until(r.ctx, func() bool { e, _ := c.Sees(other.Name); return e.Player }); err != nil {
					t.Fatalf("%s is not seen: %v", other.Name, err)
				}
			}
			// Had the relay dropped one, a smaller repeat could have hidden it.
			if largest := relay.Largest(); largest > mostPayload || largest < mostPayload-100 {
				t.Errorf("the largest datagram had %d bytes", largest)
			}
		})
	}
}

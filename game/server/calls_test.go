package server

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestCallsThatBreakTheContractAreDropped(t *testing.T) {
	r := newRealm(t)
	r.start()
	c := r.join(r.enrol(1)[0])

	r.check(c.Call(rpc.Chat, "said", "system", "", "the wrong direction"))
	r.check(c.Call(probeGroup, "ask", "hurt", int64(1)))
	r.check(c.Call(probeGroup, "ask", "hurt"))
	r.check(c.Call(probeGroup, "ask", "hurt", "", "one too many"))
	r.check(c.Call(rpc.World, "input", math.NaN()))
	for range 5 {
		r.check(c.Call(probeGroup, "rare"))
	}

	if health := r.ask(c, "look", "")["health"]; health != int64(100) {
		t.Errorf("a handler ran: health is %v", health)
	}
	if ran := r.probe.rare.Load(); ran != 2 {
		t.Errorf("a method with a burst of 2 ran %d times", ran)
	}
	for _, call := range c.Calls() {
		if call.Group == rpc.Chat {
			t.Errorf("the client heard %v", call.Args)
		}
	}
}

func TestACallThatIsTooLargeToSendIsThePluginsError(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	c := r.join(r.enrol(1)[0])
	r.check(c.Call(probeGroup, "ask", "huge", ""))
	if heard := r.hear(c); !strings.Contains(heard, "Something went wrong") {
		t.Errorf("the player heard %q", heard)
	}
	r.ask(c, "look", "")
	for _, p := range s.runtime.Plugins() {
		if p.ID == "probe" && (!strings.Contains(p.LastPanic, "Probe.reply") || !strings.Contains(p.LastPanic, "65535 are allowed")) {
			t.Errorf("the plugin's last panic is %q", p.LastPanic)
		}
	}
}

func TestAnOverflowCopyDoesNotTakeStateThatItCannotSave(t *testing.T) {
	r := newRealm(t)
	r.start(func(c *Config) {
		content := fstest.MapFS{"zones.toml": {Data: []byte(`zones.field = { name = "Field", spawn = [16, 16], terrain.size = 32, cap = 1 }`)}}
		c.Game = must(Load(Source{Plugins: []game.Plugin{r.probe.plugin()}, Content: content, Log: c.Log}))(t)
	})
	for i, id := range r.enrol(2) {
		if visits := r.ask(r.join(id), "look", "")["visits"]; visits != int64(1-i) {
			t.Errorf("copy %d counts %v visits", i+1, visits)
		}
	}
}

package clienttest

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotUsesAbilitiesAt150ms(t *testing.T) {
	content, _ := filepath.Abs("testdata/abilities")
	r := serve(t, "WAYSTONE_CONTENT_DIR="+content)
	pass := r.hero("Alice").pass()
	r.relay(&pass, netsim.Conditions{Delay: 75 * time.Millisecond})
	c := r.client()
	c.paste(pass)
	start := c.stand()
	const caster, target = `get_first_node_in_group("caster")`, `get_first_node_in_group("targeting").target`
	c.Until(caster + `.known.size() == 5 and nearest("Post") != null`)
	post := func(component, field string) string {
		return `nearest("Post").get_component("` + component + `").` + field
	}

	// A cast, whose projectile flies at the target.
	c.Press("Tab")
	c.Shows("Post\nLevel 4")
	c.Press("1")
	c.Shows("Bolt")
	c.Shows("\n17")
	c.Until(`%s < 1.0 and %s.has_component("Affected")`, post("Vitals", "health"), target)

	// The server refuses this one. Its cooldown has begun at once, and is taken back.
	if wait := godottest.Eval[float64](c.Puppet, `[key("2", true), key("2", false), %s.wait("b_banned")][2]`, caster); wait < 59 {
		t.Errorf("the cooldown has %v s left as the key is pressed", wait)
	}
	c.Shows("Not here.")
	c.Until(caster + `.wait("b_banned") == 0.0`)

	// A place on the ground is shown while the key is held.
	c.Do(`key("3", true)`)
	c.Until(caster + `.get_node("Reticle").visible`)
	c.Do(`key("3", false)`)
	c.Shows("\n23")

	// A gamepad's dash is predicted, and with its trigger the buttons are the second four.
	c.Do(`[set("corrected", 0.0), pad(14)]`)
	c.Until(`place_of("Alice")[2] > %f`, start[2]+5)
	c.stand()
	if corrected := godottest.Eval[float64](c.Puppet, "corrected"); corrected > 0.01 {
		t.Errorf("the dash was corrected by %.2f m", corrected)
	}
	c.Do("[stick(4, 1.0), pad(9), stick(4, 0.0)]")
	c.Shows("10m")
}

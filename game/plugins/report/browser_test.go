package report_test

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/browsertest"
)

func TestTheReplayWorksByKeyboardAndOnAPhone(t *testing.T) {
	s := newScene(t, true)
	tab := browsertest.Open(t)
	s.Advance(6 * time.Second)
	s.bob.Hold(gametest.Input{Direction: game.Vec3{X: -1}})
	s.Advance(time.Second)
	s.bob.Hold(gametest.Input{})
	s.say(s.bob, "<img src=x> you again")
	s.bob.Player().RecordValue("health", 40, 100)
	s.Advance(10 * time.Second)
	s.say(s.bob, "/bite")
	s.say(s.ann, "/report Bob rude")

	tab.Go(s.site.AdminURL + "/reports")
	tab.Fill("Username", s.site.Username(s.mod))
	tab.Fill("Password", pagetest.Password)
	tab.Keys("\r")
	tab.See("1 open report")
	s.say(s.cy, "/report Bob very rude")
	tab.See("2 open reports")
	tab.Press("Report 1")
	tab.See("Bob · The Yard, x 16.0, z 16.0")

	const current = `document.querySelector("#replay-log [aria-current]")`
	tab.Keys(kb.ArrowRight + "n")
	tab.Until(current + `.textContent.endsWith("Bob: <img src=x> you again") && ` + current + `.nextElementSibling.matches(".ahead")`)
	tab.Keys(kb.ArrowRight)
	tab.See("x 11.0, z 16.0 · health 40 of 100")
	tab.Keys("f")
	tab.See("Ann · The Yard")
	tab.Until(`location.search.includes("follow=1")`)
	moment := tab.Eval(`document.getElementById("replay-clock").textContent`)

	tab.Resize(360, 740)
	tab.Go(tab.Eval("location.href"))
	tab.See("Ann · The Yard")
	tab.Until(`document.getElementById("replay-clock").textContent === "` + moment + `"`)
	// Only the zone's picture covers this pixel.
	tab.Until(`((map) => map.getContext("2d").getImageData(map.width / 2, map.height / 2 + 80, 1, 1).data[3] === 255)(document.getElementById("replay-map"))`)
	tab.Audit()
	tab.Shot("replay-phone")
	tab.Fill("Speed", "8")
	tab.Eval(`document.getElementById("replay-map").focus()`)
	tab.Keys(" ")
	tab.Until(`document.getElementById("replay-play").textContent === "Play" && !document.querySelector("#replay-log .ahead")`)

	tab.Press("Claim")
	tab.See("claimed by")
	tab.Press("Close the report")
	tab.See("closed: no action")
	s.holds("SELECT count(*) FROM reports WHERE outcome = 'none'", "2")
}

package clienttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// editedContent returns the setting for the sample world with another sea level,
// and another name on the island's portal.
func (r *realm) editedContent() string {
	r.Helper()
	dir := r.TempDir()
	r.check(os.CopyFS(dir, os.DirFS(filepath.Join(apptest.Root(), "content"))))
	zones := filepath.Join(dir, "zones.toml")
	r.write(zones, strings.NewReplacer("To the Ember Wastes", "To the new wastes", "water = 4", "water = 1").Replace(r.read(zones)))
	return "WAYSTONE_CONTENT_DIR=" + dir
}

func (c client) playsEditedContent() {
	c.r.Helper()
	c.await("zone_entered island", 2)
	c.Until("Waystone.terrain.water == 1")
	c.Shows("To the new wastes")
	c.walk("S", 1)
	c.never("disconnected")
}

func TestGodotFetchesContentThatChangedInARestart(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.expectDTLSFailures()
	c.paste(r.hero("Alice").pass())
	c.stand()

	r.server.Stop()
	r.site.With(r.editedContent(), "WAYSTONE_PORTAL_ADDR="+strings.TrimPrefix(r.server.Portal, "http://")).Start("serve")
	c.playsEditedContent()
}

func TestGodotFetchesContentDuringARollingUpdate(t *testing.T) {
	for _, first := range []string{"portal", "node"} {
		t.Run("the "+first+" first", func(t *testing.T) {
			godottest.Need(t)
			t.Parallel()
			site := apptest.NewSite(t)
			r := &realm{t, site, site.Start("web")}
			oldNode := site.With("WAYSTONE_NODE_NAME=old").Start("game")
			apptest.Eventually(t, "the old node is ready", oldNode.Ready)
			c := r.client()
			c.expectDTLSFailures()
			c.paste(r.hero("Alice").pass())
			c.stand()

			edited := site.With(r.editedContent(), "WAYSTONE_NODE_NAME=new")
			updatePortal := func() {
				r.server.Stop()
				edited.With("WAYSTONE_PORTAL_ADDR=" + strings.TrimPrefix(r.server.Portal, "http://")).Start("web")
			}
			newNode := edited.Start("game")
			apptest.Eventually(t, "the new node is ready", newNode.Ready)
			if first == "portal" {
				updatePortal()
				oldNode.Stop()
			} else {
				oldNode.Kill()
				apptest.Eventually(t, "the new node has refused the old content", func() bool {
					metrics, err := apptest.Get(newNode.Admin + "/metrics")
					return err == nil && strings.Contains(metrics, `waystone_joins_total{result="outdated"}`)
				})
				updatePortal()
			}
			c.playsEditedContent()
			if first == "portal" {
				c.never("interrupted restarting") // the hand-over itself went through
			}
		})
	}
}

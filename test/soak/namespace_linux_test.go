package soak

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/tcprelay"
)

// A machine is a network namespace with two cables to this one: players reach it
// over the first, and it reaches the database over the second.
type machine struct {
	t    *testing.T
	name string
	// addr is its address on the players' cable.
	addr string
	site *apptest.Site
}

// newMachines returns machines on which site's commands can run.
func newMachines(t *testing.T, site *apptest.Site, count int) []*machine {
	t.Helper()
	apptest.Need(t, "ip")
	// 198.18.0.0/15 is set aside for tests such as this. A random part of it keeps
	// two runs on one machine apart.
	block := rand.IntN(256)
	machines := make([]*machine, count)
	for i := range machines {
		m := &machine{t: t, name: fmt.Sprintf("ws%dn%d", os.Getpid(), i)}
		if out, err := exec.Command("ip", "netns", "add", m.name).CombinedOutput(); err != nil {
			t.Skipf("cannot make a network namespace, which needs root: %s", out)
		}
		t.Cleanup(func() { m.ip("netns delete %s", m.name) })
		m.ip("-n %s link set lo up", m.name)

		_, m.addr = m.plug("p", block, 8*i)
		gateway, _ := m.plug("d", block, 8*i+4)
		_, url := tcprelay.BeforeOn(t, gateway, site.DatabaseURL)
		m.site = site.With(
			"DATABASE_URL="+url+"&application_name="+m.addr,
			"WAYSTONE_GAME_ADDR="+m.addr+":0", "WAYSTONE_ADMIN_ADDR="+m.addr+":0",
			"WAYSTONE_DTLS=optional", "WAYSTONE_METRICS_TOKEN="+apptest.MetricsToken)
		m.site.Prefix = []string{"ip", "netns", "exec", m.name}
		machines[i] = m
	}
	return machines
}

// plug adds a cable, and returns the addresses of this end and the machine's.
func (m *machine) plug(cable string, block, network int) (here, there string) {
	here, there = fmt.Sprintf("198.18.%d.%d", block, network+1), fmt.Sprintf("198.18.%d.%d", block, network+2)
	m.ip("link add %s type veth peer name %s netns %s", m.name+cable, "eth"+cable, m.name)
	m.ip("addr add %s/30 dev %s", here, m.name+cable)
	m.ip("link set %s up", m.name+cable)
	m.ip("-n %s addr add %s/30 dev %s", m.name, there, "eth"+cable)
	m.ip("-n %s link set %s up", m.name, "eth"+cable)
	return here, there
}

// setDatabaseCable plugs it in ("up") or pulls it ("down"). It does so at the
// machine's end, so that this end keeps its route and nothing goes astray.
func (m *machine) setDatabaseCable(state string) { m.ip("-n %s link set ethd %s", m.name, state) }

func (m *machine) ip(format string, args ...any) {
	m.t.Helper()
	command := fmt.Sprintf(format, args...)
	if out, err := exec.Command("ip", strings.Fields(command)...).CombinedOutput(); err != nil {
		m.t.Fatalf("ip %s: %v: %s", command, err, out)
	}
}

package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// Config is what a [Server] needs. The first four fields are required.
type Config struct {
	Game *Game
	Pool *pgxpool.Pool
	Bus  bus.Bus
	// Addr is the game port's address.
	Addr string

	Log     *slog.Logger
	Metrics prometheus.Registerer
	// Name is the same for each run of one server, which lets it take back its
	// characters at once after a crash. Empty, it is the host's name and the port.
	Name  string
	World string
	// PublicAddr is HOST or HOST:PORT. What it leaves out is as bound.
	PublicAddr string
	// PrivateAddr is the same for the portal, which relays players in a browser. Empty, it is PublicAddr.
	PrivateAddr string
	MaxPlayers  int
	// MaxPerAccount is how many of those places one account may take.
	MaxPerAccount int

	RequireDTLS bool
	// CertFile and KeyFile replace the generated DTLS certificate, and are read
	// again when they change.
	CertFile, KeyFile string
	// TrustedProxies may forward WebSockets.
	TrustedProxies []netip.Prefix
	// Timeout is how long a client may be silent.
	Timeout time.Duration

	// Lease is how long the node may go without a heartbeat.
	Lease time.Duration
	// SaveEvery is how often positions are written behind.
	SaveEvery time.Duration
	// ZoneIdle is how long a zone stays open with nobody in it.
	ZoneIdle time.Duration
}

func (c *Config) setDefaults() {
	c.Log = cmp.Or(c.Log, slog.Default())
	c.World = cmp.Or(c.World, "main")
	c.MaxPlayers = cmp.Or(c.MaxPlayers, 5000)
	c.MaxPerAccount = cmp.Or(c.MaxPerAccount, 4)
	c.Lease = cmp.Or(c.Lease, cluster.DefaultLease)
	c.SaveEvery = cmp.Or(c.SaveEvery, 3*time.Second)
	c.ZoneIdle = cmp.Or(c.ZoneIdle, time.Minute)
	if c.Metrics == nil {
		c.Metrics = prometheus.NewRegistry()
	}
}

func defaultName(bound netip.AddrPort) (string, error) {
	host, err := os.Hostname()
	if err != nil {
		return "", fmt.Errorf("find the host's name, which names this node: %w", err)
	}
	if addr := bound.Addr(); !addr.IsUnspecified() && addr != netip.AddrFrom4([4]byte{127, 0, 0, 1}) {
		host += "/" + addr.String() // two nodes on one host may differ only in this
	}
	return fmt.Sprintf("%s:%d", host, bound.Port()), nil
}

// publicAddr returns where clients are sent. Nobody can dial a wildcard, so it
// stands for this machine.
func publicAddr(setting string, bound netip.AddrPort) (host string, port int) {
	host, port = setting, int(bound.Port())
	if name, number, err := net.SplitHostPort(setting); err == nil {
		host = name
		if n, err := strconv.Atoi(number); err == nil && n != 0 {
			port = n
		}
	}
	switch {
	case host != "":
		return host, port
	case bound.Addr().IsUnspecified():
		return "127.0.0.1", port
	default:
		return bound.Addr().Unmap().String(), port
	}
}

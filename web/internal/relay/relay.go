// Package relay carries a game's WebSocket from the portal's port to a game node. A
// browser then needs to trust only the portal's certificate, and to reach only its port.
//
// The client names a node by its public address. The relay dials only what a running
// node has registered, and speaks only to the certificate that it has registered.
package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/text"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

const (
	// writeTimeout ends a relay when one side has stopped reading.
	writeTimeout = time.Minute
	// bufferSize holds a few snapshots. Each relay has two buffers.
	bufferSize = 4 << 10
)

var (
	errNoUpgrade = &refusal.Error{
		Kind:    refusal.KindMalformed,
		Message: "This address takes only a WebSocket. A proxy on the way must pass on the headers Upgrade and Connection.",
	}
	errNoNode      = refusal.NotFound("No game server is running at that host and port.")
	errUnreachable = &refusal.Error{Kind: refusal.KindUnavailable, Code: "unavailable", Message: "The game server does not answer. Try again in a moment."}
)

// Config is what a [Relay] needs beyond its site.
type Config struct {
	Signer  *playtoken.Signer
	Metrics prometheus.Registerer
	// OwnNode, if not nil, returns the name and the bound address of the node in this
	// process, which is dialled there whatever it has registered.
	OwnNode func() (name, addr string)
}

// A Relay serves the WebSockets of one portal.
type Relay struct {
	cfg      Config
	site     *frame.Site
	sockets  sockets
	warnings rate.Sometimes
}

// New returns a relay. The caller must [Relay.Run] it.
func New(site *frame.Site, cfg Config) *Relay {
	rl := &Relay{cfg: cfg, site: site, warnings: rate.Sometimes{Interval: 10 * time.Second}}
	promauto.With(cfg.Metrics).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "waystone_web_relayed_sockets", Help: "WebSockets that the portal is relaying to game nodes.",
	}, func() float64 { return float64(rl.sockets.count()) })
	return rl
}

// Run waits for ctx to end, and then ends the open relays, which the HTTP server has let go of.
func (rl *Relay) Run(ctx context.Context) {
	<-ctx.Done()
	rl.sockets.endAll()
}

// Serve relays a request to the node with the query's host and port, until either side closes.
func (rl *Relay) Serve(w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodGet || r.ProtoMajor != 1 || !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		if r.Header.Get("Sec-WebSocket-Key") != "" {
			rl.warn("a WebSocket came without its Upgrade header: a proxy in front of the portal must pass it on")
		}
		return errNoUpgrade
	}
	ctx, end, err := rl.sockets.admit(r.Context(), frame.Address(r), time.Now())
	if err != nil {
		return err
	}
	defer end()
	target, err := rl.find(r)
	if err != nil {
		return err
	}
	node, err := rl.dial(ctx, target, r)
	if _, refused := refusal.As(err); refused || (err != nil && ctx.Err() != nil) {
		return err
	} else if err != nil {
		rl.warn("cannot reach a game node for a player in a browser: check its WAYSTONE_PRIVATE_ADDR",
			"node", target.Name, "address", target.Addr, "error", err)
		return errUnreachable
	}
	defer node.Close()

	frame.Untimed(r)
	player, early, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return fmt.Errorf("take over a player's connection: %w", err)
	}
	// Whichever direction ends first ends both. A node waits for its last message to be
	// read before it closes, so none is lost.
	context.AfterFunc(ctx, func() { _, _ = node.Close(), player.Close() })
	go func() {
		defer end()
		pipe(node, early.Reader)
	}()
	pipe(player, io.MultiReader(strings.NewReader(node.greeting), node.reader))
	return nil
}

func (rl *Relay) find(r *http.Request) (cluster.RelayTarget, error) {
	query := r.URL.Query()
	port, err := strconv.ParseUint(query.Get("port"), 10, 16)
	if err != nil {
		return cluster.RelayTarget{}, errNoNode
	}
	target, err := cluster.FindRelayTarget(r.Context(), rl.site.Pool, text.Storable(query.Get("host")), uint16(port))
	if errors.Is(err, cluster.ErrNoNode) {
		return target, errNoNode
	}
	if rl.cfg.OwnNode != nil {
		if name, addr := rl.cfg.OwnNode(); name == target.Name {
			target.Addr = addr
		}
	}
	return target, err
}

// warn logs what strangers can cause as often as they like.
func (rl *Relay) warn(message string, more ...any) {
	rl.warnings.Do(func() { rl.site.Log.Warn(message, more...) })
}

// pipe copies until either side fails. It does not read the frames, so the node's pings
// measure the whole way to the player.
func pipe(to net.Conn, from io.Reader) {
	buffer := make([]byte, bufferSize)
	for {
		n, readErr := from.Read(buffer)
		_ = to.SetWriteDeadline(time.Now().Add(writeTimeout)) // Write reports a closed connection
		if _, err := to.Write(buffer[:n]); err != nil || readErr != nil {
			return
		}
	}
}

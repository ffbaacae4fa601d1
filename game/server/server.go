package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/certificate"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// A Server serves one world on one game port.
type Server struct {
	cfg      Config
	runtime  *zone.Runtime
	groups   *session.Groups
	signer   *playtoken.Signer
	listener *transport.Listener
	spec     cluster.NodeSpec
	metrics  *metrics.Metrics
	// certificates, and their pin in spec, belong to followKeys during a run.
	certificates certificate.Set

	current atomic.Pointer[node] // nil between runs
}

// New binds the game port and starts the plugins. It must end in [Server.Close].
func New(ctx context.Context, cfg Config) (*Server, error) {
	cfg.setDefaults()
	s := &Server{cfg: cfg, runtime: cfg.Game.runtime, metrics: metrics.New()}
	var err error
	if s.groups, err = session.NewGroups(s.runtime.Groups()); err != nil {
		return nil, err
	}
	if s.signer, err = playtoken.New(ctx, cfg.Pool); err != nil {
		return nil, err
	}
	if s.certificates, err = cfg.certificateSource().Load(ctx, nil); err != nil {
		return nil, err
	}
	s.listener, err = transport.Listen(transport.Config{
		Addr: cfg.Addr, Nodes: s.groups.Nodes(), Timeout: cfg.Timeout, Log: cfg.Log,
		Certificate: s.certificates[0], RequireDTLS: cfg.RequireDTLS, TrustedProxies: cfg.TrustedProxies,
		VerifyRelayed: s.signer.VerifyAddress,
	})
	if err != nil {
		return nil, err
	}

	s.spec = cluster.NodeSpec{
		Name: cfg.Name, World: cfg.World, StartZone: s.runtime.Catalog().Zones[0].ID,
		Content: cfg.Game.Hash(), Capacity: cfg.MaxPlayers, Lease: cfg.Lease,
	}
	s.spec.Endpoint.Host, s.spec.Endpoint.Port = publicAddr(cfg.PublicAddr, s.Addr())
	if cfg.PrivateAddr != "" {
		host, port := publicAddr(cfg.PrivateAddr, s.Addr())
		s.spec.PrivateAddr = net.JoinHostPort(host, strconv.Itoa(port))
	}
	s.spec.Endpoint.Certificate, s.spec.Endpoint.ServerName = s.certificates.Pin()
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, s.listener.Close())
	}
	return s, nil
}

func (s *Server) start(ctx context.Context) (err error) {
	if s.spec.Name == "" {
		if s.spec.Name, err = defaultName(s.Addr()); err != nil {
			return err
		}
	}
	for _, collector := range append([]prometheus.Collector{s.metrics.Collector, gauges{s}}, s.runtime.Collectors()...) {
		if err := s.cfg.Metrics.Register(collector); err != nil {
			return fmt.Errorf("register the game server's metrics: %w", err)
		}
	}
	s.cfg.Game.connect(s.spec.Name, s.cfg.World, s.cfg.Pool, s.cfg.Bus)
	return s.runtime.Start(ctx)
}

// Addr returns the address that the game port is bound to.
func (s *Server) Addr() netip.AddrPort { return s.listener.Addr() }

// Name returns the node's name in the cluster.
func (s *Server) Name() string { return s.spec.Name }

// Ready reports whether the server holds its lease and takes players.
func (s *Server) Ready() bool {
	n := s.current.Load()
	return n != nil && n.lease.Held() && !n.drainer.Draining()
}

// String names the server in the supervisor's log.
func (s *Server) String() string { return "game server" }

// Serve runs until ctx ends, then moves its players to other nodes if there are
// any, saves the rest and reports what failed. It returns sooner after a panic or
// the loss of its lease, and may then be called again.
func (s *Server) Serve(ctx context.Context) error {
	for {
		member, err := cluster.Register(ctx, s.cfg.Pool, s.spec)
		if err != nil {
			return err
		}
		n := newNode(ctx, s, member)
		stopFollowing := s.followKeys(ctx, member)
		err = n.run(ctx)
		stopFollowing()
		if !errors.Is(err, errRestart) {
			return err
		}
		s.cfg.Log.Info("restarting the game server, as an admin asked")
	}
}

// Close stops the plugins and frees the port, once Serve has returned.
func (s *Server) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	err := s.runtime.Stop(ctx)
	if closeErr := s.listener.Close(); closeErr != nil {
		err = errors.Join(err, fmt.Errorf("close the game port: %w", closeErr))
	}
	return err
}

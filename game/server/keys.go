package server

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game/internal/node/certificate"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// RotateKeys adds a new play token key and a new generated certificate. Running
// processes change over within [playtoken.RotationTime], and drop nobody.
func RotateKeys(ctx context.Context, pool *pgxpool.Pool) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if err := playtoken.Key.Rotate(ctx, tx); err != nil {
			return err
		}
		return certificate.Generated.Rotate(ctx, tx)
	})
}

// followKeys takes up new keys and certificates until stop is called. It goes on
// after ctx has ended, since a draining node still signs tickets.
func (s *Server) followKeys(ctx context.Context, member *cluster.Node) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var following sync.WaitGroup
	following.Go(func() { s.signer.Follow(ctx, s.cfg.Log) })
	following.Go(func() {
		playtoken.Poll(ctx, s.cfg.Log, func(ctx context.Context) error { return s.refreshCertificate(ctx, member) })
	})
	return func() {
		cancel()
		following.Wait()
	}
}

func (s *Server) refreshCertificate(ctx context.Context, member *cluster.Node) error {
	set, err := s.cfg.certificateSource().Load(ctx, s.certificates)
	if err != nil {
		return err
	}
	if !set[0].Leaf.Equal(s.certificates[0].Leaf) {
		s.cfg.Log.Info("the game port has a new certificate", "expires", set[0].Leaf.NotAfter)
	}
	if chains, name := set.Pin(); chains != s.spec.Endpoint.Certificate {
		if err := member.SetPin(ctx, chains, name); err != nil {
			return err
		}
		s.spec.Endpoint.Certificate, s.spec.Endpoint.ServerName = chains, name
	}
	s.certificates = set
	s.listener.SetCertificate(set[0])
	return nil
}

func (c *Config) certificateSource() certificate.Source {
	return certificate.Source{CertFile: c.CertFile, KeyFile: c.KeyFile, DB: c.Pool}
}

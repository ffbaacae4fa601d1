package server

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/node/certificate"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/test/apptest"
)

var overDTLS = bots.Options{Transport: bots.DTLS}

// freshPass is what a portal gives that knows the latest keys.
func (r *realm) freshPass(id bots.Identity) cluster.Pass {
	r.t.Helper()
	signer := must(playtoken.New(r.ctx, r.pool))(r.t)
	return must(cluster.Play(r.ctx, r.pool, signer, cluster.PlayRequest{AccountID: id.AccountID, CharacterID: id.CharacterID, Lifetime: playtoken.Lifetime}))(r.t)
}

func TestRotatingTheKeysDropsNobody(t *testing.T) {
	r := newRealm(t)
	s, ids := r.start(), r.enrol(5)
	age := func(by string) {
		must(r.pool.Exec(r.ctx, "UPDATE secrets SET created_at = created_at - $1::text::interval", by))(t)
	}
	pinned := func(count int) func() bool {
		return func() bool { return strings.Count(r.freshPass(ids[0]).Certificate, "BEGIN") == count }
	}
	age("1 hour")
	playing, before, stolen := r.joinWith(r.freshPass(ids[0]), overDTLS), r.freshPass(ids[1]), r.freshPass(ids[2])

	r.check(RotateKeys(r.ctx, r.pool))
	age("1 minute")
	during := r.freshPass(ids[3])
	apptest.Eventually(t, "the node knows the new key and publishes both certificates", func() bool {
		_, err := s.signer.Verify(during.Token)
		return err == nil && pinned(2)()
	})
	r.joinWith(before, overDTLS)
	r.joinWith(r.freshPass(ids[4]), overDTLS)
	during = r.freshPass(ids[3])

	age("5 minutes")
	apptest.Eventually(t, "the old key and certificate are retired", func() bool {
		_, err := s.signer.Verify(stolen.Token)
		return errors.Is(err, playtoken.ErrExpired) && pinned(1)()
	})
	r.joinWith(during, overDTLS)
	if r.freshPass(ids[0]).Certificate == before.Certificate {
		t.Error("the certificate has not changed")
	}
	select {
	case <-playing.Done():
		t.Errorf("a player was dropped: %v", playing.Err())
	default:
	}
}

func TestARenewedCertificateFileIsServed(t *testing.T) {
	r, file := newRealm(t), filepath.Join(t.TempDir(), "both.pem")
	renew := func() (chain string) {
		both := must(certificate.Generated.Generate())(t)
		r.check(os.WriteFile(file, both, 0o600))
		public, _, _ := bytes.Cut(both, []byte("-----BEGIN PRIVATE"))
		return string(public)
	}
	renew()
	r.start(func(c *Config) { c.CertFile, c.KeyFile = file, file })
	ids := r.enrol(2)
	playing, renewed := r.joinWith(r.freshPass(ids[0]), overDTLS), renew()
	apptest.Eventually(t, "only the new certificate is pinned", func() bool { return r.freshPass(ids[1]).Certificate == renewed })
	r.joinWith(r.freshPass(ids[1]), overDTLS)
	select {
	case <-playing.Done():
		t.Errorf("a player was dropped: %v", playing.Err())
	default:
	}
}

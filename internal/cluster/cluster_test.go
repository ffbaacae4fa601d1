package cluster

import (
	"crypto/rand"
	"net/netip"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/playtoken"
)

var loopback = netip.MustParseAddr("127.0.0.1")

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// addNode registers a node for ten players, whose host is its name.
func addNode(t *testing.T, pool *pgxpool.Pool, name string) *Node {
	t.Helper()
	node := must(Register(t.Context(), pool, NodeSpec{
		Name: name, World: "main", StartZone: "island", Endpoint: Endpoint{Host: name, Port: 7777},
		Capacity: 10, Lease: time.Hour,
	}))(t)
	t.Cleanup(node.heartbeats.Close)
	t.Cleanup(node.saves.Close)
	return node
}

// addCharacter returns a fresh token for a new character.
func addCharacter(t *testing.T, pool *pgxpool.Pool, name string) playtoken.Token {
	t.Helper()
	var token playtoken.Token
	err := pool.QueryRow(t.Context(), `
		WITH a AS (INSERT INTO accounts (username, username_key, password_hash) VALUES ($1, $1, '') RETURNING id)
		INSERT INTO characters (account_id, name, name_key) SELECT id, $1, $1 FROM a RETURNING account_id, id`,
		name).Scan(&token.AccountID, &token.CharacterID)
	if err != nil {
		t.Fatal(err)
	}
	return another(token)
}

func another(token playtoken.Token) playtoken.Token {
	token.ID, token.ExpiresAt = rand.Text(), time.Now().Add(time.Hour)
	return token
}

func claim(t *testing.T, node *Node, token playtoken.Token) Lease {
	t.Helper()
	character := must(node.Inspect(t.Context(), token))(t)
	return must(node.Claim(t.Context(), character, token, loopback))(t)
}

func expire(t *testing.T, node *Node) {
	t.Helper()
	must(node.pool.Exec(t.Context(), `UPDATE nodes SET expires_at = now() WHERE id = $1`, node.ID))(t)
}

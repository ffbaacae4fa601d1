package cluster

import (
	"errors"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestPlace(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	a, b := addNode(t, pool, "a"), addNode(t, pool, "b")
	island := Request{Zone: "island", Capacity: 4}
	place := func(what string, asker *Node, req Request, node *Node, number int) Copy {
		t.Helper()
		got := must(asker.Place(t.Context(), req))(t)
		if got.Node.ID != node.ID || got.Number != number {
			t.Fatalf("%s: copy %d on %s, want copy %d on %s", what, got.Number, got.Node.Endpoint.Host, number, node.spec.Name)
		}
		return got
	}

	must(a.Renew(t.Context(), Load{Players: 1}))(t)
	first := place("a new zone goes to the least loaded node", a, island, b, 1)
	must(b.Renew(t.Context(), Load{Players: 3, Copies: map[int64]int{first.ID: 3}}))(t)
	place("a copy with room is used again", a, island, b, 1)

	must(b.Renew(t.Context(), Load{Players: 4, Copies: map[int64]int{first.ID: 4}}))(t)
	second := place("a full zone gets another copy", a, island, a, 2)
	place("a node knows best which of its copies are full", a, Request{Zone: "island", Capacity: 4, Full: []int64{second.ID}}, a, 3)
	place("an instance is apart from the public copies", a, Request{Zone: "island", Instance: "party", Capacity: 4}, a, 1)

	if err := errors.Join(b.Vacate(t.Context(), first.ID), a.MarkDraining(t.Context())); err != nil {
		t.Fatal(err)
	}
	place("a draining node gets nobody, and a free number is used again", a, island, b, 1)

	must(b.Renew(t.Context(), Load{Players: 5, Saturated: true}))(t)
	if _, err := a.Place(t.Context(), island); !errors.Is(err, ErrNoRoom) {
		t.Errorf("with no room anywhere: %v", err)
	}
}

func TestAPlayerFromAFullCopyIsNotSentBackBeforeTheNextHeartbeat(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	hut := Request{Zone: "hut", Capacity: 1}
	a := addNode(t, pool, "a")
	first := must(a.Place(t.Context(), hut))(t)
	must(a.Renew(t.Context(), Load{Players: 2, Copies: map[int64]int{first.ID: 0}}))(t)
	b := addNode(t, pool, "b")

	second := must(a.Place(t.Context(), Request{Zone: "hut", Capacity: 1, Full: []int64{first.ID}}))(t)
	if got := must(b.Place(t.Context(), hut))(t); second.Node.ID != b.ID || got.ID != second.ID {
		t.Errorf("the player was sent to copy %d on %s, and from there to copy %d", second.Number, second.Node.Endpoint.Host, got.Number)
	}
}

func TestZoneWaitsForTheCopyThatOwnsItsState(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	island := Request{Zone: "island", Capacity: 4}
	dies := addNode(t, pool, "dies")
	must(dies.Place(t.Context(), island))(t)
	drains := addNode(t, pool, "drains")
	waits := func(asker *Node, until func() error) {
		t.Helper()
		if got, err := asker.Place(t.Context(), island); !errors.Is(err, ErrZoneMoving) {
			t.Fatalf("too soon, it got copy %d: %v", got.Number, err)
		}
		if err := until(); err != nil {
			t.Fatal(err)
		}
		if got := must(asker.Place(t.Context(), island))(t); got.Number != 1 || got.Node.ID != asker.ID {
			t.Fatalf("it got %+v", got)
		}
	}

	expire(t, dies)
	waits(drains, func() error { return dies.Leave(t.Context()) }) // as a reaper would

	if err := drains.MarkDraining(t.Context()); err != nil {
		t.Fatal(err)
	}
	waits(addNode(t, pool, "stays"), func() error {
		_, err := drains.Renew(t.Context(), Load{}) // it never opened the copy
		return err
	})
}

func TestPlaySendsAClientToTheRightNode(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	signer := must(playtoken.New(t.Context(), pool))(t)
	ann := addCharacter(t, pool, "ann")
	play := func(what, host string) Pass {
		t.Helper()
		pass := must(Play(t.Context(), pool, signer, PlayRequest{AccountID: ann.AccountID, CharacterID: ann.CharacterID, Lifetime: time.Minute}))(t)
		if pass.Host != host {
			t.Fatalf("%s: sent to %s, want %s", what, pass.Host, host)
		}
		return pass
	}

	if _, err := Play(t.Context(), pool, signer, PlayRequest{AccountID: ann.AccountID, CharacterID: ann.CharacterID, Lifetime: time.Minute}); !errors.Is(err, ErrNoServer) {
		t.Errorf("with no node: %v", err)
	}
	must(Register(t.Context(), pool, NodeSpec{Name: "elsewhere", World: "test", Capacity: 99, Lease: time.Hour}))(t)
	a, b := addNode(t, pool, "a"), addNode(t, pool, "b")
	must(a.Renew(t.Context(), Load{Players: 2}))(t)
	play("to the least loaded node of its own world", "b")

	must(b.Place(t.Context(), Request{Zone: "island", Capacity: 10}))(t)
	must(b.Renew(t.Context(), Load{Players: 9}))(t)
	play("to where its zone runs", "b")

	must(a.Renew(t.Context(), Load{Players: 10, Queued: 1}))(t)
	pass := play("behind those who wait", "a")

	claim(t, b, ann)
	play("to the node that it is on", "b")

	expire(t, b)
	if resumed := must(Resume(t.Context(), pool, signer, pass.Token))(t); resumed.Host != "a" || resumed.Token != pass.Token {
		t.Errorf("a resume after its node died: %+v", resumed)
	}

	worlds := must(Worlds(t.Context(), pool))(t)
	if want := (World{Name: "main", Online: true, Players: 10, Capacity: 10, Queued: 1}); len(worlds) != 2 || worlds[0] != want {
		t.Errorf("worlds are %+v, want %+v and one more", worlds, want)
	}
}

func TestAPrivateInstanceHasOneCopy(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	host := addNode(t, pool, "host")
	returning := Request{Zone: "crypt", Instance: "party", Capacity: 2}
	newcomer := returning
	newcomer.Newcomer = true
	first := must(host.Place(t.Context(), newcomer))(t)
	other := addNode(t, pool, "other")
	expect := func(what string, req Request, want error) {
		t.Helper()
		if got, err := other.Place(t.Context(), req); !errors.Is(err, want) || err == nil && got.ID != first.ID {
			t.Errorf("%s: copy %d on %s, %v", what, got.Number, got.Node.Endpoint.Host, err)
		}
	}

	must(host.Renew(t.Context(), Load{Players: 10, Saturated: true, Copies: map[int64]int{first.ID: 1}}))(t)
	expect("its node is full", newcomer, nil)
	must(host.Renew(t.Context(), Load{Players: 2, Copies: map[int64]int{first.ID: 2}}))(t)
	expect("it is full", newcomer, ErrInstanceFull)
	expect("it is full, but the player was saved in it", returning, nil)
	expire(t, host)
	expect("its node may be only frozen", returning, ErrZoneMoving)
}

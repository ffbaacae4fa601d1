package godot

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
)

var netNode = Node{"Main/Net", []string{"aim", "blob", "chat", "move", "ping", "say", "voice"}}

func newNetPaths(t *testing.T) *Paths {
	t.Helper()
	scene, err := NewScene([]Node{netNode})
	if err != nil {
		t.Fatal(err)
	}
	return new(NewPaths(scene))
}

func parse(t *testing.T, data []byte) *Message {
	t.Helper()
	var m Message
	if err := m.Parse(data); err != nil {
		t.Fatal(err)
	}
	return &m
}

func learn(t *testing.T, p *Paths, data []byte) (answer []byte, outdated bool) {
	t.Helper()
	_, answer, outdated = p.Learn(parse(t, data))
	return answer, outdated
}

func resolves(t *testing.T, p *Paths, id uint32, path string, ordered bool) bool {
	t.Helper()
	call, _ := appendRPC(nil, id, path, 4, nil)
	_, ok := p.Resolve(parse(t, call), ordered)
	return ok
}

func TestMethodOrderAndChecksumsAreGodots(t *testing.T) {
	recorded := strings.Fields("Alpha B Zeta _under a1 a10 a2 aB a_b ab inherited zeta été")
	if _, err := NewScene([]Node{{"Main/Ids", recorded}}); err != nil {
		t.Errorf("Godot's own order is refused: %v", err)
	}
	for want, node := range map[string]Node{
		"6f3cfafc2c4a119862282984eb2b52a4": {Methods: recorded},
		"9cd498b64d16b2f6f6a5117418a78b89": netNode,
		"d41d8cd98f00b204e9800998ecf8427e": {},
	} {
		if got := node.Checksum(); got != want {
			t.Errorf("%v has checksum %s, want %s", node, got, want)
		}
	}
}

func TestIDsOfAnySizeAreAccepted(t *testing.T) {
	for _, call := range []string{"80 01 04", "90 0100 04", "a0 01000000 04", "c0 01 0400", "e0 01000000 0400"} {
		if m := parse(t, unhex(call)); m.ID != 1 || m.Method != 4 || m.Path != nil {
			t.Errorf("%s is read as %+v", call, m)
		}
	}
}

func TestLoneEmptyByteArrayIsCounted(t *testing.T) {
	call, _ := appendRPC(nil, 1, "", 1, []any{[]byte{}})
	if want := unhex("00 01 01 01 1d000000 00000000"); !bytes.Equal(call, want) {
		t.Errorf("got %x, want %x", call, want)
	}
}

func TestMalformedMessages(t *testing.T) {
	for name, input := range map[string]string{
		"empty":                    "",
		"unknown system command":   "07 04",
		"relay in a relay":         "07 03 00000000 0700",
		"empty relay":              "07 03 00000000",
		"eight-byte node":          "b0 0100000000000000 04",
		"path before its header":   "a0 01000080 04 4100",
		"path beyond the end":      "a0 ff000080 04 4100",
		"path with no NUL":         "a0 06000080 04 41",
		"fewer arguments":          "00 01 05 02 0207",
		"more arguments":           "00 01 05 00 0207",
		"Godot 4.2's CONFIRM_PATH": "02 01 4d61696e2f4e657400",
	} {
		if _, err := describe(unhex(input)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestPeerIDs(t *testing.T) {
	for id, want := range map[uint32]bool{0: false, 1: false, 2: true, 1<<31 - 1: true, 1 << 31: false} {
		if ValidClientID(id) != want {
			t.Errorf("id %d is valid: %v", id, !want)
		}
	}
	for target, want := range map[int32]bool{0: true, 1: true, -7: true, -1: false, 7: false} {
		if m := (Message{Peer: target}); m.IncludesServer() != want {
			t.Errorf("a relay to %d includes the server: %v", target, !want)
		}
	}
}

func TestOurIDIsAnnouncedOnceAndUsedOnlyWhereItIsKnown(t *testing.T) {
	p := newNetPaths(t)
	if _, err := p.AppendRPC(nil, 0, 4, true, nil); p.Announce(0) != nil || !errors.Is(err, ErrNoNode) {
		t.Fatalf("a node that the client lacks was announced or called: %v", err)
	}
	p.Expect(0)
	if p.Announce(0) == nil || p.Announce(0) != nil {
		t.Fatal("the node was not announced exactly once")
	}
	byID := func(ordered bool) bool {
		call, _ := p.AppendRPC(nil, 0, 4, ordered, nil)
		return parse(t, call).Path == nil
	}
	if !byID(true) || byID(false) || p.AppendBareHeader(nil, 0, 1) != nil {
		t.Error("before CONFIRM_PATH, the id is for ordered calls alone")
	}
	learn(t, p, appendConfirmPath(nil, true, 1))
	if !byID(false) || !bytes.Equal(p.AppendBareHeader(nil, 0, 1), unhex("80 01 01")) {
		t.Error("after CONFIRM_PATH, the id is not used")
	}
}

func TestTheirIDs(t *testing.T) {
	p := newNetPaths(t)
	if resolves(t, p, 1, "", true) || resolves(t, p, 0, "Main/Net", false) || !resolves(t, p, 0, "Main/Net", true) {
		t.Error("with no checksum seen, only an ordered call by full path may pass")
	}
	if answer, _ := learn(t, p, appendSimplifyPath(nil, netNode.Checksum(), 9, "Main/Other")); answer != nil {
		t.Error("a node that we lack was confirmed")
	}
	// A node that is re-created gets a new id each time.
	for id := range uint32(1000) {
		answer, _ := learn(t, p, appendSimplifyPath(nil, netNode.Checksum(), id, "Main/Net"))
		if !slices.Equal(answer, appendConfirmPath(nil, true, id)) || !resolves(t, p, id, "", false) {
			t.Fatalf("id %d was answered with %x", id, answer)
		}
	}
	if len(p.theirs) != idsPerNode || !resolves(t, p, 998, "", false) {
		t.Errorf("kept %v", p.theirs)
	}
	if _, ok := p.Resolve(parse(t, unhex("a0 e7030000 07")), true); ok {
		t.Error("a method past the last was resolved")
	}
}

func TestMismatchedChecksumStopsCallsBothWays(t *testing.T) {
	for name, news := range map[string][]byte{
		"their announcement": appendSimplifyPath(nil, Node{}.Checksum(), 1, "Main/Net"),
		"their confirmation": appendConfirmPath(nil, false, 1),
	} {
		p := newNetPaths(t)
		p.Expect(0)
		p.Announce(0)
		_, first := learn(t, p, news)
		_, second := learn(t, p, news)
		_, err := p.AppendRPC(nil, 0, 4, true, nil)
		if !first || second || !errors.Is(err, ErrNoNode) || resolves(t, p, 1, "", true) || resolves(t, p, 0, "Main/Net", true) {
			t.Errorf("%s: reported %v and %v; a call gives %v", name, first, second, err)
		}
	}
}

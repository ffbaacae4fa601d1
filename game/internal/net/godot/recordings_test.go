package godot

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
)

// A line of a recording is a datagram or, once replayed, a message.
type line struct {
	Millis  int64 `json:"t_ms"`
	From    string
	Data    hexBytes `json:"hex"`
	Dropped bool
}

// replay gives each side's datagrams to a peer of ours that stands in for the
// other side, and returns the messages that they deliver.
func replay(t testing.TB, name string) (messages []line) {
	t.Helper()
	lines := readLines[line](t, name)
	if name == "websocket" {
		return lines[1:] // the first is the client's id
	}
	// These secrets give our peers the recorded slots, sessions, time and id.
	cfg := enet.Config{Channels: 255, Timeout: time.Minute, MaxPacket: 1 << 16, MaxBacklog: 1 << 16}
	connect, verify := lines[0].Data, lines[1].Data
	client := enet.Connect(cfg, 0, 0, uint64(binary.BigEndian.Uint32(connect[44:]))<<32)
	server, err := enet.Accept(cfg, 0, connect, uint64(binary.BigEndian.Uint16(verify[2:]))<<16)
	if err != nil || !ValidClientID(server.ConnectData()) {
		t.Fatalf("the first datagram is no client's CONNECT: %v", err)
	}
	client.AppendDatagram(nil, 0)
	server.AppendDatagram(nil, 0)

	receivers := map[string]*enet.Peer{"client": server, "server": client}
	for _, l := range lines[1:] {
		if l.Dropped {
			continue
		}
		packets, err := receivers[l.From].Receive(nil, time.Duration(l.Millis)*time.Millisecond, l.Data)
		if err != nil {
			t.Fatalf("datagram %x: %v", l.Data, err)
		}
		for _, packet := range packets {
			messages = append(messages, line{From: l.From, Data: packet.Data})
		}
	}
	if client.Err() != enet.ErrDisconnected && server.Err() != enet.ErrDisconnected { //nolint:errorlint // not wrapped
		t.Fatalf("the connection did not end: %v, %v", client.Err(), server.Err())
	}
	return messages
}

func showBytes(b []byte) string {
	if len(b) > 16 {
		return fmt.Sprintf("%d bytes, CRC %x", len(b), crc32.ChecksumIEEE(b))
	}
	return fmt.Sprintf("%x", b)
}

func pattern(size, step int) string {
	b := make([]byte, size)
	for i := range b {
		b[i] = byte(i * step % 251)
	}
	return showBytes(b)
}

// describe decodes all of a message, as text.
func describe(data []byte) (string, error) {
	var m Message
	if err := m.Parse(data); err != nil {
		return "", err
	}
	switch m.Kind {
	case KindRPC:
		target := string(m.Path)
		if m.Path == nil {
			target = fmt.Sprint("#", m.ID)
		}
		if b, ok := m.Args.Bytes(); ok {
			return fmt.Sprintf("%s.%d bytes %s", target, m.Method, showBytes(b)), nil
		}
		values, err := m.Args.Values()
		return fmt.Sprintf("%s.%d %v", target, m.Method, values), err
	case KindSimplifyPath:
		return fmt.Sprintf("path #%d %s %.6s", m.ID, m.Path, m.Data), nil
	case KindConfirmPath:
		return fmt.Sprintf("confirm #%d %v", m.ID, m.Matched), nil
	case KindAuth:
		return fmt.Sprintf("auth %q", m.Data), nil
	case KindRaw:
		return "raw " + showBytes(m.Data), nil
	case KindRelay:
		inner, err := describe(m.Data)
		return fmt.Sprintf("relay %d: %s", m.Peer, inner), err
	case KindAddPeer:
		return fmt.Sprint("add ", m.Peer), nil
	case KindDelPeer:
		return fmt.Sprint("del ", m.Peer), nil
	case KindSpawn:
		s, err := parseSpawn(m.Data)
		return fmt.Sprint("spawn ", s), err
	case KindDespawn:
		return fmt.Sprint("despawn ", m.ID), nil
	default:
		updates, err := m.Updates()
		return fmt.Sprint(map[Kind]string{KindSync: "sync ", KindDelta: "delta "}[m.Kind], updates), err
	}
}

const (
	announceNet = "path #1 Main/Net 9cd498"
	confirmOne  = "confirm #1 true"
	done        = `auth ""`
)

// twice gives calls on Main/Net by full path, and then by path id.
func twice(calls ...string) (all []string) {
	for _, target := range []string{"Main/Net", "#1"} {
		for _, call := range calls {
			all = append(all, target+call)
		}
	}
	return all
}

// recordings lists what the client and the server were made to send.
var recordings = map[string]struct{ client, server []string }{
	"auth_ok":             {[]string{`auth "token-123"`, done}, []string{`auth "welcome"`, done}},
	"auth_refused":        {[]string{`auth "wrong"`}, []string{`auth "denied"`}},
	"auth_refused_abrupt": {[]string{`auth "wrong"`}, []string{`auth "denied"`}},
	"auth_overtaken":      {[]string{`auth "token-123"`, done}, []string{`auth "welcome"`, "raw a1", "raw a2", done, "raw a3"}},
	"rpc": {
		slices.Insert(slices.Insert(
			twice(".5 [hi é 7]", ".3 [{1.5 -2 3.25}]", ".0 [0.5 true]", ".2 [gg]", ".6 bytes 010203", ".4 []"),
			12, confirmOne), 0, announceNet),
		slices.Insert(
			twice(".5 [welcome -300]", ".3 [{10 0 -0.5}]", ".0 [0.1 false]", ".2 [motd]", ".6 bytes ff00", ".4 []"),
			0, confirmOne, announceNet),
	},
	"method_ids": {
		[]string{
			"path #1 Main/Ids 6f3cfa", "Main/Ids.11 [zeta]", "#1.8 [a_b]", "#1.2 [Zeta]", "#1.5 [a10]", "#1.3 [_under]",
			"#1.9 [ab]", "#1.6 [a2]", "#1.7 [aB]", "#1.0 [Alpha]", "#1.4 [a1]", "#1.1 [B]", "#1.12 [été]", "#1.10 [inherited]",
			"path #2 Main/Mixed e341c6", "Main/Mixed.32768 [Dyn]", "#2.32768 [Dyn]", "#2.1 [B]",
		},
		[]string{confirmOne, "confirm #2 true"},
	},
	"fragments": {
		[]string{announceNet, "Main/Net.4 []", "#1.1 bytes " + pattern(4000, 1), "raw " + pattern(2000, 7), confirmOne},
		[]string{confirmOne, announceNet, "Main/Net.4 []", "#1.1 bytes " + pattern(3000, 3)},
	},
	"send_bytes": {
		[]string{"raw c001", "raw c002", "raw c003", "raw c004", "relay 0: raw c005"},
		[]string{"raw 5001", "raw 5002", "raw 5003", "raw 5004", "raw 5005"},
	},
	"relay": {
		[]string{
			announceNet, "relay 132907974: " + announceNet, "Main/Net.5 [all 1]", "relay 132907974: Main/Net.5 [all 1]",
			"relay -1: raw ee", "relay 132907974: " + confirmOne,
		},
		[]string{
			"add 132907974", confirmOne, "relay 132907974: " + confirmOne, "relay 132907974: " + announceNet,
			"relay 132907974: Main/Net.5 [from B 2]", "del 132907974",
		},
	},
	"replication": {
		[]string{confirmOne},
		[]string{
			"path #1 Main/Spawner d41d8c", "spawn {1 1 1 Orc [2] <nil> [{1 2 3} 250 Grunt]}",
			"sync [{2 1 0 [{1 2 3} 0.5]}]", "delta [{2 0 3 [250 5]}]", "sync [{2 14 0 [{1 2 3} 0.5]}]",
			"delta [{2 0 2 [6]}]", "sync [{2 26 0 [{4 5 6} 0.5]}]", "spawn {0 1 3 Box [] <nil> []}", "delta [{2 0 1 [-1]}]",
			"sync [{2 39 0 [{4 5 6} 0.5]}]", "spawn {255 1 4 Elf [5] [Elf 70000] [{0 0 0} 70000 ]}",
			"sync [{5 45 0 [{0 0 0} 0]}]", "delta [{5 0 3 [70000 1]}]", "sync [{2 52 0 [{4 5 6} 0.5]}]",
			"sync [{5 58 0 [{0 0 0} 0]}]", "despawn 1", "sync [{5 71 0 [{0 0 0} 0]}]", "despawn 4", "despawn 3",
		},
	},
	"static_sync": {
		[]string{
			confirmOne, "path #1 Main/Input/Sync d41d8c", "sync [{2147483649 13 0 [{0 -1}]}]",
			"sync [{2147483649 26 0 [{1 0}]}]", "sync [{2147483649 38 0 [{1 0}]}]",
		},
		[]string{"path #1 Main/Clock/Sync d41d8c", "delta [{2147483649 0 1 [600]}]", confirmOne, "delta [{2147483649 0 1 [601]}]"},
	},
	"websocket": {
		[]string{`auth "token-123"`, done, announceNet, "Main/Net.5 [hi é 7]", "#1.3 [{1.5 -2 3.25}]", "#1.2 [gg]", "raw c001", confirmOne},
		[]string{`auth "welcome"`, done, confirmOne, announceNet, "Main/Net.5 [welcome -300]", "#1.3 [{10 0 -0.5}]", "raw 5001"},
	},
}

func TestEveryRecording(t *testing.T) {
	if files, _ := filepath.Glob("testdata/*.jsonl"); len(files) != len(recordings)+1 {
		t.Errorf("%d files are not all listed", len(files))
	}
	for name, want := range recordings {
		t.Run(name, func(t *testing.T) {
			got := map[string][]string{}
			for _, m := range replay(t, name) {
				text, err := describe(m.Data)
				if err != nil {
					t.Errorf("message %x: %v", m.Data, err)
				}
				got[m.From] = append(got[m.From], text)
			}
			for side, want := range map[string][]string{"client": want.client, "server": want.server} {
				if !slices.Equal(got[side], want) {
					t.Errorf("the %s sent\n%s\n\nwant\n%s", side, strings.Join(got[side], "\n"), strings.Join(want, "\n"))
				}
			}
		})
	}
}

func TestWeWriteTheBytesThatGodotWrote(t *testing.T) {
	checked := 0
	for name := range recordings {
		for _, recorded := range replay(t, name) {
			var m Message
			var ours []byte
			switch m.Parse(recorded.Data); m.Kind {
			case KindRPC:
				args, _ := m.Args.Values()
				ours, _ = appendRPC(nil, m.ID, string(m.Path), m.Method, args)
			case KindSimplifyPath:
				ours = appendSimplifyPath(nil, string(m.Data), m.ID, string(m.Path))
			case KindConfirmPath:
				ours = appendConfirmPath(nil, m.Matched, m.ID)
			case KindAuth:
				ours = AppendAuth(nil, m.Data)
			default:
				continue
			}
			if checked++; !slices.Equal(ours, recorded.Data) {
				t.Errorf("%s: we write %x for %x", name, ours, recorded.Data)
			}
		}
	}
	if checked < 80 {
		t.Errorf("only %d messages were checked", checked)
	}
}

// FuzzMessages decodes all of a message, and passes it through a connection's paths.
func FuzzMessages(f *testing.F) {
	for name := range recordings {
		for _, m := range replay(f, name) {
			f.Add([]byte(m.Data))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = describe(data)
		var m Message
		if m.Parse(data) != nil {
			return
		}
		p := newNetPaths(t)
		learn(t, p, appendSimplifyPath(nil, netNode.Checksum(), 1, netNode.Path))
		switch m.Kind {
		case KindSimplifyPath, KindConfirmPath:
			p.Learn(&m)
		case KindRPC:
			if node, ok := p.Resolve(&m, true); ok && (node != 0 || m.Method >= len(netNode.Methods)) {
				t.Fatalf("resolved to method %d of node %d", m.Method, node)
			}
		default:
		}
	})
}

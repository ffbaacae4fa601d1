package transport

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

func expect(t testing.TB, calls <-chan call, node, method int, args ...any) {
	t.Helper()
	if got, want := next(t, calls), (call{node, method, args}); !reflect.DeepEqual(got, want) {
		t.Fatalf("got call %.200v, want %.200v", got, want)
	}
}

func TestCallsBothWays(t *testing.T) {
	s := start(t, Config{})
	c, p := s.join(t, s.Addr().String(), DialConfig{})
	long := strings.Repeat("é", 20000)
	must(t, c.Call(chat, say, true, "local", long))
	expect(t, p.calls, chat, say, "local", long)
	must(t, p.Call(chat, said, true, long, int64(-300)))
	expect(t, c.calls, chat, said, long, int64(-300))
	b := s.NewBatch()
	for range 3 {
		must(t, c.Send(world, input, []byte{1}))
		expect(t, p.calls, world, input, []byte{1})
		b.Send(p.Conn, world, snapshot, []byte{2})
		b.Flush()
		expect(t, c.calls, world, snapshot, []byte{2})
	}
	must(t, p.Call(chat, said, true, "bye"))
	p.Close()
	expect(t, c.calls, chat, said, "bye")
	t.Log(next(t, c.ended), next(t, p.closed))
	_, err := dial(t, s.Addr().String(), DialConfig{Auth: []byte("bad")})
	if refused, ok := errors.AsType[*RefusedError](err); !ok || string(refused.Reply) != "denied" {
		t.Fatal(err)
	}
}

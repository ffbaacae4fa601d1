package bus

import (
	"bytes"
	"strings"
	"testing"
)

func TestAParcelCutShortIsForgotten(t *testing.T) {
	first, second := split("A", bytes.Repeat([]byte{1}, 3*pieceSize)), split("B", bytes.Repeat([]byte{2}, 2*pieceSize))
	var a assembler
	for _, piece := range []string{first[1], first[2], first[0], second[1], first[0], first[2], second[0]} {
		if _, whole := a.add(piece); whole {
			t.Fatalf("made a batch ending with %.8s", piece)
		}
	}
	if batch, _ := a.add(second[1]); !bytes.Equal(batch, bytes.Repeat([]byte{2}, 2*pieceSize)) {
		t.Error("the batch after the broken ones is wrong")
	}
}

func FuzzParcel(f *testing.F) {
	f.Add(pack(nil, message{"chat", []byte("hello")}))
	f.Add([]byte("A 0 2 AAAA\nA 1 2 AAAA\nA 0 -1 \nx"))
	f.Fuzz(func(t *testing.T, data []byte) {
		unpack(data, func(string, []byte) {})
		var a assembler
		for piece := range strings.SplitSeq(string(data), "\n") {
			a.add(piece)
		}

		// Whatever came before, a good batch then survives.
		var got []byte
		for _, piece := range split("sender", pack(nil, message{"topic", data})) {
			if batch, whole := a.add(piece); whole {
				unpack(batch, func(_ string, payload []byte) { got = payload })
			}
		}
		if !bytes.Equal(got, data) {
			t.Errorf("got %q, want %q", got, data)
		}
	})
}

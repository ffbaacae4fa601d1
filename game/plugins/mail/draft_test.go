package mail

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzCleanLines(f *testing.F) {
	f.Add("\r\n a\u202e \n\n\n\xffb\x00\n\n")
	f.Fuzz(func(t *testing.T, s string) {
		got := cleanLines(s)
		if !utf8.ValidString(got) || strings.ContainsAny(got, "\x00\r\u202e") || strings.Contains(got, "\n\n\n") || strings.Trim(got, "\n") != got {
			t.Errorf("%q gives %q", s, got)
		}
	})
}

package text

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var kept = map[string]string{
	"markup":                 `[color=red]<b>hi</b> & "bye"`,
	"a family":               "👨\u200d👩\u200d👧\u200d👦",
	"skin tone and selector": "👍🏽 ❤\ufe0f 1\ufe0f\u20e3",
	"the rainbow flag":       "🏳\ufe0f\u200d🌈",
	"the flag of Scotland":   "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
	"Persian":                "می\u200cخواهم",
	"Hindi":                  "क्\u200dष नमस्ते",
	"Thai":                   "น้ำที่นี่",
	"Hebrew with a mark":     "שלום!\u200f",
	"Vietnamese":             "Tiếng Việt",
	"Korean":                 "안녕하세요",
	"full-width letters":     "ｈｉ！",
}

var changed = map[string][2]string{
	"a forged second line": {"hi\r\nServer: restart", "hi Server: restart"},
	"other line breaks":    {"a\u2028b\u0085c\vd", "a b c d"},
	"an override":          {"gro\u202eevil\u2066x\u2069", "groevilx"},
	"NUL and escapes":      {"a\x00b\x1b[2J", "ab[2J"},
	"invalid UTF-8":        {"a\xff\xfeb", "a\ufffdb"},
	"blanks":               {" \ta \u00a0\u3164 b ", "a b"},
	"nothing visible":      {"\u200b\u200d\ufeff\u2800\u0301", ""},
	"hidden tags":          {"hi\U000E0041\U000E0042", "hi"},
	"a run of joiners":     {"a\u200d\u200d\u200db", "a\u200db"},
	"a separate accent":    {"Zoe\u0308", "Zo\u00eb"},
	"a tower of marks":     {"x" + strings.Repeat("\u030d", 100), "x" + strings.Repeat("\u030d", maxMarks)},
	"a tower with joiners": {"x" + strings.Repeat("\u030d\u200d", 100), "x" + strings.Repeat("\u030d\u200d", maxMarks)},
}

func TestCleanKeepsWhatLanguagesAndEmojiNeed(t *testing.T) {
	for name, line := range kept {
		if got := Clean(line); got != line {
			t.Errorf("%s: %+q became %+q", name, line, got)
		}
	}
}

func TestCleanMakesOneHarmlessLine(t *testing.T) {
	for name, c := range changed {
		if got := Clean(c[0]); got != c[1] {
			t.Errorf("%s: got %+q, want %+q", name, got, c[1])
		}
	}
}

func FuzzClean(f *testing.F) {
	for _, line := range kept {
		f.Add(line)
	}
	for _, c := range changed {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, s string) {
		line := Clean(s)
		harmful := func(r rune) bool {
			return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || (r >= '\u202a' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069')
		}
		if !utf8.ValidString(line) || strings.ContainsFunc(line, harmful) || line != strings.TrimSpace(line) {
			t.Errorf("Clean(%+q) = %+q", s, line)
		}
		if again := Clean(line); again != line {
			t.Errorf("Clean(%+q) = %+q, and cleaned again %+q", s, line, again)
		}
	})
}

func TestStorable(t *testing.T) {
	for in, want := range map[string]string{
		"two\n\tlines ": "two\n\tlines ",
		"a\x00b":        "ab",
		"cut \xc3":      "cut \uFFFD",
		"\xc3\x00\xa9":  "\uFFFD\uFFFD",
	} {
		if got := Storable(in); got != want {
			t.Errorf("Storable(%q) = %q, want %q", in, got, want)
		}
	}
}

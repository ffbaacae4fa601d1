package text

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

var goodNames = []string{
	"Zoë", "さくら", "abc", "bot_17", "O'Neil", "Jean-Luc", "2cool", "Иван", "Αλέξης", "محمد", "שרה", "नमस्ते", "น้ำใส", "Nguyễn",
	"山田たろうスーパー", "佐々木", "김金철수", "李明", "Иван99", strings.Repeat("x", MaxName),
}

func TestNameAcceptsAnyOneScript(t *testing.T) {
	for _, name := range goodNames {
		if got, err := Name(" " + norm.NFD.String(name) + "\n"); err != nil || got != name {
			t.Errorf("Name(%q) = %q, %v", name, got, err)
		}
	}
}

func TestNameSaysWhatIsWrong(t *testing.T) {
	for name, want := range map[string]string{
		"":                             "3 to 24",
		"ab":                           "3 to 24",
		strings.Repeat("x", MaxName+1): "3 to 24",
		"\u0410lice":                   "mix",
		"さくらchan":                      "mix",
		"さくら김":                         "mix",
		"abc\u0661":                    "mix",
		"Ali\u200bce":                  "invisible characters (U+200B)",
		"Alice\ufe0f":                  "invisible",
		"김철\u3164":                     "invisible",
		"Al\x00ice":                    "invisible",
		"Two words":                    "spaces",
		"<b>hi</b>":                    "only letters",
		"ab\xffc":                      "only letters",
		"hi😀":                          "only letters",
		"-abc":                         "begin with",
		"12345":                        "a letter",
		"Zoe\u0308\u0308":              "accent",
		"\u0308abc":                    "accent",
	} {
		if _, err := Name(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Name(%+q): %v, want it to say %q", name, err, want)
		}
	}
}

func alike(a, b string) bool { return Key(a) == Key(b) || Shape(a) == Shape(b) }

func TestNamesThatAreAlike(t *testing.T) {
	for _, pair := range [][2]string{
		{"Alice", "alice"}, {"Alice", "ALICE"}, {"Alice", "AIice"}, {"Alice", "A1ice"}, {"Alice", "Ａｌｉｃｅ"},
		{"Zo\u00eb", "ZOE\u0308"}, {"Straße", "STRASSE"}, {"Bob", "B0b"}, {"Tom", "Torn"},
		{"Bob", "ВОВ"}, {"scope", "ѕсоре"}, {"Max", "МАХ"}, {"Kato", "ΚΑΤΟ"}, {"ISA", "іѕа"}, // Cyrillic and Greek
		{"Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"}, {"カナタ", "力ナ夕"},
	} {
		if !alike(pair[0], pair[1]) {
			t.Errorf("%q and %q can both exist", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{{"Mail", "Mall"}, {"Zoe", "Zoë"}, {"bot1", "bot2"}, {"Ivan", "Иван"}, {"さくら", "サクラ"}} {
		if alike(pair[0], pair[1]) {
			t.Errorf("%q and %q cannot both exist", pair[0], pair[1])
		}
	}
}

func TestKeyOfAHugeNameIsSmall(t *testing.T) {
	if n := len(Key(strings.Repeat("\uFDFA", 20_000))); n > 16*maxKeyed {
		t.Errorf("the key has %d bytes", n)
	}
}

func FuzzName(f *testing.F) {
	for _, name := range goodNames {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if strings.ContainsRune(Key(s), 0) {
			t.Errorf("Key(%+q) has a NUL", s)
		}
		name, err := Name(s)
		if err != nil {
			return
		}
		if again, err := Name(name); again != name || Clean(name) != name || Key(name) == "" {
			t.Errorf("Name(%+q) = %+q, which checks as %+q (%v) and cleans to %+q", s, name, again, err, Clean(name))
		}
		if Key(norm.NFD.String(name)) != Key(name) {
			t.Errorf("the key of %+q depends on its encoding", name)
		}
	})
}

package text

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

var goodNames = []string{
	"Zoë", "さくら", "abc", "bot_17", "O'Neil", "Jean-Luc", "2cool", "Иван", "Αλέξης", "محمد", "שרה", "नमस्ते", "น้ำใส", "Nguyễn",
	"山田たろうスーパー", "佐々木", "김金철수", "李明", "Иван99",
	"علی\u200cرضا", "ジョン・スミス", "约翰·史密斯", "Gal·la", "ג׳ורג׳", "ශ්\u200dරී", "র\u200d্যাব", "བཀྲ་ཤིས", strings.Repeat("x", MaxName),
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
		"Ali\u200cce":                  "invisible",
		"علی\u200c\u200cرضا":           "invisible",
		"・スミス":                         "begin with",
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

func TestNamesThatAreAlike(t *testing.T) {
	for _, pair := range [][2]string{
		{"Alice", "alice"}, {"Alice", "ALICE"}, {"Alice", "AIice"}, {"Alice", "A1ice"}, {"Alice", "Ａｌｉｃｅ"},
		{"Zo\u00eb", "ZOE\u0308"}, {"Straße", "STRASSE"}, {"Bob", "B0b"}, {"Tom", "Torn"},
		{"Bob", "ВОВ"}, {"scope", "ѕсоре"}, {"Max", "МАХ"}, {"Kato", "ΚΑΤΟ"}, {"ISA", "іѕа"}, // Cyrillic and Greek
		{"Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"}, {"カナタ", "力ナ夕"},
	} {
		if !Alike(pair[0], pair[1]) {
			t.Errorf("%q and %q can both exist", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{{"Mail", "Mall"}, {"Zoe", "Zoë"}, {"bot1", "bot2"}, {"Ivan", "Иван"}, {"さくら", "サクラ"}} {
		if Alike(pair[0], pair[1]) {
			t.Errorf("%q and %q cannot both exist", pair[0], pair[1])
		}
	}
}

func TestCase29NamesThatOnlyLookAlikeAreNotTheSame(t *testing.T) {
	for _, pair := range [][2]string{{"Amie", "Arnie"}, {"Bob", "B0b"}, {"Alice", "AIice"}, {"Max", "МАХ"}, {"Sila", "Sıla"}, {"カナタ", "力ナ夕"}} {
		if !Alike(pair[0], pair[1]) || SameName(pair[0], pair[1]) {
			t.Errorf("%q and %q: alike %v, the same %v", pair[0], pair[1], Alike(pair[0], pair[1]), SameName(pair[0], pair[1]))
		}
	}
	if NameContains("Tom", "r") || !NameContains("İpek", "ip") {
		t.Error("a search goes by looks, and not by letters")
	}
}

func TestCase30ANameIsTheSameFromAnyKeyboardInEitherCase(t *testing.T) {
	for name, typings := range map[string][]string{
		"Ada":          {"ADA", "Ａｄａ", " ada ", "\u200eAda\u200e", "\ufeffAda"},
		"O'Neil":       {"O’Neil", "o‘neil"},
		"Jean-Luc":     {"Jean‑Luc", "Ｊｅａｎ－Ｌｕｃ", "Jean−Luc"},
		"علی\u200cرضا": {"علیرضا", "عليرضا", "علي\u200cرضا\u200f"},
		"کیان":         {"كيان"},
		"ジョン・スミス":      {"ｼﾞｮﾝ･ｽﾐｽ", "ジョン·スミス"},
		"İpek":         {"ipek", "İPEK"},
		"Işık":         {"ışık", "IŞIK"},
		"Nazlı":        {"NAZLI"},
		"Νίκος":        {"ΝΙΚΟΣ", "ΝΊΚΟΣ", "νίκος"},
		"Straße":       {"STRASSE", "STRAẞE"},
		"Ștefăniță":    {"Ştefăniţă", "ȘTEFĂNIȚĂ"},
		"Марʼяна":      {"Мар'яна", "МАР’ЯНА"},
		"ג׳ורג׳":       {"ג'ורג'"},
	} {
		for _, typed := range typings {
			stored, err := Name(typed)
			if err != nil || !SameName(name, typed) || !SameName(stored, name) || Key(typed) != Key(name) {
				t.Errorf("%q for %q: %v, the same %v, with the keys %+q and %+q", typed, name, err, SameName(name, typed), Key(typed), Key(name))
			}
		}
	}
}

// Schema 11 stored the Shape of a name's folded case as its key.
func TestStoredKeysStillFindTheirNames(t *testing.T) {
	for _, name := range append(goodNames, "کیان", "Ștefăniță", "Марʼяна", "İpek", "Işık", "Νίκος") {
		if stored := Shape(foldCase(norm.NFKC.String(name))); !slices.Contains(Keys(name), stored) {
			t.Errorf("%q is stored under %+q, and sought under %+q", name, stored, Keys(name))
		}
	}
}

func TestCase30NamesThatPassForStaff(t *testing.T) {
	for name, want := range map[string]bool{
		"Admin": true, "MODERATOR": true, "Adrnin": true, "M0derator": true, "Admin2": true, "GM_Ada": true, "Game-Master": true,
		"A.d.m.i.n": true, "Support": true, "Badminton": false, "Bo_Staff": false, "Sigmund": false,
	} {
		if PassesForStaff(name) != want {
			t.Errorf("PassesForStaff(%q) = %v", name, !want)
		}
	}
}

func TestKeyOfAHugeNameIsSmall(t *testing.T) {
	if n := len(Key(strings.Repeat("\uFDFA", 20_000))); n > 16*maxFolded {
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

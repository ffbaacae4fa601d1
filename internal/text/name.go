package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The length of a name, in characters. Two are enough in Chinese, Japanese and
// Korean.
const (
	MinName    = 3
	MaxName    = 24
	minCJKName = 2
)

const (
	// A name has no spaces, so that "/whisper Name text" has one reading.
	namePunctuation = "_-.'"
	// scriptPunctuation is what other languages write within a name: the middle dots
	// of Japanese, Chinese and Catalan, the double hyphen of katakana, Hebrew's
	// geresh, gershayim and hyphen, and Tibetan's syllable mark.
	scriptPunctuation = "\u30FB\u00B7\u30A0\u05F3\u05F4\u05BE\u0F0B"
	// maxNameMarks is how many combining marks may follow one letter of a name.
	maxNameMarks = 4
)

// The scripts that are written together, and so count as one.
var (
	japanese = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana}
	korean   = []*unicode.RangeTable{unicode.Han, unicode.Hangul}
	// The long-vowel and closing marks belong to no script in Unicode.
	japaneseSigns = "ー〆"
)

// joiningScripts are those whose spelling needs invisible joiners.
var joiningScripts = []*unicode.RangeTable{
	unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Devanagari, unicode.Bengali,
	unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya, unicode.Tamil, unicode.Telugu, unicode.Kannada,
	unicode.Malayalam, unicode.Sinhala, unicode.Myanmar, unicode.Khmer,
}

// NFKC splits the vowel AM of Thai and Lao in two, which nobody writes.
var rejoinAm = strings.NewReplacer("\u0E4D\u0E32", "\u0E33", "\u0ECD\u0EB2", "\u0EB3")

// Name checks the name of an account or a character and returns the form to
// store. The error completes a sentence that begins "The name".
func Name(s string) (string, error) {
	name := normalName(s)
	if err := checkName(name); err != nil {
		return "", err
	}
	return name, nil
}

// Words is [Name] for a name that may have spaces between its words.
func Words(s string) (string, error) {
	words := strings.Fields(normalName(s))
	if err := checkName(strings.Join(words, "_")); err != nil {
		return "", err
	}
	return strings.Join(words, " "), nil
}

// DropSpaces returns s without white space.
func DropSpaces(s string) string { return dropFunc(s, unicode.IsSpace) }

func normalName(s string) string {
	return rejoinAm.Replace(Normalize(strings.TrimSpace(dropFunc(s, isTypingMark))))
}

func checkName(name string) error {
	shortest := MinName
	if first, _ := utf8.DecodeRuneInString(name); unicode.In(first, japanese...) || unicode.In(first, korean...) {
		shortest = minCJKName
	}
	if utf8.RuneCountInString(dropJoiners(name)) < shortest || utf8.RuneCountInString(name) > MaxName {
		return fmt.Errorf("must have %d to %d characters", shortest, MaxName)
	}
	if err := checkCharacters(norm.NFD.String(name)); err != nil {
		return err
	}
	if !inOneScript(name) {
		return errors.New("must not mix alphabets, such as Latin and Cyrillic")
	}
	return nil
}

// isTypingMark reports whether r is a direction mark or a byte-order mark, which
// phones and editors put around what was typed.
func isTypingMark(r rune) bool { return strings.ContainsRune("\u200E\u200F\u061C\uFEFF", r) }

func checkCharacters(name string) error {
	var last, letter rune
	marks := 0
	for i, r := range name {
		switch {
		case r == ' ':
			return errors.New("must not contain spaces")
		case isJoiner(r) && unicode.In(last, unicode.L, unicode.M) && unicode.In(letter, joiningScripts...):
		case isInvisible(r) || isBlank(r) || unicode.Is(unicode.Variation_Selector, r):
			return fmt.Errorf("must not contain invisible characters (%U)", r)
		case unicode.IsMark(r):
			// A doubled accent is drawn on top of itself, so it would be a free disguise.
			if marks++; r == last || marks > maxNameMarks || !unicode.In(last, unicode.L, unicode.M, unicode.Join_Control) {
				return errors.New("has an accent that belongs to no letter")
			}
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			marks, letter = 0, r
		case !strings.ContainsRune(namePunctuation+scriptPunctuation, r):
			return errors.New("may contain only letters, digits and _ - . '")
		case i == 0:
			return errors.New("must begin with a letter or a digit")
		}
		last = r
	}
	if !strings.ContainsFunc(name, unicode.IsLetter) {
		return errors.New("must contain a letter")
	}
	return nil
}

func inOneScript(name string) bool {
	var scripts []*unicode.RangeTable
	for _, r := range name {
		if strings.ContainsRune(japaneseSigns, r) {
			r = 'ア'
		}
		if unicode.In(r, unicode.Common, unicode.Inherited) || unicode.In(r, scripts...) {
			continue
		}
		for _, script := range unicode.Scripts {
			if unicode.Is(script, r) {
				scripts = append(scripts, script)
			}
		}
	}
	within := func(mix []*unicode.RangeTable) bool {
		return !slices.ContainsFunc(scripts, func(s *unicode.RangeTable) bool { return !slices.Contains(mix, s) })
	}
	return len(scripts) <= 1 || within(japanese) || within(korean)
}

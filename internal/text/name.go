package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/cases"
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
	// maxNameMarks is how many combining marks may follow one letter of a name.
	maxNameMarks = 4
	// maxKeyed is how many bytes [Key] looks at: far more than a name has. Anyone
	// can have a key made by logging in, and normalising makes some text 11 times longer.
	maxKeyed = 1024
)

// The scripts that are written together, and so count as one.
var (
	japanese = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana}
	korean   = []*unicode.RangeTable{unicode.Han, unicode.Hangul}
	// The long-vowel and closing marks belong to no script in Unicode.
	japaneseSigns = "ー〆"
)

// NFKC splits the vowel AM of Thai and Lao in two, which nobody writes.
var rejoinAm = strings.NewReplacer("\u0E4D\u0E32", "\u0E33", "\u0ECD\u0EB2", "\u0EB3")

// Name checks the name of an account or a character and returns the form to
// store. The error completes a sentence that begins "The name".
func Name(s string) (string, error) {
	name := rejoinAm.Replace(norm.NFKC.String(strings.TrimSpace(s)))
	shortest := MinName
	if first, _ := utf8.DecodeRuneInString(name); unicode.In(first, japanese...) || unicode.In(first, korean...) {
		shortest = minCJKName
	}
	if n := utf8.RuneCountInString(name); n < shortest || n > MaxName {
		return "", fmt.Errorf("must have %d to %d characters", shortest, MaxName)
	}
	if err := checkCharacters(norm.NFD.String(name)); err != nil {
		return "", err
	}
	if !inOneScript(name) {
		return "", errors.New("must not mix alphabets, such as Latin and Cyrillic")
	}
	return name, nil
}

func checkCharacters(name string) error {
	var last rune
	marks := 0
	for i, r := range name {
		switch {
		case r == ' ':
			return errors.New("must not contain spaces")
		case isInvisible(r) || isBlank(r) || unicode.Is(unicode.Variation_Selector, r):
			return fmt.Errorf("must not contain invisible characters (%U)", r)
		case unicode.IsMark(r):
			// A doubled accent is drawn on top of itself, so it would be a free disguise.
			if marks++; r == last || marks > maxNameMarks || !unicode.In(last, unicode.L, unicode.M) {
				return errors.New("has an accent that belongs to no letter")
			}
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			marks = 0
		case !strings.ContainsRune(namePunctuation, r):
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

// Key folds away a name's case, its encoding and its look-alike letters. Names
// are looked up by their keys, and no two may share one. Any string has a key
// that is safe to send to the database.
func Key(name string) string {
	return Shape(fold(norm.NFKC.String(Clean(name[:min(len(name), maxKeyed)]))))
}

// Shape is a second key that no two names may share. It folds look-alikes before
// case, where [Key] folds them after, and so catches capitals that imitate other
// letters: "AIice" with a capital i, or "BOB" in Cyrillic. One key that did both
// would have to confuse i with l, and "Mail" with "Mall".
func Shape(name string) string {
	// Folding case can bring out new look-alikes: M becomes m, which is "rn".
	return fold(confusables.Skeleton(fold(confusables.Skeleton(name))))
}

// Alike reports whether two names share a [Key] or a [Shape].
func Alike(a, b string) bool { return Key(a) == Key(b) || Shape(a) == Shape(b) }

func fold(s string) string { return cases.Fold().String(s) }

package text

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxFolded is how many bytes of a name are compared: far more than a name has.
// Anyone can have one folded by logging in, and normalising makes some text 11
// times longer.
const maxFolded = 1024

var (
	// Phones and input methods type their own apostrophes and hyphens.
	plainPunctuation = strings.NewReplacer("\u2019", "'", "\u2018", "'", "\u2010", "-", "\u2013", "-", "\u2212", "-")
	// The keyboards of one language disagree about these. Each pair is also alike
	// to [Shape], so that replacing one changes no stored key.
	keyboardVariants = strings.NewReplacer(
		"\u06CC", "\u064A", "\u06A9", "\u0643", // Persian and Arabic yeh and kaf
		"\u0219", "\u015F", "\u021B", "\u0163", // Romanian s and t, with a comma or a cedilla
		"\u02BC", "'", "\u05F3", "'", // the Ukrainian apostrophe and the Hebrew geresh
		"\u30FB", "\u00B7", // the Japanese and the Chinese middle dot
	)
)

// Normalize returns s without the differences between keyboards: how accents are
// encoded, full and half width, and the form of apostrophes and hyphens.
func Normalize(s string) string { return plainPunctuation.Replace(norm.NFKC.String(s)) }

// Fold returns a name without its case and the differences between keyboards.
// Unlike [Key], it keeps look-alike letters apart.
func Fold(name string) string {
	return keyboardVariants.Replace(norm.NFC.String(foldCase(visible(name))))
}

func visible(name string) string {
	return Normalize(dropJoiners(Clean(name[:min(len(name), maxFolded)])))
}

// SameName reports whether a and b are one name, in any case and from any
// keyboard. Names that only look alike, such as Amie and Arnie, are not.
func SameName(a, b string) bool {
	turkish := func(name string) string { return Fold(strings.ToLowerSpecial(unicode.TurkishCase, visible(name))) }
	return dropTonos(Fold(a)) == dropTonos(Fold(b)) || turkish(a) == turkish(b)
}

// Find returns the candidate whose name was typed. The candidates are those stored
// under the [Keys] of typed, so some may only look like it.
func Find[T any](typed string, candidates []T, name func(T) string) (found T, ok bool) {
	// Older data may hold two that [SameName] cannot tell apart: see [Keys].
	i := slices.IndexFunc(candidates, func(c T) bool { return Fold(name(c)) == Fold(typed) })
	if i < 0 {
		i = slices.IndexFunc(candidates, func(c T) bool { return SameName(name(c), typed) })
	}
	if i < 0 {
		return found, false
	}
	return candidates[i], true
}

// NameContains reports whether part is a part of name, in any case and from any
// keyboard.
func NameContains(name, part string) bool {
	return strings.Contains(FoldLoosely(name), FoldLoosely(part))
}

// Turkish has a dotted and a dotless i, in both cases.
var plainI = strings.NewReplacer("i\u0307", "i", "\u0131", "i")

// FoldLoosely is [Fold] without what changing case loses in Turkish and Greek. It is
// equal for any two names that [SameName] accepts.
func FoldLoosely(name string) string { return plainI.Replace(dropTonos(Fold(name))) }

// dropTonos removes the accent of Greek, which is not written on capitals.
func dropTonos(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Greek, r) }) {
		return s
	}
	return norm.NFC.String(strings.ReplaceAll(norm.NFD.String(s), "\u0301", ""))
}

func dropJoiners(s string) string { return dropFunc(s, isJoiner) }

func dropFunc(s string, drop func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if drop(r) {
			return -1
		}
		return r
	}, s)
}

func foldCase(s string) string { return cases.Fold().String(s) }

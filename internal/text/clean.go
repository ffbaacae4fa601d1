package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxMarks is how many combining marks may follow one letter. Tibetan and
// Burmese need five or six; more only serves to paint over other lines.
const maxMarks = 8

const (
	blackFlag = '\U0001F3F4' // begins the flags of England, Scotland and Wales
	firstTag  = '\U000E0020'
	cancelTag = '\U000E007F'
)

// Clean returns s as one line of valid UTF-8, in NFC, that cannot disturb the
// text around it. Line breaks and runs of blanks become one space. Controls,
// direction overrides and other invisible characters are removed, except those
// that scripts and emoji need. Markup stays as it is: whoever shows the line
// must show it literally. The result is empty if nothing visible was in s.
func Clean(s string) string {
	var (
		out    strings.Builder
		last   rune // the last rune written, or 0 at the start of a word
		marks  int
		inFlag bool
	)
	for _, r := range norm.NFD.String(strings.ToValidUTF8(s, "\uFFFD")) {
		switch {
		case isBlank(r):
			last, inFlag = 0, false
			continue
		case r >= firstTag && r <= cancelTag:
			if marks++; !inFlag || marks > maxMarks {
				continue
			}
			inFlag = r != cancelTag
		case isJoiner(r):
			if last == 0 || isJoiner(last) {
				continue
			}
		case isInvisible(r):
			continue
		case unicode.IsMark(r):
			if marks++; last == 0 || marks > maxMarks {
				continue
			}
		default:
			if last == 0 && out.Len() > 0 {
				out.WriteByte(' ')
			}
			marks, inFlag = 0, r == blackFlag
		}
		out.WriteRune(r)
		last = r
	}
	return norm.NFC.String(out.String())
}

// Storable returns s without what PostgreSQL refuses in text: NUL is removed, and
// broken UTF-8 becomes U+FFFD. Unlike [Clean], it keeps lines and spacing.
func Storable(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "")
}

// isBlank includes the Hangul fillers and the empty Braille cell, which are not
// spaces to Unicode but look like them.
func isBlank(r rune) bool {
	switch r {
	case '\u115F', '\u1160', '\u3164', '\uFFA0', '\u2800':
		return true
	}
	return unicode.IsSpace(r)
}

// isJoiner reports whether r is invisible but shapes its neighbours: the joiners
// of Persian, Indic scripts and emoji, Mongolian's vowel separator, and the marks
// that place punctuation in right-to-left text.
func isJoiner(r rune) bool {
	switch r {
	case '\u200C', '\u200D', '\u180E', '\u200E', '\u200F', '\u061C':
		return true
	}
	return false
}

func isInvisible(r rune) bool {
	if unicode.Is(unicode.Prepended_Concatenation_Mark, r) {
		return false // Arabic number signs: format characters that are drawn
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point)
}

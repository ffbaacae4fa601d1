package text

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
)

// Key folds away a name's case, its encoding and its look-alike letters. No two
// names may share one. Any string has a key that is safe to send to the database.
//
// A key only keeps a new name out. To look a name up, use [Keys] and [Find].
func Key(name string) string { return Shape(FoldLoosely(name)) }

// Keys returns the keys that a name may be stored under. The second is for a name
// that schema 11 let in beside its other case, such as İpek beside ipek.
func Keys(name string) []string { return slices.Compact([]string{Key(name), Shape(Fold(name))}) }

// Shape is a second key that no two names may share. It folds look-alikes before
// case, where [Key] folds them after, and so catches capitals that imitate other
// letters: "AIice" with a capital i, or "BOB" in Cyrillic. One key that did both
// would have to confuse i with l, and "Mail" with "Mall".
func Shape(name string) string {
	// Folding case can bring out new look-alikes: M becomes m, which is "rn".
	return foldCase(confusables.Skeleton(foldCase(confusables.Skeleton(dropJoiners(name)))))
}

// Alike reports whether name shares a [Key] or a [Shape] with any of the others.
func Alike(name string, others ...string) bool {
	key, shape := Key(name), Shape(name)
	return slices.ContainsFunc(others, func(other string) bool { return key == Key(other) || shape == Shape(other) })
}

// staffTitles mean staff wherever they stand in a name.
var staffTitles = []string{"Admin", "Administrator", "Moderator", "GameMaster", "GM"}

// PassesForStaff reports whether players would take a name for that of staff, as
// they would Admin, M0derator, Admin2 or GM_Ada.
func PassesForStaff(name string) bool {
	separates := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) && !isJoiner(r) }
	words := slices.Concat(strings.FieldsFunc(name, separates), strings.FieldsFunc(name, unicode.IsPunct))
	for _, whole := range []string{name, dropFunc(name, separates)} {
		if Alike(whole, staffTitles...) || Alike(whole, "Staff", "Support") {
			return true
		}
	}
	return slices.ContainsFunc(words, func(word string) bool { return Alike(word, staffTitles...) })
}

package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An assignment is one NAME=value line of a .env file.
type assignment struct {
	name, value string
	line        int
}

var (
	namePattern = regexp.MustCompile(`^(?:export\s+)?([A-Za-z_][A-Za-z0-9_.]*)$`)
	// A comment needs a space before it, so that a password may hold a #.
	trailingComment = regexp.MustCompile(`\s#.*`)
	lineEnds        = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// parseDotenv reads a .env file. Values are literal: the usual libraries expand
// $NAME and backslashes, which silently changes passwords and Windows paths.
// An error names the line and never quotes a value.
func parseDotenv(data []byte) ([]assignment, error) {
	// Windows editors and PowerShell write a byte-order mark, and UTF-16.
	data, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("is not text (%w): save it as UTF-8", err)
	}
	var assignments []assignment
	for i, line := range strings.Split(lineEnds.Replace(string(data)), "\n") {
		if line = trim(line); line == "" || line[0] == '#' {
			continue
		}
		name, value, err := parseLine(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		assignments = append(assignments, assignment{name, value, i + 1})
	}
	return assignments, nil
}

func parseLine(line string) (name, value string, err error) {
	if strings.ContainsRune(line, utf8.RuneError) || strings.ContainsRune(line, 0) {
		return "", "", errors.New("not UTF-8 text: save the file as UTF-8")
	}
	left, right, found := strings.Cut(line, "=")
	match := namePattern.FindStringSubmatch(trim(left))
	if !found || match == nil {
		return "", "", errors.New("write NAME=value, or start a comment with #")
	}
	name, value = match[1], trim(right)
	switch first, _ := utf8.DecodeRuneInString(value); first {
	case '"', '\'':
		inside, rest, closed := strings.Cut(value[1:], string(first))
		if rest = trim(rest); !closed || (rest != "" && rest[0] != '#') {
			return "", "", fmt.Errorf("the quotes in %s do not pair up: put the whole value, on one line, inside a kind of quote that it does not contain", name)
		}
		return name, inside, nil
	case '“', '”', '„', '‘', '’':
		return "", "", fmt.Errorf("%s starts with a curly quote: use straight quotes", name)
	}
	return name, trim(trailingComment.ReplaceAllString(right, "")), nil
}

// trim also removes the invisible characters that come with pasted text.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}

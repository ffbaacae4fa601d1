package content

import (
	"bytes"
	"fmt"
)

// maxParts bounds the keys, tables and values of one file. Two bytes of TOML can
// make a table, which takes a kilobyte once it is parsed.
const maxParts = 250_000

var errTooDeep = fmt.Errorf("tables and arrays are nested more than %d deep", maxDepth)

// checkSize refuses, without allocating, a file that would take too much memory
// to parse. It counts the punctuation outside strings and comments, and leaves
// all other mistakes to the parser.
func checkSize(text []byte) (line int, err error) {
	parts, dots := 0, 0 // dots are those of one key
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '#':
			comment, _, _ := bytes.Cut(text[i+1:], []byte("\n"))
			i += len(comment)
		case '"', '\'':
			i += stringLength(text[i:]) - 1
		case '\n':
			dots = 0
		case '.':
			parts++
			dots++
		case '=', ',', '[', '{':
			parts++
			dots = 0
		}
		if dots >= maxDepth {
			err = errTooDeep
		} else if parts > maxParts {
			err = fmt.Errorf("the file has more than %d keys and values; split it", maxParts)
		}
		if err != nil {
			return 1 + bytes.Count(text[:i], []byte("\n")), err
		}
	}
	return 0, nil
}

// stringLength measures the TOML string that text starts with, with its quotes.
func stringLength(text []byte) int {
	quote, delimiter := text[0], text[:1]
	if len(text) >= 3 && text[1] == quote && text[2] == quote {
		delimiter = text[:3]
	}
	for i := len(delimiter); i < len(text); i++ {
		if text[i] == '\\' && quote == '"' {
			i++
		} else if bytes.HasPrefix(text[i:], delimiter) {
			// The text of a multi-line string may end in quotes of its own.
			return len(text) - len(bytes.TrimLeft(text[i:], string(quote)))
		}
	}
	return len(text)
}

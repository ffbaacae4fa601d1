package game

import (
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/internal/text"
)

// ParseNumber reads a whole number in a chat command. It takes the full-width digits that
// Japanese and Chinese keyboards type, too.
func ParseNumber(s string) (n int64, ok bool) {
	n, err := strconv.ParseInt(strings.TrimSpace(text.Normalize(s)), 10, 64)
	return n, err == nil
}

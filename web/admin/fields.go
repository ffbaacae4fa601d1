package admin

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/refusal"
)

// fields reads typed values from a form or a query. An empty field gives nil or
// zero. The first that cannot be read is kept in err.
type fields struct {
	values url.Values
	err    error
}

func parse[T any](f *fields, name, want string, convert func(string) (T, error)) *T {
	s := strings.TrimSpace(f.values.Get(name))
	if s == "" {
		return nil
	}
	value, err := convert(s)
	if err != nil && f.err == nil {
		f.err = refusal.Invalid(name, "Give "+strings.ReplaceAll(name, "_", " ")+" as "+want+".")
	}
	return &value
}

func (f *fields) int64(name string) *int64 {
	return parse(f, name, "a whole number", func(s string) (int64, error) { return strconv.ParseInt(s, 10, 64) })
}

func (f *fields) int32(name string) *int32 {
	return parse(f, name, "a whole number of at most nine digits", func(s string) (int32, error) {
		n, err := strconv.ParseInt(s, 10, 32)
		return int32(n), err
	})
}

func (f *fields) float(name string) *float64 {
	return parse(f, name, "a number", func(s string) (float64, error) { return strconv.ParseFloat(s, 64) })
}

func (f *fields) bool(name string) bool {
	return orZero(parse(f, name, "true or false", strconv.ParseBool))
}

// time reads a moment, or a UTC day, to whose start it adds days.
func (f *fields) time(name string, days int) time.Time {
	return orZero(parse(f, name, "a day such as 2030-01-31, or an RFC 3339 time", func(s string) (time.Time, error) {
		if day, err := time.Parse(time.DateOnly, s); err == nil {
			return day.AddDate(0, 0, days), nil
		}
		return time.Parse(time.RFC3339, s)
	}))
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

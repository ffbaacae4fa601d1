package lua

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// Lua's numbers are floats. So an integer too large for one reaches scripts as a
// string of digits, is taken back in that form, and is refused as a number.

// maxExact is the largest integer that no other rounds to.
const maxExact = 1<<53 - 1

const tooLarge = "a whole number over 9007199254740991 loses digits in Lua: keep it as a string"

// losesDigits reports whether s is an integer, in decimal or hexadecimal, that a
// float cannot hold exactly.
func losesDigits(s string) bool {
	digits, base := strings.TrimLeft(strings.ToLower(s), "+-"), 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 64)
	return n > maxExact && (err == nil || errors.Is(err, strconv.ErrRange) && !strings.ContainsAny(digits, ".e"))
}

func fromInteger(n int64) glua.LValue {
	if n < -maxExact || n > maxExact {
		return glua.LString(strconv.FormatInt(n, 10))
	}
	return glua.LNumber(n)
}

func toInteger(value glua.LValue) (int64, error) {
	if s, ok := value.(glua.LString); ok {
		n, err := strconv.ParseInt(string(s), 10, 64)
		if err != nil {
			return 0, fmt.Errorf("want a whole number, got %.40q", string(s))
		}
		return n, nil
	}
	x, err := toFloat(value)
	switch {
	case err != nil:
		return 0, err
	case x != math.Trunc(x):
		return 0, fmt.Errorf("want a whole number, got %v", x)
	case math.Abs(x) > maxExact:
		return 0, errors.New(tooLarge)
	}
	return int64(x), nil
}

// roundedFor rounds a fraction that is meant for a struct's field, if that has the tag lua:"round".
func roundedFor(t reflect.Type, name string, value glua.LValue) glua.LValue {
	x, isNumber := value.(glua.LNumber)
	whole := glua.LNumber(math.Round(float64(x)))
	if !isNumber || x == whole {
		return value
	}
	for field := range t.Fields() {
		if field.Tag.Get("lua") == "round" && snakeCase(field.Name) == name {
			return whole
		}
	}
	return value
}

func toFloat(value glua.LValue) (float64, error) {
	n, ok := value.(glua.LNumber)
	if !ok {
		return 0, mismatch("a number", value)
	}
	// math.huge is the largest float in this interpreter, where elsewhere it is infinity.
	if x := float64(n); math.Abs(x) < math.MaxFloat64 {
		return x, nil
	}
	return 0, fmt.Errorf("want a finite number, got %v", n)
}

func mismatch(want string, got glua.LValue) error {
	return fmt.Errorf("want %s, got %s", want, got.Type())
}

package rules

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"
)

// maxExact is the largest whole number that JSON and Lua hold exactly.
const maxExact = 1<<53 - 1

var propertyName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// CheckProperties returns a copy of properties as they will be stored, or says in a
// clause why they cannot be.
func CheckProperties(properties map[string]any) (map[string]any, error) {
	if len(properties) > MaxProperties {
		return nil, fmt.Errorf("an item has at most %d properties", MaxProperties)
	}
	stored, size := make(map[string]any, len(properties)), 0
	for name, value := range properties {
		if !propertyName.MatchString(name) {
			return nil, fmt.Errorf("the property name %.50q must be 1 to 40 lower-case letters, digits and underscores, starting with a letter", name)
		}
		if stored[name] = storedProperty(reflect.ValueOf(value)); stored[name] == nil {
			return nil, fmt.Errorf("the property %s must be text, true, false or a number within ±%d", name, int64(maxExact))
		}
		text, _ := stored[name].(string)
		size += len(name) + len(text)
	}
	if size > MaxPropertiesSize {
		return nil, fmt.Errorf("the names and texts of an item's properties take at most %d bytes", MaxPropertiesSize)
	}
	return stored, nil
}

// storedProperty returns nil for a value that cannot be a property.
func storedProperty(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.Kind() == reflect.String && utf8.ValidString(v.String()) && !strings.ContainsRune(v.String(), 0):
		return v.String()
	case v.CanInt() || v.CanUint() || v.CanFloat():
		if x := v.Convert(reflect.TypeFor[float64]()).Float(); math.Abs(x) <= maxExact {
			if x == math.Trunc(x) {
				return int64(x)
			}
			return x
		}
	}
	return nil
}

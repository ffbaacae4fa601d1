package action

import "testing"

func FuzzParseProperties(f *testing.F) {
	f.Add("damage = 3\r\nmaker = \"Zoë\"\nlist = [1]\nnothing = null")
	f.Fuzz(func(t *testing.T, lines string) {
		properties, _ := parseProperties(lines)
		for name, value := range properties {
			switch value.(type) {
			case bool, float64, string:
			default:
				t.Errorf("%q is a %T", name, value)
			}
		}
	})
}

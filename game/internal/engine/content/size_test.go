package content

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func TestAFileThatWouldFillMemoryIsRefusedBeforeItIsParsed(t *testing.T) {
	var keys strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&keys, "k%d%s = 1\n", i, strings.Repeat(".a", 30))
	}
	for name, test := range map[string]struct{ text, want string }{
		"dotted key":    {"\na" + strings.Repeat(".a", 2_000_000) + " = 1", "2: tables and arrays are nested"},
		"dotted header": {"[a" + strings.Repeat(` . "a"`, 600_000) + "]", "1: tables and arrays are nested"},
		"many keys":     {keys.String(), "8065: the file has more than 250000 keys and values"},
		"long array":    {"a = [" + strings.Repeat("1,", 2_000_000) + "]", "1: the file has more than"},
	} {
		text := []byte(test.text)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, line, err := parse("a.toml", text)
		runtime.ReadMemStats(&after)
		if got := fmt.Sprintf("%d: %v", line, err); !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > uint64(len(text)) {
			t.Errorf("%s: refusing %d bytes took %d", name, len(text), used)
		}
	}
}

// After any valid TOML, checkSize must know that it is outside strings and comments.
func FuzzCheckSize(f *testing.F) {
	dots := strings.Repeat(".", 40)
	for _, value := range []string{`"%s"`, `'%s\'`, `"\"%s\\"`, `"""a"%s""""`, "'''\n%s'''''", `"" # %s '`, `["", '%s', 1.5]`} {
		f.Add("a = " + fmt.Sprintf(value, dots))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := checkSize([]byte(text)); toml.Unmarshal([]byte(text), new(map[string]any)) != nil {
			return
		} else if err != nil {
			if _, _, err := parse("a.toml", []byte(strings.ReplaceAll(text, dots, ""))); err == nil {
				t.Fatal("dots in a string or a comment were counted")
			}
			return
		}
		want := strings.Count(text, "\n") + 2
		if line, _ := checkSize([]byte(text + "\n" + dots)); line != want {
			t.Fatalf("a deep key on line %d was found on line %d", want, line)
		}
	})
}

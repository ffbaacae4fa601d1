package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/text/encoding/unicode"
)

func TestDotenvAsPeopleSaveIt(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("A=zoë\r\n")
	for text, want := range map[string]string{
		"A=1":                         "1",
		"\ufeffA=1\r\n":               "1",
		"# note\rA=1\r":               "1",
		utf16:                         "zoë",
		"  export   A = one two \t\n": "one two",
		"A=\u00a01\u00a0\u200b":       "1",
		`A="  spaced # out " # note`:  "  spaced # out ",
		`A='say "hi"'`:                `say "hi"`,
		"A=1 # note":                  "1",
		"A= # nothing":                "",
		"A=#1":                        "#1",
		"A=ab$7KJ#x=y":                "ab$7KJ#x=y",
		`A="${HOME}$X"`:               "${HOME}$X",
		`A="C:\new\table\"`:           `C:\new\table\`,
		"A=it's":                      "it's",
	} {
		got, err := parseDotenv([]byte(text))
		if err != nil || len(got) != 1 || got[0].name != "A" || got[0].value != want {
			t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestDotenvMistakesNameTheLineAndNotTheValue(t *testing.T) {
	for _, line := range []string{"hunter2", "A: hunter2", "A B=hunter2", `A="hunter2`, `A="hunter2"x`, "A=“hunter2”", "A=hunter2\xe9", "A\x00=hunter2", "=hunter2"} {
		_, err := parseDotenv([]byte("OK=1\r\n\r\n" + line))
		if err == nil || !strings.Contains(err.Error(), "line 3") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", line, err)
		}
	}
}

// load reads text as a .env file, and puts the environment back afterwards.
func load(t *testing.T, text string, env ...string) *Environment {
	t.Helper()
	assignments, _ := parseDotenv([]byte(text))
	names := ownVariables()
	for _, a := range assignments {
		names = append(names, a.name)
	}
	for _, name := range names {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	for pair := range slices.Chunk(env, 2) {
		t.Setenv(pair[0], pair[1])
	}
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	e, err := LoadEnvironment(path)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestCase20PasswordInAWindowsDotenv(t *testing.T) {
	const password = "ab$7KJ#x=y"
	for _, lines := range []string{
		"DATABASE_URL=postgres://u:" + password + "@db.example.com/game",
		`DATABASE_URL="postgres://u:` + password + `@db.example.com/game?sslmode=require"`,
		"DATABASE_URL=postgres://u@db.example.com/game\r\nDATABASE_PASSWORD=" + password,
		"DATABASE_URL=host=db.example.com user=u\r\nDATABASE_PASSWORD='" + password + "'",
	} {
		e := load(t, "\ufeff"+lines+"\r\n")
		parsed, err := pgconn.ParseConfig(Database{DatabaseURL: e.Setting("DATABASE_URL"), DatabasePassword: e.Setting("DATABASE_PASSWORD")}.URL())
		if err != nil || parsed.Password != password || parsed.Host != "db.example.com" {
			t.Errorf("%q: got %+v, %v", lines, parsed, err)
		}
	}
}

func TestASeparatePasswordMayHoldAnything(t *testing.T) {
	const password = `@/ +%41&'\?é`
	for _, url := range []string{"postgres://u@h/d", "postgres://u@h/d?sslmode=disable", "host=h"} {
		parsed, err := pgconn.ParseConfig(Database{DatabaseURL: url, DatabasePassword: password}.URL())
		if err != nil || parsed.Password != password {
			t.Errorf("%s: got %+v, %v", url, parsed, err)
		}
	}
}

func TestTheEnvironmentWinsAndIsTidied(t *testing.T) {
	e := load(t, "WAYSTONE_A=file\nWAYSTONE_B=old\nWAYSTONE_B=new\nWAYSTONE_C=file\nWAYSTONE_D=\nWAYSTONE_TYPO=1\n",
		"WAYSTONE_A", " \"env\"\r", "WAYSTONE_C", "")
	if a, b := e.Setting("WAYSTONE_A"), e.Setting("WAYSTONE_B"); a != "env" || b != "new" {
		t.Errorf("got %q and %q", a, b)
	}
	if unknown := e.Unknown(); !slices.Equal(unknown, []string{"WAYSTONE_TYPO"}) {
		t.Errorf("unknown: %q", unknown)
	}
}

func FuzzDotenv(f *testing.F) {
	f.Add([]byte("\ufeffexport A='b' # c\r\nD=e#f\n"))
	f.Add([]byte("\xff\xfeA\x00=\x00\""))
	f.Fuzz(func(t *testing.T, data []byte) {
		assignments, _ := parseDotenv(data)
		for _, a := range assignments {
			if a.name == "" || a.line < 1 || strings.ContainsAny(a.name, "= ") || strings.ContainsAny(a.name+a.value, "\x00\r\n") {
				t.Errorf("the environment cannot hold %+v", a)
			}
		}
	})
}

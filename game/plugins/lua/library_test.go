package lua

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	glua "github.com/yuin/gopher-lua"
	"pgregory.net/rapid"
)

// evaluate runs code in a sandbox, and returns its results or its error.
func evaluate(code string, globals map[string]string) string {
	chunk, err := source{"test", []byte(code)}.compile()
	if err != nil {
		return err.Error()
	}
	s := newSandbox(func() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) })
	s.budget.reset(callSteps)
	for name, value := range globals {
		s.state.SetGlobal(name, glua.LString(value))
	}
	results, raised := s.protectCall(s.state.NewFunctionFromProto(chunk), s.state.NewFunction(concatenate))
	if raised != nil {
		return "error: " + raised.String()
	}
	return join(results)
}

func join(values []glua.LValue) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.String()
	}
	return strings.Join(texts, "|")
}

func TestReplacedLibraryFunctions(t *testing.T) {
	for expression, want := range map[string]string{
		`("hello world"):find("o w")`:                                              "5|7",
		`("a.b"):find(".", 1, true)`:                                               "2|2",
		`("abc"):find("b", -1)`:                                                    "nil",
		`("abc"):find("", 10)`:                                                     "4|3",
		`("key = 12"):find("(%a+)%s*=%s*(%d+)")`:                                   "1|8|key|12",
		`("  trim "):match("^%s*(.-)%s*$")`:                                        "trim",
		`("abc"):match("()b()")`:                                                   "2|3",
		`("f(a(b)c)d"):match("%b()")`:                                              "(a(b)c)",
		`("THE (quick) fox"):match("%f[%l]%a+")`:                                   "quick",
		`("say 'it' now"):match("([\"'])(.-)%1")`:                                  "'|it",
		`("a]-z"):match("[]%-]+"), ("a-z"):match("[z-]+")`:                         "]-|-z",
		`("a$b"):match("a$b"), ("é1"):match("%W+")`:                                "a$b|é",
		`("hello"):gsub("l", "L", 1)`:                                              "heLlo|1",
		`("abc"):gsub("", "-")`:                                                    "-a-b-c-|4",
		`("abc"):gsub("%w*", "x")`:                                                 "xx|2",
		`("aaa"):gsub("^a", "%0%%")`:                                               "a%aa|1",
		`("a b"):gsub("(%w) (%w)", "%2 %1")`:                                       "b a|1",
		`("ab"):gsub("()(%w)", "%2%1")`:                                            "a1b2|2",
		`("$a $b"):gsub("%$(%w)", {a = 1})`:                                        "1 $b|2",
		`("ab"):gsub(".", string.upper)`:                                           "AB|2",
		`("a=1"):gmatch("(%w)=(%w)")()`:                                            "a|1",
		`("%5.2f|%-3d|%x|%s|%g|%c%%"):format(1.5, 7, 255, nil, 1/3, 65)`:           " 1.50|7  |ff|nil|0.333333|A%",
		`("abc"):sub(2), ("abc"):sub(-2, -2), ("abc"):sub(-9, 9)`:                  "bc|b|abc",
		`("abc"):sub(0, 1), ("abc"):sub(3, 2), ("abc"):sub(5), ("abc"):sub(1, -9)`: "a|||",
		`("ab"):rep(2), ("ab"):rep(-1)`:                                            "abab|",
		`1 .. 2 .. "x", table.concat({1, "b", 3}, ",", 2)`:                         "12x|b,3",
		`"a" .. setmetatable({}, {__concat = function(a) return a end})`:           "a",
		`(function(...) return "a" .. ... end)("b", "c")`:                          "ab",
		`(function() local n = 0 local function add() n = n + 1 end pcall(error, "x") add() return n end)()`:                                                            "1",
		`(function() local get xpcall(function() local v = 7 get = function() return v end error("x") end, tostring) local a, b, c, d = 1, 2, 3, 4 return get() end)()`: "7",
		`pcall(function(...) return ... end, 1, nil, 3)`:                                  "true|1|nil|3",
		`xpcall(function() error({code = 4}) end, function(e) return e.code end)`:         "false|4",
		`(function() local function f() return select(2, pcall(f)) end return f() end)()`: "protected calls are nested more than 32 deep",
		`("a"):match("[a")`: "error: test:1: the pattern has a [ with no ]",
		`("a"):match("(a")`: "error: test:1: the pattern has no finished capture 1",
		`("a"):match("a%")`: "error: test:1: the pattern ends with a percent sign",
	} {
		// Not a tail call, which would leave an error with no line.
		if got := evaluate("return (function(...) return ... end)("+expression+")", nil); got != want {
			t.Errorf("%s gives %q, want %q", expression, got, want)
		}
	}
}

// The interpreter's own matcher was written by others, so it is a fair judge.
func TestPatternsMatchAsTheInterpretersDo(t *testing.T) {
	item := rapid.Custom(func(t *rapid.T) string {
		item := rapid.SampledFrom([]string{"a", "b", ".", "%d", "%A", "%s", "[a-b1]", "[^a]", "%."}).Draw(t, "item") +
			rapid.SampledFrom([]string{"", "", "*", "+", "-", "?"}).Draw(t, "quantifier")
		return fmt.Sprintf(rapid.SampledFrom([]string{"%s", "%s", "(%s)"}).Draw(t, "capture"), item)
	})
	rapid.Check(t, func(t *rapid.T) {
		const code = "return s:find(p)"
		globals := map[string]string{
			"s": rapid.StringOfN(rapid.SampledFrom([]rune("ab1 .")), 1, 8, -1).Draw(t, "subject"),
			"p": rapid.SampledFrom([]string{"", "^"}).Draw(t, "start") + strings.Join(rapid.SliceOfN(item, 1, 4).Draw(t, "items"), "") +
				rapid.SampledFrom([]string{"", "$"}).Draw(t, "end"),
		}
		theirs := glua.NewState()
		defer theirs.Close()
		if err := theirs.DoString(fmt.Sprintf("local s, p = %q, %q %s", globals["s"], globals["p"], code)); err != nil {
			t.Fatal(err)
		}
		if got, want := evaluate(code, globals), join(valuesOf(theirs)); got != want {
			t.Fatalf("%q gives %q, want %q", globals, got, want)
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add("key = (12)", "^(%a+)%s*=%s*(%b())$", "%2%%")
	f.Add("aXa", "()(a)%f[%u].-%2[^]%d-]?", "%5.2s")
	f.Fuzz(func(t *testing.T, subject, pattern, with string) {
		globals := map[string]string{"s": subject, "p": pattern, "w": with}
		for _, code := range []string{"return s:gsub(p, w)", "for m in s:gmatch(p) do end", "return w:format(1, s)"} {
			if got := evaluate(code, globals); strings.HasPrefix(got, "error: runtime error") {
				t.Fatal(got)
			}
		}
	})
}

func FuzzScript(f *testing.F) {
	f.Add(`local t = {1, a = "x" .. 2} for k, v in pairs(t) do t.a = k .. v end return t.a`)
	f.Add(`goto x ::x:: repeat local a = 0x10 .. [[b]] until a`)
	f.Fuzz(func(t *testing.T, code string) {
		if _, err := (source{"test", []byte(code)}).compile(); err != nil && !strings.HasPrefix(err.Error(), "test:") {
			t.Fatalf("the error does not name the file: %v", err)
		}
		evaluate(code, nil) // it must end, and not take the process with it
	})
}

package lua

import (
	"errors"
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
	state, budget := newSandbox(func() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) })
	budget.reset(callSteps)
	state.Push(state.NewFunctionFromProto(chunk))
	state.Push(state.NewFunction(concatenate))
	return results(state, 1, globals)
}

func results(state *glua.LState, args int, globals map[string]string) string {
	for name, value := range globals {
		state.SetGlobal(name, glua.LString(value))
	}
	if err := state.PCall(args, glua.MultRet, nil); err != nil {
		if raised, _ := errors.AsType[*glua.ApiError](err); raised.Type != glua.ApiErrorPanic {
			return "error: " + raised.Object.String()
		}
		return "panic: " + err.Error()
	}
	values := make([]string, state.GetTop())
	for i := range values {
		values[i] = state.Get(i + 1).String()
	}
	return strings.Join(values, "|")
}

func TestStringFunctions(t *testing.T) {
	for expression, want := range map[string]string{
		`("hello world"):find("o w")`:                                    "5|7",
		`("a.b"):find(".", 1, true)`:                                     "2|2",
		`("abc"):find("b", -1)`:                                          "nil",
		`("abc"):find("", 10)`:                                           "4|3",
		`("key = 12"):find("(%a+)%s*=%s*(%d+)")`:                         "1|8|key|12",
		`("  trim "):match("^%s*(.-)%s*$")`:                              "trim",
		`("abc"):match("()b()")`:                                         "2|3",
		`("f(a(b)c)d"):match("%b()")`:                                    "(a(b)c)",
		`("THE (quick) fox"):match("%f[%l]%a+")`:                         "quick",
		`("say 'it' now"):match("([\"'])(.-)%1")`:                        "'|it",
		`("a]-z"):match("[]%-]+"), ("a-z"):match("[z-]+")`:               "]-|-z",
		`("a$b"):match("a$b"), ("é1"):match("%W+")`:                      "a$b|é",
		`("hello"):gsub("l", "L", 1)`:                                    "heLlo|1",
		`("abc"):gsub("", "-")`:                                          "-a-b-c-|4",
		`("abc"):gsub("%w*", "x")`:                                       "xx|2",
		`("aaa"):gsub("^a", "%0%%")`:                                     "a%aa|1",
		`("a b"):gsub("(%w) (%w)", "%2 %1")`:                             "b a|1",
		`("$a $b"):gsub("%$(%w)", {a = 1})`:                              "1 $b|2",
		`("ab"):gsub(".", string.upper)`:                                 "AB|2",
		`("a=1"):gmatch("(%w)=(%w)")()`:                                  "a|1",
		`("%5.2f|%-3d|%x|%s|%g|%c%%"):format(1.5, 7, 255, nil, 1/3, 65)`: " 1.50|7  |ff|nil|0.333333|A%",
		`("ab"):rep(2), ("ab"):rep(-1)`:                                  "abab|",
		`1 .. 2 .. "x", table.concat({1, "b", 3}, ",", 2)`:               "12x|b,3",
		`"a" .. setmetatable({}, {__concat = function(a) return a end})`: "a",
		`(function(...) return "a" .. ... end)("b", "c")`:                "ab",
		`("a"):match("[a")`:                                              "error: test:1: the pattern has a [ with no ]",
		`("a"):match("(a")`:                                              "error: test:1: the pattern has no finished capture 1",
		`("a"):match("a%")`:                                              "error: test:1: the pattern ends with a percent sign",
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
		fn, err := theirs.LoadString(code)
		if err != nil {
			t.Fatal(err)
		}
		theirs.Push(fn)
		if got, want := evaluate(code, globals), results(theirs, 0, globals); got != want {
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
			if got := evaluate(code, globals); strings.HasPrefix(got, "panic: ") && !strings.Contains(subject+with, "panic") {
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

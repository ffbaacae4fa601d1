package storyteller

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const content = `
zones.field = { name = "Field", spawn = [32, 32], terrain.size = 64 }
npcs.wen = { name = "Wen", zone = "field", at = [32, 34] }
storytellers.wen = { npc = "wen", greeting = "Sit.", thinking = "Hm.", persona = "You are Wen.", topics = ["Wolves?"], written = ["Written."] }
`

func config(settings map[string]string) gametest.Config {
	return gametest.Config{
		Plugins:  []game.Plugin{inventory.Plugin(), npc.Plugin(), Plugin()},
		Content:  fstest.MapFS{"world.toml": {Data: []byte(content)}},
		Settings: settings,
	}
}

// withModel makes a world whose model is a fake with this handler.
func withModel(t *testing.T, handler http.HandlerFunc, more map[string]string) *gametest.World {
	fake := httptest.NewServer(handler)
	t.Cleanup(fake.Close)
	settings := map[string]string{"WAYSTONE_STORY_URL": fake.URL + "/v1/", "WAYSTONE_STORY_TIMEOUT": "1m"}
	maps.Copy(settings, more)
	return gametest.New(t, config(settings))
}

func answer(story string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": message{"assistant", story}}}})
	}
}

// ask has a new player ask for a story.
func ask(w *gametest.World, name string) *gametest.Client {
	c := w.Join(gametest.Character{Name: name})
	askAgain(c)
	return c
}

func askAgain(c *gametest.Client) {
	wen := c.Player().Zone().Near(game.Vec3{X: 32, Z: 34}, 1, nil)[0]
	c.Call(rpc.Talk, "greet", int(wen.ID()))
	c.Call(rpc.Talk, "choose", 0)
}

// heard returns all that Wen has said since the last call.
func heard(c *gametest.Client) string {
	var lines []string
	for _, call := range c.Calls(rpc.Talk) {
		lines = append(lines, call.Args[1].(string))
	}
	return strings.Join(lines, " | ")
}

func TestWrittenStoryWithoutAModel(t *testing.T) {
	if got := heard(ask(gametest.New(t, config(nil)), "Ann")); got != "Sit. | Written." {
		t.Errorf("heard %q", got)
	}
}

func TestStoryFromTheModel(t *testing.T) {
	w := withModel(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got := fmt.Sprintln(r.Method, r.URL, r.Header.Get("Authorization"), string(body))
		want := `POST /v1/chat/completions Bearer key {"model":"tiny","messages":[{"role":"system","content":"You are Wen."},` +
			`{"role":"user","content":"Wolves?"}],"max_tokens":3000}` + "\n"
		if got != want {
			t.Errorf("got  %swant %s", got, want)
		}
		answer("Once\n**upon**\u202e a time.")(w, r)
	}, map[string]string{"WAYSTONE_STORY_MODEL": "tiny", "WAYSTONE_STORY_KEY": "key"})

	ann := ask(w, "Ann")
	for i, step := range []struct {
		want string
		wait time.Duration
	}{
		{"Sit. | Hm. | Once upon a time.", 9 * time.Second},
		{"Sit. | Written.", time.Second}, // within her cooldown
		{"Sit. | Hm. | Once upon a time.", 0},
	} {
		if i > 0 {
			askAgain(ann)
		}
		w.Settle()
		if got := heard(ann); got != step.want {
			t.Errorf("heard %q, want %q", got, step.want)
		}
		w.Advance(step.wait)
	}
}

func TestRequestsGoOutTogetherUpToTheLimit(t *testing.T) {
	arrived, release := make(chan struct{}, 9), make(chan struct{})
	w := withModel(t, func(w http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		<-release
		answer("Story.")(w, r)
	}, map[string]string{"WAYSTONE_STORY_CONCURRENCY": "3", "WAYSTONE_STORY_PER_MINUTE": "100000"})
	free := sync.OnceFunc(func() { close(release) })
	defer free()

	first := []*gametest.Client{ask(w, "Ann"), ask(w, "Bob"), ask(w, "Cat")}
	w.Await(func() { <-arrived; <-arrived; <-arrived })
	// The zone goes on while all three wait, and a fourth does not wait at all.
	fourth := ask(w, "Dan")
	for deadline := time.Now().Add(time.Minute); w.Metric("waystone_storyteller_written_stories_total") == 0; {
		if w.Step(); time.Now().After(deadline) {
			t.Fatal("the fourth is waiting")
		}
		time.Sleep(time.Millisecond)
	}
	if got := heard(fourth); got != "Sit. | Hm. | Written." || len(arrived) > 0 {
		t.Errorf("the fourth heard %q", got)
	}
	free()
	w.Settle()
	for _, c := range first {
		if got := heard(c); got != "Sit. | Hm. | Story." {
			t.Errorf("heard %q", got)
		}
	}
}

func TestRateLimit(t *testing.T) {
	var requests atomic.Int64
	w := withModel(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		answer("Story.")(w, r)
	}, map[string]string{"WAYSTONE_STORY_PER_MINUTE": "1"})
	for _, name := range []string{"Ann", "Bob", "Cat"} {
		ask(w, name)
		w.Settle()
	}
	if written := w.Metric("waystone_storyteller_written_stories_total"); requests.Load() != 1 || written != 2 {
		t.Errorf("%d requests and %v written stories, want 1 and 2", requests.Load(), written)
	}
}

func TestWrittenStoryWhenTheModelFails(t *testing.T) {
	raw := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, body) }
	}
	for name, handler := range map[string]http.HandlerFunc{
		"error":      http.NotFound,
		"not JSON":   raw("<html>"),
		"no choices": raw(`{"choices": []}`),
		"null":       raw(`{"choices": [{"message": {"content": null}}]}`),
		"only tags":  answer("<think>The user wants"),
		"huge":       answer(strings.Repeat("a", maxReply)),
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/moved" {
				answer("Followed.")(w, r)
				return
			}
			http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
		},
		"silence": func(_ http.ResponseWriter, r *http.Request) {
			io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		},
	} {
		t.Run(name, func(t *testing.T) {
			settings := map[string]string{}
			if name == "silence" {
				settings["WAYSTONE_STORY_TIMEOUT"] = "50ms"
			}
			w := withModel(t, handler, settings)
			ann := ask(w, "Ann")
			w.Settle()
			if got := heard(ann); got != "Sit. | Hm. | Written." || w.Metric("waystone_storyteller_failures_total") != 1 {
				t.Errorf("heard %q", got)
			}
		})
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for name, value := range map[string]string{
		"WAYSTONE_STORY_URL": "localhost:8000", "WAYSTONE_STORY_TIMEOUT": "20",
		"WAYSTONE_STORY_CONCURRENCY": "0", "WAYSTONE_STORY_PER_MINUTE": "many",
	} {
		if err := gametest.Check(config(map[string]string{name: value})); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s=%s: %v", name, value, err)
		}
	}
}

func TestClean(t *testing.T) {
	long := strings.Repeat("語", 700) + "。"
	for reply, want := range map[string]string{
		"<think>plan</think>\n\n## Tale\nOne.\x00": "Tale One.",
		"[color=red]<b>x":                          "[color=red]<b>x",
		long + long:                                long,
		strings.Repeat("a", 900):                   strings.Repeat("a", 799) + "…",
	} {
		if got := clean(reply); got != want {
			t.Errorf("clean(%.40q) = %.40q, want %.40q", reply, got, want)
		}
	}
}

func FuzzClean(f *testing.F) {
	f.Add("<think>a</think>b\n\xff<think>c")
	f.Add(strings.Repeat("é. ", 400))
	f.Fuzz(func(t *testing.T, reply string) {
		story := clean(reply)
		if !utf8.ValidString(story) || utf8.RuneCountInString(story) > maxStory || strings.ContainsAny(story, "\x00\r\n\u202e") {
			t.Errorf("%q", story)
		}
	})
}

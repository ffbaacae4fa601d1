package storyteller

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func modelOf(t *testing.T, handler http.HandlerFunc) *model {
	t.Helper()
	fake := httptest.NewServer(handler)
	t.Cleanup(fake.Close)
	settings := map[string]string{"WAYSTONE_STORY_URL": fake.URL, "WAYSTONE_STORY_KEY": "sk-secret", "WAYSTONE_STORY_REASONING": "Low"}
	m, err := newModel(func(name string) string { return settings[name] })
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAServerThatRefusesMaxTokensIsGivenItsNewName(t *testing.T) {
	var requests []string
	m := modelOf(t, func(w http.ResponseWriter, r *http.Request) {
		var got map[string]any
		json.NewDecoder(r.Body).Decode(&got)
		delete(got, "messages")
		if requests = append(requests, fmt.Sprint(got)); got["max_tokens"] == nil {
			answer("Story.")(w, r)
			return
		}
		http.Error(w, `{"error": {"message": "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."}}`, http.StatusBadRequest)
	})
	for range 2 {
		if story, err := m.ask(t.Context(), "persona", "topic"); story != "Story." {
			t.Errorf("got %q, %v", story, err)
		}
	}
	const newName = " map[max_completion_tokens:3000 reasoning_effort:low]"
	if got, want := strings.Join(requests, " "), "map[max_tokens:3000 reasoning_effort:low]"+newName+newName; got != want {
		t.Errorf("the requests were\n%s, want\n%s", got, want)
	}
}

func TestRepliesOfThinkingModelsAndErrors(t *testing.T) {
	for _, test := range []struct {
		status     int
		body, want string
	}{
		{200, `{"choices": [{"message": {"reasoning_content": "Plan.", "content": "Story."}}]}`, "Story.<nil>"},
		{200, `{"choices": [{"message": {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Plan."}]}, {"type": "text", "text": "Story."}]}}]}`, "Story.<nil>"},
		{200, `{"choices": [{"message": {"reasoning_content": "Plan", "content": ""}, "finish_reason": "length"}]}`, "the model used its 3000 tokens on thinking: raise WAYSTONE_STORY_MAX_TOKENS"},
		{200, `{"error": "out of credit"}`, `the reply has no choices: {"error": "out of credit"}`},
		{401, "{\n  \"error\": \"Incorrect API key: sk-secret\"\n}", `the server answered 401 Unauthorized: { "error": "Incorrect API key: [hidden]" }`},
		{502, strings.Repeat("x", 10_000), "the server answered 502 Bad Gateway: xxx"},
	} {
		story, err := modelOf(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(test.status)
			io.WriteString(w, test.body)
		}).ask(t.Context(), "persona", "topic")
		if got := story + fmt.Sprint(err); !strings.HasPrefix(got, test.want) || len(got) > 600 {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

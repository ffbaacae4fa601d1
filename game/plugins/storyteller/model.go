package storyteller

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/waystone-mmo/waystone/game"
)

// maxStory is the most characters of a story that are shown.
const maxStory = 800

// A model is a chat completions endpoint, with the limits on its use by this
// node. Any goroutine may use it.
type model struct {
	endpoint, name, key string
	// maxTokens covers the thinking as well as the story.
	maxTokens int
	effort    string
	// wantsNewLimit is set once the server has asked for max_completion_tokens.
	wantsNewLimit atomic.Bool
	client        *http.Client
	// slots holds a token for each request under way. Requests go out side by
	// side, so that the model's server can batch them.
	slots   chan struct{}
	limiter *rate.Limiter
}

// ask returns a clean story. Past a limit it returns [game.ErrBusy] at once,
// since a written story now is better than a place in a queue.
func (m *model) ask(ctx context.Context, persona, topic string) (string, error) {
	select {
	case m.slots <- struct{}{}:
		defer func() { <-m.slots }()
	default:
		return "", game.ErrBusy
	}
	if !m.limiter.Allow() {
		return "", game.ErrBusy
	}
	reply, err := m.complete(ctx, []message{{"system", persona}, {"user", topic}})
	if err != nil {
		return "", err
	}
	switch story := clean(string(reply.Message.Content)); {
	case story != "":
		return story, nil
	case reply.FinishReason == "length":
		return "", fmt.Errorf("the model used its %d tokens on thinking: raise WAYSTONE_STORY_MAX_TOKENS, or lower WAYSTONE_STORY_REASONING", m.maxTokens)
	}
	return "", fmt.Errorf("the reply has no text, and its finish_reason is %.40q", reply.FinishReason)
}

// markdown removes the emphasis that models add, which a label would show as is.
var markdown = strings.NewReplacer("*", "", "`", "", "#", "")

// clean makes a model's reply one short paragraph of plain text.
func clean(reply string) string {
	// Reasoning models think aloud first, and may be cut off before they finish.
	if _, answer, found := strings.Cut(reply, "</think>"); found {
		reply = answer
	}
	reply, _, _ = strings.Cut(reply, "<think>")
	story := []rune(game.CleanText(strings.Join(strings.Fields(markdown.Replace(reply)), " ")))
	if len(story) <= maxStory {
		return string(story)
	}
	for end := maxStory; end > maxStory/2; end-- {
		if strings.ContainsRune(".!?。！？", story[end-1]) {
			return string(story[:end])
		}
	}
	return string(story[:maxStory-1]) + "…"
}

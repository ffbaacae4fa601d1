package storyteller

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/time/rate"

	"github.com/waystone-mmo/waystone/game"
)

const (
	maxTokens = 300
	// maxReply is the most bytes of a response that are read.
	maxReply = 1 << 20
	// maxStory is the most characters of a story that are shown.
	maxStory = 800
)

// A model is a chat completions endpoint, with the limits on its use by this
// node. Any goroutine may use it.
type model struct {
	endpoint, name, key string
	client              *http.Client
	// slots holds a token for each request under way. Requests go out side by
	// side, so that the model's server can batch them.
	slots   chan struct{}
	limiter *rate.Limiter
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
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
	story := clean(reply)
	if story == "" {
		return "", errors.New("the reply has no text")
	}
	return story, nil
}

func (m *model) complete(ctx context.Context, messages []message) (string, error) {
	body, err := json.Marshal(struct {
		Model     string    `json:"model,omitempty"`
		Messages  []message `json:"messages"`
		MaxTokens int       `json:"max_tokens"`
	}{m.name, messages, maxTokens})
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.endpoint, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	if m.key != "" {
		request.Header.Set("Authorization", "Bearer "+m.key)
	}
	response, err := m.client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return "", failed.Err // without the URL, whose query may hold a key
	} else if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the server answered %s", response.Status)
	}

	var reply struct {
		Choices []struct{ Message message }
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(&reply); err != nil {
		return "", fmt.Errorf("read the reply: %w", err)
	}
	if len(reply.Choices) == 0 {
		return "", errors.New("the reply has no choices")
	}
	return reply.Choices[0].Message.Content, nil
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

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

	"github.com/waystone-mmo/waystone/game"
)

const (
	// maxReply is the most bytes of a response that are read.
	maxReply = 1 << 20
	// maxErrorBody is the most characters of a refusal that are logged.
	maxErrorBody = 500
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type request struct {
	Model               string    `json:"model,omitempty"`
	Messages            []message `json:"messages"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
	ReasoningEffort     string    `json:"reasoning_effort,omitempty"`
}

type choice struct {
	Message      struct{ Content replyText }
	FinishReason string `json:"finish_reason"`
}

// A replyText is a string or, as from Mistral's thinking models, a list of parts.
type replyText string

func (t *replyText) UnmarshalJSON(encoded []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(encoded, &parts) != nil {
		return json.Unmarshal(encoded, (*string)(t))
	}
	for _, part := range parts {
		if part.Type == "text" {
			*t += replyText(part.Text)
		}
	}
	return nil
}

// A statusError is an answer other than 200.
type statusError struct{ status, body string }

func (e *statusError) Error() string {
	return fmt.Sprintf("the server answered %s: %.*s", e.status, maxErrorBody, e.body)
}

// complete asks the model. No name for the limit on tokens suits every server:
// OpenAI's current models refuse max_tokens and name the new one, which others
// refuse or ignore. So the old name is used until a server asks for the new.
func (m *model) complete(ctx context.Context, messages []message) (choice, error) {
	r := request{Model: m.name, Messages: messages, ReasoningEffort: m.effort}
	if !m.wantsNewLimit.Load() {
		r.MaxTokens = m.maxTokens
		reply, err := m.post(ctx, r)
		if refused, ok := errors.AsType[*statusError](err); !ok || !strings.Contains(refused.body, "max_completion_tokens") {
			return reply, err
		}
	}
	r.MaxTokens, r.MaxCompletionTokens = 0, m.maxTokens
	reply, err := m.post(ctx, r)
	if err == nil {
		m.wantsNewLimit.Store(true)
	}
	return reply, err
}

func (m *model) post(ctx context.Context, r request) (choice, error) {
	body, err := json.Marshal(r)
	if err != nil {
		return choice{}, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, m.endpoint, bytes.NewReader(body))
	if err != nil {
		return choice{}, err
	}
	post.Header.Set("Content-Type", "application/json")
	if m.key != "" {
		post.Header.Set("Authorization", "Bearer "+m.key)
	}
	response, err := m.client.Do(post)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return choice{}, failed.Err // without the URL, whose query may hold a key
	} else if err != nil {
		return choice{}, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxReply)); err != nil {
		return choice{}, fmt.Errorf("read the reply: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		return choice{}, &statusError{response.Status, m.quote(body)}
	}

	var reply struct{ Choices []choice }
	if err := json.Unmarshal(body, &reply); err != nil {
		return choice{}, fmt.Errorf("read the reply (%w): %.*s", err, maxErrorBody, m.quote(body))
	}
	if len(reply.Choices) == 0 { // some gateways send their errors with 200
		return choice{}, fmt.Errorf("the reply has no choices: %.*s", maxErrorBody, m.quote(body))
	}
	return reply.Choices[0], nil
}

// quote makes a response one line for the log, without the secrets that a server
// may repeat in it.
func (m *model) quote(body []byte) string {
	text := strings.Join(strings.Fields(string(body)), " ")
	_, query, _ := strings.Cut(m.endpoint, "?")
	for _, secret := range []string{m.key, query} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return game.CleanText(text)
}

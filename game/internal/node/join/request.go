package join

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
)

// maxRequest bounds the join message, in bytes.
const maxRequest = 8 << 10

// A request is the message that a client joins with.
type request struct {
	Token string `json:"token"`
	// Content is the hash of the content that the client loaded.
	Content string `json:"content"`
	// Contract has a hash for each of the client's groups and components, and for
	// "movement".
	Contract map[string]string `json:"contract"`
}

func parseRequest(data []byte) (request, error) {
	var r request
	if len(data) > maxRequest {
		return r, reason.New("bad_request", fmt.Sprintf("The join message is longer than %d bytes.", maxRequest))
	}
	if err := json.Unmarshal(data, &r); err != nil {
		return r, reason.New("bad_request", `The join message must be JSON such as {"token": "..."}.`)
	}
	// A token that was pasted often brings a newline along.
	if r.Token = strings.TrimSpace(r.Token); r.Token == "" {
		return r, reason.New("bad_request", `The join message has no "token".`)
	}
	return r, nil
}

// checkVersion compares what the client sent of its version with the server's, and
// returns the groups that both have.
func (r request) checkVersion(served *session.Groups, contentHash string) (shared []int, err error) {
	if r.Content != "" && r.Content != contentHash {
		return nil, reason.OutdatedContent(contentHash)
	}
	return served.Shared(r.Contract)
}

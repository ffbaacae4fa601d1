package server

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// maxHello bounds the join message, in bytes.
const maxHello = 8 << 10

// A hello is the message that a client joins with.
type hello struct {
	Token string `json:"token"`
	// Content is the hash of the content that the client loaded.
	Content string `json:"content"`
	// Contract has a hash for each of the client's groups, and for "movement".
	Contract map[string]string `json:"contract"`
}

func parseHello(data []byte) (hello, error) {
	var h hello
	if len(data) > maxHello {
		return h, because("bad_request", fmt.Sprintf("The join message is longer than %d bytes.", maxHello))
	}
	if err := json.Unmarshal(data, &h); err != nil {
		return h, because("bad_request", `The join message must be JSON such as {"token": "..."}.`)
	}
	// A token that was pasted often brings a newline along.
	if h.Token = strings.TrimSpace(h.Token); h.Token == "" {
		return h, because("bad_request", `The join message has no "token".`)
	}
	return h, nil
}

// agree compares what the client sent of its version with the server's, and
// returns the groups that both have.
func (h hello) agree(served *groups, contentHash string) (shared []int, err error) {
	if h.Content != "" && h.Content != contentHash {
		return nil, outdated("content")
	}
	if hash, sent := h.Contract["movement"]; sent && hash != rpc.MovementHash {
		return nil, outdated("movement")
	}
	for i, group := range served.list {
		switch hash, sent := h.Contract[group.Name]; {
		case sent && hash != served.hashes[i]:
			return nil, outdated("RPC group " + group.Name)
		case sent, i == chatGroup && len(h.Contract) == 0:
			shared = append(shared, i)
		}
	}
	return shared, nil
}

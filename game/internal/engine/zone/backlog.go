package zone

import "github.com/waystone-mmo/waystone/game"

// A client that is 1 MB behind is disconnected, and other players must not be able
// to cause that. So as it falls behind, it is sent less and less of their doing.
const (
	// behind is where [Player.Behind] tells plugins to hold back.
	behind = 256 << 10
	// maxChatBacklog is where chat is dropped, whoever sends it.
	maxChatBacklog = 384 << 10
	// maxOthersBacklog is where a call is dropped that another player's RPC makes.
	maxOthersBacklog = 512 << 10
)

const chatGroup = "Chat"

// Behind implements game.Player.
func (p *Player) Behind() bool { return p.client.Backlog() > behind }

// skipsCall reports whether a call must be dropped to keep p connected.
func (p *Player) skipsCall(group *game.Group) bool {
	if group.Name == chatGroup {
		return p.skipsOver(maxChatBacklog)
	}
	return p.zone.sender != nil && p.zone.sender != p && p.skipsOver(maxOthersBacklog)
}

func (p *Player) skipsOver(backlog int) bool {
	if p.client.Backlog() <= backlog {
		return false
	}
	p.client.CountSkipped()
	return true
}

package server

import (
	"context"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/live"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// maxChatBacklog bounds the lines that wait for the chat log. Beyond it they
	// are still heard, but not logged.
	maxChatBacklog = 20_000
	// chatLogEvery is how often they are written.
	chatLogEvery = 500 * time.Millisecond
)

// worldChat carries the lines that every zone of the node's world hears.
func (n *node) worldChat() live.Topic[game.ChatLine] {
	return live.Topic[game.ChatLine]("world_chat." + n.cfg.World)
}

// Publish implements zone.Host.
func (h host) Publish(line game.ChatLine) {
	n := h.room.node
	if line.Everywhere {
		n.worldChat().Publish(n.cfg.Bus, line)
	}
	logged := live.ChatLine{
		At: time.Now(), World: n.cfg.World, Zone: h.room.key.zone, Channel: line.Channel,
		AccountID: line.AccountID, CharacterID: line.CharacterID,
		Speaker: line.Speaker, Recipient: line.Recipient, Text: line.Text,
	}
	live.Chat.Publish(n.cfg.Bus, logged)
	select {
	case n.chat <- logged:
	default:
		n.metrics.drop("chat_log")
	}
}

func (n *node) hearChat() (cancel func()) {
	return n.worldChat().Subscribe(n.cfg.Bus, func(line game.ChatLine) {
		for _, r := range n.rooms.all() {
			if !r.zone.Post(func() { r.zone.Emit(new(line)) }) {
				n.metrics.drop("zone_inbox")
			}
		}
	})
}

// logChat writes the chat log until the node stops, and then what is left.
func (n *node) logChat() {
	var batch store.LogChatParams
	write := func(ctx context.Context) error {
		for len(n.chat) > 0 && len(batch.Texts) < maxChatBacklog {
			line := <-n.chat
			batch.Times, batch.Zones = append(batch.Times, line.At), append(batch.Zones, line.Zone)
			batch.Channels = append(batch.Channels, game.CleanText(line.Channel))
			batch.AccountIds, batch.CharacterIds = append(batch.AccountIds, line.AccountID), append(batch.CharacterIds, line.CharacterID)
			batch.Speakers = append(batch.Speakers, game.CleanText(line.Speaker))
			batch.Recipients = append(batch.Recipients, game.CleanText(line.Recipient))
			batch.Texts = append(batch.Texts, line.Text)
		}
		if len(batch.Texts) == 0 {
			return nil
		}
		batch.World = n.cfg.World
		err := store.New(n.cfg.Pool).LogChat(ctx, batch)
		if err == nil {
			batch = store.LogChatParams{}
		}
		return err
	}
	n.every(chatLogEvery, func() { _ = n.insist(write) }) // it fails only as the node stops

	ctx, cancel := context.WithTimeout(context.WithoutCancel(n.ctx), time.Second)
	defer cancel()
	if err := write(ctx); err != nil {
		n.log.Warn("the last chat lines were not logged", "lines", len(batch.Texts), "error", err)
	}
}

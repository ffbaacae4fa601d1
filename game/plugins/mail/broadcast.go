package mail

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/mail/internal/store"
)

// staffName is the sender of every letter from staff.
const staffName = "Staff"

// broadcast starts a letter on its way to each character that exists, in one world or in all.
func (v *Service) broadcast(ctx context.Context, tx game.Tx, world string, d draft) (int64, error) {
	if world != "" {
		if exists, err := v.queries.WorldExists(ctx, world); err != nil {
			return 0, err
		} else if !exists {
			return 0, pages.Invalid("world", "No character is in a world of that name.")
		}
	}
	items := game.Goods{}
	add(&items, d.Goods)
	encoded, _ := json.Marshal(items.Items) // a map of numbers always encodes
	id, err := v.queries.InsertBroadcast(ctx, store.InsertBroadcastParams{World: world, Subject: d.Subject, Text: d.Text, Items: encoded})
	if err != nil {
		return 0, fmt.Errorf("store a letter to all: %w", err)
	}
	return id, v.fanOut.Schedule(ctx, tx, time.Time{}, id)
}

// deliverBroadcast goes through the characters in short transactions. Each notes how far it
// has come, so after a crash nobody is missed, and nobody gets two.
func (v *Service) deliverBroadcast(ctx context.Context, _ game.JobRun, id int64) (err error) {
	for finished := false; !finished && err == nil; {
		finished, err = game.Transact(ctx, v.server, "broadcast", "", func(ctx context.Context, tx game.Tx) (bool, error) {
			return v.deliverBatch(ctx, tx, id)
		})
	}
	return err
}

func (v *Service) deliverBatch(ctx context.Context, tx game.Tx, id int64) (finished bool, _ error) {
	b, err := v.queries.LockBroadcast(ctx, id)
	if err != nil || b.Withdrawn || b.ReachedID == b.LastID {
		return true, err
	}
	end, err := v.queries.EndOfBatch(ctx, store.EndOfBatchParams{After: b.ReachedID, Skip: batchSize - 1, LastID: b.LastID})
	if err != nil {
		return false, err
	}
	end = min(end, b.LastID)
	reached, err := v.queries.DeliverBroadcast(ctx, store.DeliverBroadcastParams{
		BroadcastID: id, SenderName: staffName, World: b.World, After: b.ReachedID, Until: end, KeepSeconds: v.rules.Keep.Seconds(),
	})
	if err != nil {
		return false, err
	}
	if err := v.arrivals.Send(ctx, tx, arrival{Kind: kindStaff, From: staffName}, reached...); err != nil {
		return false, err
	}
	return end == b.LastID, v.queries.AdvanceBroadcast(ctx, store.AdvanceBroadcastParams{ID: id, ReachedID: end, Delivered: int64(len(reached))})
}

// giftIn returns what is still to be made for a letter that is a copy of a broadcast.
func (v *Service) giftIn(ctx context.Context, l store.MailLetter) (gift game.Goods, _ error) {
	if l.BroadcastID == nil || l.Opened {
		return gift, nil
	}
	b, err := v.queries.GetBroadcast(ctx, *l.BroadcastID)
	if err == nil && !b.Withdrawn {
		err = json.Unmarshal(b.Items, &gift.Items)
	}
	return gift, err
}

package mail

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// clientPage is how many letters a client is sent at once.
	clientPage = 20
	// maxKey is the longest key that a client may give, in bytes.
	maxKey = 64
)

// An arrival tells a character that is playing of a new letter.
type arrival struct{ Kind, From string }

func arrived(p game.Player, a arrival) {
	switch from := senderOf(a.Kind, a.From); a.Kind {
	case kindReturned:
		p.Tell("A letter of yours has come back.")
	case kindPayment:
		p.Tell(from + " has paid for your letter.")
	default:
		p.Tell("You have a new letter from " + from + ".")
	}
	rpc.MailArrived(p)
}

func (v *Service) addCalls(s game.Setup) {
	game.On(s, func(_ game.Zone, e *game.Joined) {
		if e.Player.Connection().Open() && e.Player.Has(rpc.Mail) {
			v.showUnread(e.Player)
		}
	})
	rpc.OnMailList(s, v.showLetters)
	rpc.OnMailRead(s, v.showLetter)
	rpc.OnMailSend(s, func(p game.Player, key, to, subject, text string, items map[string]any, price int64) error {
		counts := map[string]int64{}
		for item, count := range items {
			counts[item], _ = count.(int64) // anything else is refused as 0
		}
		v.startSend(p, key, draft{To: to, Subject: subject, Text: text, Goods: inventory.GoodsOf(counts), Price: price})
		return nil
	})
	rpc.OnMailTake(s, func(p game.Player, letter int64, item string, count int64) (err error) {
		c := claim{Letter: letter, Pay: true}
		if item != "" {
			c.Part, err = goods.Pick(item, count)
		}
		if err == nil {
			v.startTake(p, c)
		}
		return err
	})
	rpc.OnMailGiveBack(s, v.startReturn)
	rpc.OnMailDelete(s, v.startDelete)
}

// CheckKey returns a [game.Denial] unless what a client has sent can be an operation's key.
func CheckKey(key string) error {
	if len(key) > maxKey || game.CleanText(key) != key {
		return game.Deny("A key is at most %d bytes of plain text.", maxKey)
	}
	return nil
}

func (v *Service) startSend(p game.Player, key string, d draft) {
	done := func(r receipt, err error) {
		if p.TellError(err); err == nil {
			p.Tell("Your letter to " + r.To + " is sent.")
		}
		rpc.MailSent(p, err == nil)
	}
	if mute, muted := p.Muted(); muted { // which may be on the address, of which the transaction knows nothing
		done(receipt{}, mute.Denial())
	} else if err := CheckKey(key); err != nil {
		done(receipt{}, err)
	} else if err := d.clean(); err != nil {
		done(receipt{}, err)
	} else {
		v.send.Start(p, key, d, done)
	}
}

func (v *Service) startTake(p game.Player, c claim) {
	v.take.Start(p, "", c, func(t taken, err error) { changed(p, c.Letter, v.describeTaken(t), err) })
}

func (v *Service) describeTaken(t taken) string {
	if t.Paid > 0 {
		return fmt.Sprintf("You pay %s, and take %s.", v.catalog.Describe(goods.Gold(t.Paid)), v.catalog.Describe(t.Goods))
	}
	return "You take " + v.catalog.Describe(t.Goods) + "."
}

func (v *Service) startReturn(p game.Player, id int64) error {
	v.giveBack.Start(p, "", id, func(_ struct{}, err error) { changed(p, id, "The letter is returned.", err) })
	return nil
}

func (v *Service) startDelete(p game.Player, id int64) error {
	v.discard.Start(p, "", id, func(_ struct{}, err error) { changed(p, id, "The letter is deleted.", err) })
	return nil
}

func changed(p game.Player, letter int64, success string, err error) {
	if p.TellError(err); err == nil {
		p.Tell(success)
		rpc.MailChanged(p, letter)
	}
}

func (v *Service) showUnread(p game.Player) {
	characterID := p.CharacterID()
	game.Go(p.Zone(), func(ctx context.Context) (int64, error) { return v.countUnread(ctx, characterID) }, func(count int64, err error) {
		if err != nil { // the player asked for nothing, and the window must open all the same
			v.log.Debug("count unread letters", "error", err)
		}
		rpc.MailUnread(p, count)
	})
}

func (v *Service) fetchPage(p game.Player, cursor string, size int, show func(pages.List[received])) {
	characterID := p.CharacterID()
	game.Fetch(p, func(ctx context.Context) (pages.List[received], error) {
		return v.mailbox(ctx, characterID, pages.Paging{Cursor: cursor, Size: size})
	}, show)
}

func (v *Service) fetchLetter(p game.Player, id int64, show func(received)) {
	characterID := p.CharacterID()
	game.Fetch(p, func(ctx context.Context) (received, error) { return v.open(ctx, characterID, id) }, func(l received) {
		show(l)
		v.showUnread(p)
	})
}

func (v *Service) showLetters(p game.Player, cursor string) error {
	v.fetchPage(p, cursor, clientPage, func(page pages.List[received]) {
		letters := make([]any, len(page.Items))
		for i, l := range page.Items {
			letters[i] = envelope(l)
		}
		rpc.MailLetters(p, letters, page.Next)
	})
	v.showUnread(p)
	return nil
}

func (v *Service) showLetter(p game.Player, id int64) error {
	v.fetchLetter(p, id, func(l received) {
		whole := envelope(l)
		whole["text"], whole["items"] = l.Text, v.catalog.Show(p, l.goods())
		rpc.MailLetter(p, whole)
	})
	return nil
}

// envelope is a letter without its text and goods, of which a page would not fit in a call.
func envelope(l received) map[string]any {
	var expires int64
	if l.ExpiresAt != nil {
		expires = l.ExpiresAt.Unix()
	}
	return map[string]any{
		"id": int64(l.ID), "kind": l.Kind, "from": l.sender(), "subject": l.subject(), "price": l.Price, "read": l.Read,
		"has_goods": !l.goods().Empty(), "returnable": l.Returnable, "sent_at": l.SentAt.Unix(), "expires_at": expires,
	}
}

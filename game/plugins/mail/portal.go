package mail

import (
	"cmp"
	_ "embed"
	"fmt"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
)

//go:embed mail.css
var stylesheet []byte

type newLetter struct {
	To      string           `json:"to" doc:"The name of a character in the same world."`
	Subject string           `json:"subject"`
	Text    string           `json:"text,omitempty"`
	Items   map[string]int64 `json:"items,omitempty" doc:"Counts by id, with gold among them. A unique item goes by its number, as in {\"#12\": 1}."`
	Price   int64            `json:"price,omitempty" doc:"Cash on delivery: the gold that the recipient pays to take the goods."`
}

// letterForm serves players and staff. A form has no maps, so its items come in rows.
type letterForm struct {
	To      string `json:"to"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	Gold    int64  `json:"gold"`
	Price   int64  `json:"price"`
	Rows    []part `json:"rows"`
}

type part struct {
	Item  string `json:"item,omitempty" doc:"Take only this item, or the unique item with a number such as #12."`
	Count *int64 `json:"count,omitempty" doc:"How many of it; 1 if left out."`
}

// goods is empty if no item is named.
func (p part) goods() (game.Goods, error) {
	if p.Item == "" {
		return game.Goods{}, nil
	}
	picked, err := goods.Pick(p.Item, *cmp.Or(p.Count, new(int64(1))))
	if err != nil {
		return picked, pages.Invalid("count", err.Error())
	}
	return picked, nil
}

func (f letterForm) draft() (draft, error) {
	d := draft{To: f.To, Subject: f.Subject, Text: f.Text, Price: f.Price}
	if f.Gold != 0 {
		f.Rows = append(f.Rows, part{game.Gold, &f.Gold})
	}
	for _, row := range f.Rows {
		picked, err := row.goods()
		if err != nil {
			return d, err
		}
		add(&d.Goods, picked)
	}
	return d, nil
}

type created struct {
	ID pages.ID `json:"id"`
}

func (v *Service) addPortal(s game.Setup) {
	pages.Stylesheet(s, stylesheet)
	portal := pages.Portal(s)
	portal.CharacterSection(v.section)
	portal.Page("/characters/{id}/mail", v.mailboxPage)
	pages.Form(portal.Page("/characters/{id}/write", v.writePage), "send", v.sendForm)
	letter := portal.Page("/characters/{id}/mail/{letter}", v.letterPage)
	pages.Form(letter, "take", v.takeForm)
	pages.Form(letter, "return", ending(v.giveBack, "The letter is returned."))
	pages.Form(letter, "delete", ending(v.discard, "The letter is deleted."))

	pages.Call(portal, "GET /characters/{id}/mail", "List a character's letters, newest first", v.listCall)
	pages.Call(portal, "POST /characters/{id}/mail", "Send a letter", v.sendCall, pages.Created())
	pages.Call(portal, "GET /characters/{id}/mail/{letter}", "Read a letter, and mark it as read", v.readCall)
	pages.Call(portal, "POST /characters/{id}/mail/{letter}/take", "Take what is in a letter, and pay its price", v.takeCall)
	pages.CallNoContent(portal, "POST /characters/{id}/mail/{letter}/return", "Return a letter to its sender", ending(v.giveBack, ""))
	pages.CallNoContent(portal, "DELETE /characters/{id}/mail/{letter}", "Delete an empty letter", ending(v.discard, ""))
}

func mailboxPath(characterID int64) string { return fmt.Sprintf("/characters/%d/mail", characterID) }

func writePath(characterID int64) string { return fmt.Sprintf("/characters/%d/write", characterID) }

func (v *Service) section(r *pages.Request) (templ.Component, error) {
	unread, err := v.countUnread(r.Context(), r.Character.ID)
	return sectionView(r.Character, unread), err
}

func (v *Service) listCall(r *pages.Request, _ pages.None) (pages.List[received], error) {
	return v.mailbox(r.Context(), r.Character.ID, r.Paging)
}

func (v *Service) mailboxPage(r *pages.Request) (templ.Component, error) {
	letters, err := v.listCall(r, pages.None{})
	return v.mailboxView(r.Character, letters), err
}

func (v *Service) readCall(r *pages.Request, _ pages.None) (received, error) {
	return v.open(r.Context(), r.Character.ID, r.ID("letter"))
}

func (v *Service) letterPage(r *pages.Request) (templ.Component, error) {
	l, err := v.readCall(r, pages.None{})
	return v.letterView(r.Character, l), err
}

func (v *Service) writePage(r *pages.Request) (templ.Component, error) {
	bag, err := v.server.Contents(r.Context(), game.Bag(r.Character.ID))
	if err != nil {
		return nil, err
	}
	return v.writeView(r.Character, bag[0]), nil
}

func (v *Service) post(r *pages.Request, d draft) (receipt, error) {
	if err := r.CheckMute(); err != nil {
		return receipt{}, err
	}
	if err := d.clean(); err != nil {
		return receipt{}, err
	}
	return v.send.Run(r.Context(), r.Character.ID, r.Key, d)
}

func (v *Service) sendCall(r *pages.Request, in newLetter) (created, error) {
	sent, err := v.post(r, draft{To: in.To, Subject: in.Subject, Text: in.Text, Goods: inventory.GoodsOf(in.Items), Price: in.Price})
	return created{pages.ID(sent.ID)}, err
}

func (v *Service) sendForm(r *pages.Request, in letterForm) error {
	d, err := in.draft()
	if err != nil {
		return err
	}
	sent, err := v.post(r, d)
	r.Notice("Your letter to %s is sent.", sent.To)
	r.Redirect(mailboxPath(r.Character.ID))
	return err
}

func (v *Service) takeCall(r *pages.Request, in part) (taken, error) {
	wanted, err := in.goods()
	if err != nil {
		return taken{}, err
	}
	return v.take.Run(r.Context(), r.Character.ID, r.Key, claim{Letter: r.ID("letter"), Part: wanted, Pay: true})
}

func (v *Service) takeForm(r *pages.Request, in part) error {
	t, err := v.takeCall(r, in)
	r.Notice("%s", v.describeTaken(t))
	return err
}

// ending returns the handler that runs an operation after which the letter is gone.
func ending(op game.Operation[int64, struct{}], notice string) func(*pages.Request, pages.None) error {
	return func(r *pages.Request, _ pages.None) error {
		_, err := op.Run(r.Context(), r.Character.ID, r.Key, r.ID("letter"))
		r.Notice("%s", notice)
		r.Redirect(mailboxPath(r.Character.ID))
		return err
	}
}

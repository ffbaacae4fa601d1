package mail

import (
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
)

// chatPage is how many letters the command lists.
const chatPage = 10

func (v *Service) addCommand(s game.Setup) {
	s.Command(game.VerbCommand("mail", "List, read and send letters.",
		game.Verb{Run: v.list},
		game.Verb{Usage: "before N", Run: v.list},
		game.Verb{Usage: "read N", Run: game.WithNumber(v.read)},
		game.Verb{Usage: "send NAME SUBJECT [| TEXT]", Run: v.write},
		game.Verb{Usage: "give NAME ITEM [COUNT [PRICE]]", Run: v.give},
		game.Verb{Usage: "take N [ITEM [COUNT]]", Run: func(p game.Player, args string) error { return v.collect(p, args, false) }},
		game.Verb{Usage: "pay N [ITEM [COUNT]]", Run: func(p game.Player, args string) error { return v.collect(p, args, true) }},
		game.Verb{Usage: "return N", Run: game.WithNumber(v.startReturn)},
		game.Verb{Usage: "delete N", Run: game.WithNumber(v.startDelete)},
	))
}

// numbers fills dst from words, of which there may be fewer.
func numbers(words []string, dst ...*int64) bool {
	ok := len(words) <= len(dst)
	for i := 0; ok && i < len(words); i++ {
		*dst[i], ok = game.ParseNumber(words[i])
	}
	return ok
}

func (v *Service) list(p game.Player, cursor string) error {
	v.fetchPage(p, cursor, chatPage, func(page pages.List[received]) {
		if len(page.Items) == 0 {
			p.Tell("You have no letters.")
		}
		for _, l := range page.Items {
			line := heading(l)
			if !l.goods().Empty() {
				line += " (with goods)"
			}
			if !l.Read {
				line += " (unread)"
			}
			p.Tell(line)
		}
		if page.Next != "" {
			p.Tell("For older ones, type /mail before " + page.Next + ".")
		}
	})
	return nil
}

// heading gives the kind before anything that a player chose, so that none can pass for staff.
func heading(l received) string {
	return fmt.Sprintf("%d [%s] %s: %s", l.ID, l.Kind, l.sender(), l.subject())
}

func (v *Service) read(p game.Player, id int64) error {
	v.fetchLetter(p, id, func(l received) {
		p.Tell(heading(l))
		if l.Text != "" { // in one line, so that no part can pass for the server's own
			p.Tell("> " + game.CleanText(l.Text))
		}
		if l.Price > 0 {
			p.Tell(fmt.Sprintf("Enclosed, for %s: %s. Type /mail pay %d.", v.catalog.Describe(goods.Gold(l.Price)), v.catalog.Describe(l.goods()), l.ID))
		} else if !l.goods().Empty() {
			p.Tell(fmt.Sprintf("Enclosed: %s. Type /mail take %d.", v.catalog.Describe(l.goods()), l.ID))
		}
	})
	return nil
}

func (v *Service) write(p game.Player, args string) error {
	to, rest, _ := strings.Cut(args, " ")
	subject, text, _ := strings.Cut(rest, "|")
	v.startSend(p, "", draft{To: to, Subject: subject, Text: text})
	return nil
}

func (v *Service) give(p game.Player, args string) (err error) {
	words, count := strings.Fields(args), int64(1)
	d := draft{Subject: "A parcel"}
	if len(words) < 2 || !numbers(words[2:], &count, &d.Price) {
		return game.ErrUsage
	}
	d.To = words[0]
	if d.Goods, err = goods.Pick(strings.ToLower(words[1]), count); err == nil {
		v.startSend(p, "", d)
	}
	return err
}

func (v *Service) collect(p game.Player, args string, pay bool) (err error) {
	words, c, count := strings.Fields(args), claim{Pay: pay}, int64(1)
	if len(words) == 0 || !numbers(words[:1], &c.Letter) || len(words) > 2 && !numbers(words[2:], &count) {
		return game.ErrUsage
	}
	if len(words) > 1 {
		c.Part, err = goods.Pick(strings.ToLower(words[1]), count)
	}
	if err == nil {
		v.startTake(p, c)
	}
	return err
}

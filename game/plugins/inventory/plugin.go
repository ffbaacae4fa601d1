package inventory

import (
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "inventory"

// An Item is an entry of the content kind "items".
type Item struct {
	Name        string `content:"name,required,client"`
	Description string `content:"description,client"`
	// Shape and Color say how clients draw it.
	Shape string `content:"shape,client"`
	Color string `content:"color,client,color,default=#b0b0b0"`
	// Stack is how many fit in one slot of the bag.
	Stack int64 `content:"stack,client,min=1,max=1000000,default=1"`
	// Price is what vendors ask for it, and Worth what they pay.
	Price int64 `content:"price,client,min=0,max=100000000"`
	Worth int64 `content:"worth,client,min=0,max=100000000"`

	// Slot is where it is worn, such as [Weapon], or empty if it is not.
	Slot string `content:"slot,client,ref=slots"`
	// Damage and Armor add to the attributes of those names while it is worn.
	Damage int `content:"damage,client,min=0,max=1000000"`
	Armor  int `content:"armor,client,min=0,max=1000000"`

	// Consumable items are destroyed by a [Use].
	Consumable bool `content:"consumable,client"`
	Heal       int  `content:"heal,client,min=0,max=1000000"`
}

// Weapon is the slot whose item other players see in the wearer's hand.
const Weapon = "weapon"

// A Service is what the plugin offers to others: see [game.Use]. Methods that
// take a player or a zone belong on that zone's goroutine.
type Service struct {
	items  map[string]Item
	traits map[string]*traits
	slots  map[string]Slot
	tables map[string]lootTable
	rules  rules
	bags   game.State[game.Player, bag]
	// attributes is nil in a game without that plugin.
	attributes *attributes.Service
}

// rules is the content table "bag".
type rules struct {
	Slots int `content:"slots,client,min=1,max=200,default=24"`
}

// Plugin returns the plugin. It provides a *[Service].
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Optional: []string{attributes.ID}, Includes: []game.Plugin{lua.LibraryPlugin()}, Setup: setup}
}

func setup(s game.Setup) error {
	library, err := game.Use[*lua.Library](s)
	if err != nil {
		return err
	}
	v := &Service{bags: game.PlayerState[bag](s, "bag")}
	v.attributes, _ = game.Use[*attributes.Service](s)
	v.readContent(s.Content())
	v.defineScripts(library)
	game.Provide(s, v)
	s.Actions(new(Use), new(Equip), new(Unequip), new(PickUp))

	rpc.HeldComponent.Serve(s)
	rpc.WornComponent.Serve(s)
	game.On(s, v.restore)
	game.On(s, func(_ game.Zone, e *game.Joined) { v.refresh(e.Player) })
	game.On(s, func(_ game.Zone, e *game.HoldingsChanged) { v.refresh(e.Player) })
	game.Before(s, v.checkRoom)
	game.Before(s, v.checkDeposits)
	game.ExportState(s, v.bags)
	s.Serve(rpc.Uniques)

	rpc.OnBagUse(s, v.use)
	rpc.OnBagUnequip(s, v.TakeOff)
	rpc.OnBagMove(s, v.move)
	rpc.OnBagSplit(s, v.split)
	rpc.OnBagDiscard(s, v.discard)

	rpc.LootComponent.Serve(s)
	s.System("loot", agePiles)
	rpc.OnBagPickUp(s, v.pickUp)

	s.Command(game.Command{
		Name: "give", Usage: "ITEM [COUNT]", Help: "Gives you items or gold.", Role: game.RoleAdmin, Run: give,
	})
	return nil
}

func (v *Service) readContent(c game.Content) {
	c.Decode("bag", &v.rules)
	c.Decode("items", &v.items)
	trades := false
	for id, item := range v.items {
		path := "items." + id
		trades = trades || item.Price > 0 || item.Worth > 0
		switch {
		case id == game.Gold && (item.Slot != "" || item.Consumable):
			c.Errorf(path, "is money, so it cannot be worn or consumed")
		case item.Slot != "" && item.Consumable:
			c.Errorf(path+".consumable", "cannot be true for an item that has a slot")
		case item.Heal > 0 && !item.Consumable:
			c.Errorf(path+".heal", "does nothing without consumable = true")
		case item.Price > 0 && item.Worth > item.Price:
			c.Errorf(path+".worth", "is more than the price, so players could make gold by buying and selling it")
		}
	}
	if _, named := v.items[game.Gold]; trades && !named { // so that pages show it
		v.items[game.Gold] = Item{Name: game.Gold, Shape: "coin", Color: "#f2c230", Stack: 1}
	}
	v.readSlots(c)
	v.readTraits(c)
	c.Decode("loot", &v.tables)
	for id, table := range v.tables {
		table.check(c, "loot."+id)
	}
}

// Item returns the item with this id or [Key], if there is one. A unique item's Stack is 1.
func (v *Service) Item(id string) (Item, bool) {
	id, unique := parseKey(id)
	item, ok := v.items[id]
	if ok && unique != nil {
		item.Stack = 1
	}
	return item, ok
}

func (v *Service) item(id string) Item {
	item, _ := v.Item(id)
	return item
}

// Describe returns "3 Boar hide", or the bare name for one, for a message.
func (v *Service) Describe(id string, count int64) string {
	name := id
	if item, ok := v.Item(id); ok {
		name = item.Name
	}
	if count == 1 && id != game.Gold {
		return name
	}
	return strconv.FormatInt(count, 10) + " " + name
}

func give(p game.Player, args string) error {
	item, number, counted := strings.Cut(args, " ")
	count, err := strconv.ParseInt(strings.TrimSpace(number), 10, 64)
	if !counted {
		count, err = 1, nil
	}
	if item == "" || err != nil {
		return game.Deny("Usage: /give ITEM [COUNT]")
	}
	p.Zone().Transfer(game.Transfer{
		Reason: "/give",
		Moves:  []game.Move{{To: p, Item: strings.ToLower(item), Count: count}},
	}, p.TellError)
	return nil
}

package inventory

import (
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// maxSlots keeps all that a player wears within one component.
const maxSlots = 64

// A Slot is an entry of the content kind "slots": a place on the body for one item.
type Slot struct {
	Name string `content:"name,required,client"`
	// Order places it in clients' lists.
	Order int `content:"order,client"`
}

// Equip is the action of putting on an item.
type Equip struct {
	Player game.Player
	Item   string
	// Unique is set if the item is one.
	Unique *game.Unique
	Slot   string
}

// Unequip is the action of taking off an item, also to put on another. It is emitted
// too, but cannot be cancelled, when a worn item leaves the player's holdings.
type Unequip struct {
	Player game.Player
	Item   string
	// Unique is set if the item is one. Of one that is gone, only ID and Item are known.
	Unique *game.Unique
	Slot   string
}

func (v *Service) readSlots(c game.Content) {
	c.Decode("slots", &v.slots)
	if len(v.slots) == 0 {
		maps.Copy(v.slots, map[string]Slot{Weapon: {"Weapon", 1}, "body": {"Body", 2}, "charm": {"Charm", 3}})
	} else if len(v.slots) > maxSlots {
		c.Errorf("slots", "has %d entries, and the limit is %d", len(v.slots), maxSlots)
	}
}

// Wearing returns the id or [Key] of the item that p wears in each slot.
func (v *Service) Wearing(p game.Player) map[string]string { return maps.Clone(v.bags.Get(p).Worn) }

// PutOn has p wear an item that they hold, by its id or [Key], if the hooks allow it.
func (v *Service) PutOn(p game.Player, id string) error {
	kind, unique, count := held(p, id)
	slot := v.item(id).Slot
	switch {
	case count == 0:
		return errNotHeld
	case slot == "":
		return game.Deny("That cannot be worn.")
	case v.bags.Get(p).Worn[slot] == id:
		return nil
	}
	action := &Equip{Player: p, Item: kind, Unique: unique, Slot: slot}
	if err := p.Zone().Allow(action); err != nil {
		return err
	}
	if err := v.change(p, slot, id); err != nil {
		return err
	}
	p.Zone().Emit(action)
	return nil
}

// TakeOff empties one of p's slots, if the hooks allow it and the bag has room.
func (v *Service) TakeOff(p game.Player, slot string) error {
	if v.bags.Get(p).Worn[slot] == "" {
		return errEmptySlot
	}
	return v.change(p, slot, "")
}

// change puts an item, or nothing, in a slot, unless that would push what p takes off
// out of the bag.
func (v *Service) change(p game.Player, slot, id string) error {
	if old := v.bags.Get(p).Worn[slot]; old != "" {
		if err := p.Zone().Allow(unequipping(p, slot, old)); err != nil {
			return err
		}
	}
	b, before := v.bagOf(p)
	b.Worn[slot] = id
	_, after := v.arrange(b, holdingsOf(p))
	for id, count := range after {
		if count > before[id] {
			return ErrFull
		}
	}
	return v.store(p, b)
}

func unequipping(p game.Player, slot, key string) *Unequip {
	item, unique, _ := held(p, key)
	if unique == nil {
		_, unique = parseKey(key)
	}
	return &Unequip{Player: p, Item: item, Unique: unique, Slot: slot}
}

func (v *Service) announceRemoved(p game.Player, old, now map[string]string) {
	for _, slot := range slices.Sorted(maps.Keys(old)) {
		if now[slot] != old[slot] {
			p.Zone().Emit(unequipping(p, slot, old[slot]))
		}
	}
}

// wearing is the component that has what [Service.wear] last acted on.
type wearing map[string]string

// wear shows what p has on, and gives them its modifiers.
func (v *Service) wear(p game.Player, worn map[string]string) {
	if last := game.Get[wearing](p); !p.Present() || last != nil && maps.Equal(*last, worn) {
		return
	}
	game.Set(p, wearing(worn))
	var shown rpc.Worn
	var modifiers []attributes.Modifier
	for _, slot := range slices.Sorted(maps.Keys(worn)) {
		item, unique, _ := held(p, worn[slot])
		shown.Items = append(shown.Items, v.traits[item].number)
		modifiers = append(modifiers, v.modifiersOf(item, unique)...)
	}
	if len(worn) > 0 {
		p.TellError(rpc.WornComponent.Set(p, shown))
	} else {
		rpc.WornComponent.Unset(p)
	}
	if weapon, _ := parseKey(worn[Weapon]); weapon != "" {
		p.TellError(rpc.HeldComponent.Set(p, rpc.Held{Item: weapon}))
	} else {
		rpc.HeldComponent.Unset(p)
	}
	if v.attributes != nil {
		v.attributes.Of(p).ModifyLasting("inventory.worn", modifiers...)
	}
}

// modifiersOf returns what an item does while it is worn. Its keys "damage" and "armor",
// and a unique item's numbers, add to the attributes of those names that the game has.
func (v *Service) modifiersOf(id string, unique *game.Unique) []attributes.Modifier {
	if v.attributes == nil {
		return nil
	}
	item := v.items[id].withBonuses(unique)
	adds := map[string]float64{}
	if unique != nil {
		for name := range unique.Properties {
			adds[name] = unique.Number(name)
		}
	}
	adds["damage"], adds["armor"] = float64(item.Damage), float64(item.Armor)
	modifiers := slices.Clip(v.traits[id].modifiers)
	for _, name := range slices.Sorted(maps.Keys(adds)) {
		if a, known := v.attributes.Find(name); known && adds[name] != 0 {
			modifiers = append(modifiers, attributes.Modifier{Attribute: a, Add: adds[name]})
		}
	}
	return modifiers
}

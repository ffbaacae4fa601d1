package inventory

import (
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

// traits are the keys of an item that hold tables. An [Item] has none, so that it can be
// copied and compared.
type traits struct {
	// Add and Scale modify attributes while it is worn.
	Add   map[string]float64 `content:"add,client"`
	Scale map[string]float64 `content:"scale,client"`
	// Restores is what using it adds to each resource.
	Restores map[string]float64 `content:"restores,client"`
	// Data is the studio's own.
	Data map[string]any `content:"data,client"`

	// number stands for the item in the component Worn.
	number    int64
	modifiers []attributes.Modifier
	restored  []attributes.Modifier
}

func (v *Service) readTraits(c game.Content) {
	c.Extend("items", &v.traits)
	for number, id := range slices.Sorted(maps.Keys(v.items)) {
		if v.traits[id] == nil {
			v.traits[id] = &traits{}
		}
		t, path := v.traits[id], "items."+id
		t.number = int64(number)
		switch modifies := len(t.Add)+len(t.Scale) > 0; {
		case modifies && v.items[id].Slot == "":
			c.Errorf(path, "has add or scale, which do nothing without a slot")
		case len(t.Restores) > 0 && !v.items[id].Consumable:
			c.Errorf(path+".restores", "does nothing without consumable = true")
		case v.attributes != nil:
			t.modifiers = v.attributes.Modifiers(path, t.Add, t.Scale)
			for _, id := range slices.Sorted(maps.Keys(t.Restores)) {
				t.restored = append(t.restored, attributes.Modifier{Attribute: v.attributes.Resource(path+".restores."+id, id), Add: t.Restores[id]})
			}
		case modifies || len(t.Restores) > 0:
			c.Errorf(path, "has add, scale or restores, which need the attributes plugin")
		}
	}
}

// Data returns the table "data" of the item with this id or [Key]. Do not change it. For
// keys with types and checks, use [game.Content.Extend].
func (v *Service) Data(id string) map[string]any {
	if id, _ = parseKey(id); v.traits[id] != nil {
		return v.traits[id].Data
	}
	return nil
}

// restore gives what a consumed item restores.
func (v *Service) restore(_ game.Zone, use *Use) {
	t := v.traits[use.Item]
	if t == nil || len(t.restored) == 0 {
		return
	}
	if sheet := v.attributes.Of(use.Player); sheet != nil && sheet.Alive() { // A blow may have landed during the commit.
		for _, m := range t.restored {
			sheet.Add(m.Attribute, m.Add)
		}
	}
}

func (v *Service) defineScripts(library *lua.Library) {
	type described struct {
		Name, Slot string
		Data       map[string]any
	}
	library.Define("item_info", func(id string) *described {
		if item, known := v.Item(id); known {
			return &described{item.Name, item.Slot, v.Data(id)}
		}
		return nil
	})
	library.Define("wearing", v.Wearing)
	library.Define("put_on", v.PutOn)
	library.Define("take_off", v.TakeOff)
}

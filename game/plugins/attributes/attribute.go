package attributes

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	// maxAttributes keeps all of a sheet within one RPC.
	maxAttributes = 256
	// defaultMax is also the most health, which is saved in 32 bits.
	defaultMax = 1e9
)

// A Definition is an entry of the content kind "attributes".
type Definition struct {
	Name        string `content:"name,required,client"`
	Description string `content:"description,client"`
	Color       string `content:"color,client,color"`
	// Order places it in lists, and Hidden keeps it out of them.
	Order  int  `content:"order,client"`
	Hidden bool `content:"hidden,client"`

	Base     float64 `content:"base,min=-1e12,max=1e12"`
	PerLevel float64 `content:"per_level,min=-1e12,max=1e12"`
	// From gives what each point of another attribute adds.
	From map[string]float64 `content:"from,ref=attributes,min=-1e12,max=1e12"`
	// Min and Max bound the value. In [Service.Default], a Max of 0 is the content's default.
	Min float64 `content:"min,min=-1e12,max=1e12"`
	Max float64 `content:"max,min=-1e12,max=1e12,default=1e9"`

	// A Resource is spent and regained. What is computed is its maximum.
	Resource bool `content:"resource,client"`
	// Regen is gained each second, or lost if it is negative, from Rest after the last
	// change the other way.
	Regen float64       `content:"regen,min=-1e12,max=1e12"`
	Rest  time.Duration `content:"rest,min=0,max=24h"`
	// Empty has it start at 0, and not at its maximum.
	Empty bool `content:"empty"`
}

// An Attribute names an attribute or a resource to a [Sheet]. It can be compared.
type Attribute struct{ a *attribute }

// ID returns its id in the content.
func (a Attribute) ID() string { return a.a.id }

type attribute struct {
	Definition
	id    string
	index int
	// isDefault is set if a plugin has declared it, and referred if the content names it.
	isDefault, referred bool
	// inputs is From, in order of id, and derived those that have it among theirs.
	inputs  []input
	derived []*attribute
}

type input struct {
	*attribute
	factor float64
}

func (a *attribute) clamp(x float64) float64 {
	if !(x > a.Min) { // or not a number
		return a.Min
	}
	return min(x, a.Max)
}

func (v *Service) readAttributes() {
	v.content.Decode("attributes", &v.definitions)
	var curve struct {
		Health []int `content:"health"`
	}
	v.content.Extend("levels", &curve)
	if v.healthByLevel = len(curve.Health) > 0; v.healthByLevel {
		v.Default(Health, Definition{Name: "Health", Resource: true})
	}
}

// named returns the attribute with this id, which a later plugin may be the one to declare.
func (v *Service) named(id string) Attribute {
	if v.loaded {
		panic("attributes: the game has loaded, so use Find")
	}
	if v.byID[id] == nil {
		v.byID[id] = &attribute{id: id, index: len(v.all)}
		v.all = append(v.all, v.byID[id])
	}
	return Attribute{v.byID[id]}
}

// Default declares an attribute that a plugin needs, unless the content or an earlier
// plugin has. Call it during set-up. Hidden holds only while the content does not name it.
func (v *Service) Default(id string, d Definition) Attribute {
	a := v.named(id)
	if declared, ok := v.definitions[id]; !ok {
		d.Max = cmp.Or(d.Max, defaultMax)
		v.definitions[id], a.a.isDefault = d, true
	} else if d.Resource && !declared.Resource {
		v.reportOnLoad("attributes."+id+".resource", "must be true, since a plugin spends it")
	}
	return a
}

// reportOnLoad reports a mistake that another plugin's Setup has come upon. This plugin's
// [game.Content] is closed from the end of its own Setup until the game loads.
func (v *Service) reportOnLoad(path, mistake string) {
	v.checks = append(v.checks, func() { v.content.Errorf(path, "%s", mistake) })
}

// Ref returns the attribute that the content names at path.
func (v *Service) Ref(path, id string) Attribute {
	v.checks = append(v.checks, func() {
		if _, ok := v.definitions[id]; !ok {
			known := "there are none"
			if len(v.definitions) > 0 {
				known = "expected one of: " + strings.Join(slices.Sorted(maps.Keys(v.definitions)), ", ")
			}
			v.content.Errorf(path, "refers to %q, which is not in attributes; %s", id, known)
		}
	})
	a := v.named(id)
	a.a.referred = true
	return a
}

// Resource is [Service.Ref] for one that must be a resource.
func (v *Service) Resource(path, id string) Attribute {
	a := v.Ref(path, id)
	v.checks = append(v.checks, func() {
		if !a.a.Resource {
			v.content.Errorf(path, "refers to %q, which is not a resource", id)
		}
	})
	return a
}

// Find returns the attribute with this id, once the game has loaded.
func (v *Service) Find(id string) (Attribute, bool) {
	a, ok := v.byID[id]
	return Attribute{a}, ok
}

// Definition returns what the content says of a, once the game has loaded.
func (v *Service) Definition(a Attribute) Definition { return a.a.Definition }

// load ends set-up. It has to survive mistakes in the content, which stop the server later.
func (v *Service) load() {
	if len(v.definitions) > maxAttributes {
		v.content.Errorf("attributes", "has %d entries, and the limit is %d", len(v.definitions), maxAttributes)
	}
	for _, id := range slices.Sorted(maps.Keys(v.definitions)) {
		a, d := v.named(id).a, v.definitions[id]
		d.Hidden = d.Hidden && !(a.isDefault && a.referred)
		v.definitions[id] = d
		v.define(a, d)
	}
	v.loaded = true
	v.sortByDerivation()
	for _, check := range v.checks {
		check()
	}
	for _, t := range v.templates {
		v.fill(t)
	}
}

func (v *Service) define(a *attribute, d Definition) {
	switch path := "attributes." + a.id; {
	case a.id == "level" || a.id == "experience":
		v.content.Errorf(path, "comes from [levels], so it cannot be an attribute")
	case d.Min > d.Max:
		v.content.Errorf(path+".min", "must be at most max, which is %g", d.Max)
	case a.id == Health && !d.Resource:
		v.content.Errorf(path+".resource", "must be true")
	case a.id == Health && (d.Max > defaultMax || d.Empty || d.Hidden && !a.isDefault):
		v.content.Errorf(path, "cannot be hidden, start empty, or have a max over %d", int(defaultMax))
	case a.id == Health && !v.healthByLevel && d.Base <= 0 && len(d.From) == 0:
		v.content.Errorf(path+".base", "must be over 0, unless [levels] gives health")
	case d.Resource && d.Min < 0:
		v.content.Errorf(path+".min", "must be at least 0 for a resource")
	case !d.Resource && (d.Regen != 0 || d.Rest != 0 || d.Empty):
		v.content.Errorf(path, "has regen, rest or empty, which do nothing without resource = true")
	}
	a.Definition = d
	if a.id == Health {
		v.health, a.Min = a, max(a.Min, 1)
	}
	if a.Regen != 0 {
		v.regenerating = append(v.regenerating, a)
	}
	for _, id := range slices.Sorted(maps.Keys(d.From)) {
		from := v.named(id).a
		a.inputs, from.derived = append(a.inputs, input{from, d.From[id]}), append(from.derived, a)
	}
}

func (v *Service) sortByDerivation() {
	var visit func(a *attribute, way []string)
	visit = func(a *attribute, way []string) {
		if start := slices.Index(way, a.id); start >= 0 {
			v.content.Errorf("attributes."+a.id+".from", "leads back to itself: %s -> %s", strings.Join(way[start:], " -> "), a.id)
			a.inputs = nil
		} else if !slices.Contains(v.computed, a) {
			for _, in := range a.inputs {
				visit(in.attribute, append(way, a.id))
			}
			v.computed = append(v.computed, a)
		}
	}
	for _, a := range v.all {
		visit(a, nil)
	}
}

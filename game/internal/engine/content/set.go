package content

import (
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
)

// A Set is the content of one folder. It is built on one goroutine, and after
// [Set.Finish] it never changes and any goroutine may read it.
type Set struct {
	// Zones lists every zone: the start zone, then the rest in order of id.
	Zones    []*Zone
	Levels   Levels
	Movement Movement

	fsys       fs.FS
	zones      map[string]*Zone
	levels     map[string]*Level // by path
	root       *node
	files      int
	decoded    map[string]reflect.Value
	extensions map[string][]reflect.Value
	references []reference
	// strays are the keys of entries that one reader of their kind did not know, by
	// path, and keys those that any reader knows, by kind.
	strays map[string]stray
	keys   map[string][]string

	problems Problems
	// reported holds the paths that have a problem, and enclosesProblem those that
	// enclose one.
	reported, enclosesProblem map[string]bool
	// partial is set if a file could not be read. What it defines is then
	// missing through no fault of those that refer to it.
	partial bool
}

// A reference is a use of an id, to be checked once every kind is known.
type reference struct {
	from           *node
	path, kind, id string
}

type stray struct {
	*node
	kind, key string
}

// Read parses every TOML file in fsys, and decodes the zones and levels. If
// [Set.Err] is then not nil, those may be incomplete.
func Read(fsys fs.FS) *Set {
	s := &Set{
		fsys:            fsys,
		levels:          map[string]*Level{},
		root:            &node{position: position{file: "."}, table: map[string]*node{}},
		decoded:         map[string]reflect.Value{},
		strays:          map[string]stray{},
		keys:            map[string][]string{},
		extensions:      map[string][]reflect.Value{},
		reported:        map[string]bool{},
		enclosesProblem: map[string]bool{},
	}
	s.readFolder(fsys, ".", 0)
	s.readMovement()
	s.readZones()
	s.readLevels()
	return s
}

// Decode stores a kind of content in dst, which points to a map from id to
// entry, or to a struct for a kind that is a single table. If the content has
// none of the kind, a map is left empty and a struct gets its defaults.
//
// Struct fields are read if they have a tag such as
//
//	`content:"speed,client,min=0,max=20,default=3"`
//
// which gives the key and then any of: required, client, color, ref=KIND,
// oneof=A|B, min=N, max=N and default=VALUE.
//
// Decode panics if dst or its tags are unusable, or the kind is taken.
func (s *Set) Decode(kind string, dst any) {
	if _, taken := s.decoded[kind]; taken || kind == "hash" {
		panic(fmt.Sprintf("content: the kind %q is already taken", kind))
	}
	s.decoded[kind] = s.decodeKind(kind, dst)
}

// Extend is [Set.Decode] for more keys of a kind that is decoded elsewhere, earlier or later.
func (s *Set) Extend(kind string, dst any) {
	s.extensions[kind] = append(s.extensions[kind], s.decodeKind(kind, dst))
}

func (s *Set) decodeKind(kind string, dst any) reflect.Value {
	pointer := reflect.ValueOf(dst)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		panic(fmt.Sprintf("content: the kind %q needs a pointer to decode into, not %T", kind, dst))
	}
	n := s.root.table[kind]
	if n == nil {
		n = &node{position: s.root.position, table: map[string]*node{}}
	}
	f := unconstrained
	f.shared = true
	s.decode(n, kind, f, pointer.Elem())
	return pointer.Elem()
}

// Has reports whether a kind has an entry, from the content or as a plugin's default.
func (s *Set) Has(kind, id string) bool {
	if table := s.root.table[kind]; table != nil && table.table[id] != nil {
		return true
	}
	entries := s.decoded[kind]
	return entries.Kind() == reflect.Map && entries.MapIndex(reflect.ValueOf(id).Convert(entries.Type().Key())).IsValid()
}

// Names returns the "name" of each entry of a kind by its id, or the id itself
// for an entry with none, and for a default.
func (s *Set) Names(kind string) map[string]string {
	names := map[string]string{}
	if entries := s.decoded[kind]; entries.Kind() == reflect.Map {
		for _, id := range entries.MapKeys() {
			names[id.String()] = id.String()
		}
	}
	if table := s.root.table[kind]; table != nil {
		for id, entry := range table.table {
			names[id] = id
			if name := entry.table["name"]; name != nil {
				names[id] = fmt.Sprint(name.scalar)
			}
		}
	}
	return names
}

// Finish checks that every kind and key was decoded and that every reference leads
// somewhere. It returns the part of the content that clients need, as JSON, and
// the hash that is in it; or all the [Problems] found since [Read].
func (s *Set) Finish() (client []byte, hash string, err error) {
	for kind, table := range s.root.entries() {
		if _, ok := s.decoded[kind]; !ok {
			s.report(table, kind, "is an unknown kind of content; %s", choices(slices.Sorted(maps.Keys(s.decoded))))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.strays)) {
		if stray := s.strays[path]; !slices.Contains(s.keys[stray.kind], stray.key) {
			s.report(stray.node, path, "is an unknown key; %s", choices(s.keys[stray.kind]))
		}
	}
	expected := map[string]string{}
	for _, r := range s.references {
		if s.partial || s.Has(r.kind, r.id) {
			continue
		}
		if expected[r.kind] == "" {
			expected[r.kind] = choices(slices.Sorted(maps.Keys(s.Names(r.kind))))
		}
		s.report(r.from, r.path, "refers to %q, which is not in %s; %s", r.id, r.kind, expected[r.kind])
	}
	s.references = nil
	if err := s.Err(); err != nil {
		return nil, "", err
	}
	return s.clientJSON()
}

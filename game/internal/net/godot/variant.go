package godot

// A Type is the number of a Variant type.
type Type uint8

// The Variant types.
const (
	TypeNil Type = iota
	TypeBool
	TypeInt
	TypeFloat
	TypeString
	TypeVector2
	TypeVector2i
	TypeRect2
	TypeRect2i
	TypeVector3
	TypeVector3i
	TypeTransform2D
	TypeVector4
	TypeVector4i
	TypePlane
	TypeQuaternion
	TypeAABB
	TypeBasis
	TypeTransform3D
	TypeProjection
	TypeColor
	TypeStringName
	TypeNodePath
	TypeRID
	TypeObject
	TypeCallable
	TypeSignal
	TypeDictionary
	TypeArray
	TypePackedByteArray
	TypePackedInt32Array
	TypePackedInt64Array
	TypePackedFloat32Array
	TypePackedFloat64Array
	TypePackedStringArray
	TypePackedVector2Array
	TypePackedVector3Array
	TypePackedColorArray
	TypePackedVector4Array
)

// maxDepth is how deeply arrays and dictionaries may nest.
const maxDepth = 32

// Bits of a Variant's header, beside its type.
const (
	flagWide = 1 << 16
	// A container has two bits for its elements or keys, and two for its values.
	firstTypeShift  = 16
	secondTypeShift = 18

	compactTypeMask = 0x3F
	compactTrue     = 0x80
	compactSizeBits = 6
	highBit         = 1 << 31
)

// How a container names the type of its contents.
const (
	untyped = iota
	typedBuiltin
	typedClass
	typedScript
)

// A Vector2 travels as a [Vector3] does.
type Vector2 struct{ X, Y float64 }

// A Vector3 travels as three 32-bit floats, unless the engine was built with
// double precision.
type Vector3 struct{ X, Y, Z float64 }

// A Tuple is a vector, matrix, box or colour, or a packed array of them, as its
// numbers in wire order.
type Tuple struct {
	Type    Type
	Numbers []float64
}

// A shape describes a type that is held as a [Tuple].
type shape struct {
	size    int
	integer bool // i32 in place of floats
	narrow  bool // f32 in every build of the engine
	packed  bool // a count comes first
}

var shapes = map[Type]shape{
	TypeVector2: {size: 2}, TypeVector3: {size: 3}, TypeVector4: {size: 4},
	TypeVector2i: {size: 2, integer: true}, TypeVector3i: {size: 3, integer: true}, TypeVector4i: {size: 4, integer: true},
	TypeRect2: {size: 4}, TypeRect2i: {size: 4, integer: true}, TypeAABB: {size: 6},
	TypePlane: {size: 4}, TypeQuaternion: {size: 4}, TypeBasis: {size: 9},
	TypeTransform2D: {size: 6}, TypeTransform3D: {size: 12}, TypeProjection: {size: 16},
	TypeColor: {size: 4, narrow: true}, TypePackedColorArray: {size: 4, narrow: true, packed: true},
	TypePackedVector2Array: {size: 2, packed: true},
	TypePackedVector3Array: {size: 3, packed: true},
	TypePackedVector4Array: {size: 4, packed: true},
}

// A StringName is Godot's interned string.
type StringName string

// A NodePath names a node, and perhaps a property of it.
type NodePath struct {
	Names, Subnames []string
	Absolute        bool
}

// An RID is a resource's id, which means nothing outside its own process.
type RID uint64

// A Callable travels with no content.
type Callable struct{}

// A Signal is a signal's name and the id of its object.
type Signal struct {
	Name   string
	Object uint64
}

// A Dictionary keeps its entries in order, and its keys may be of any type.
type Dictionary []Entry

// An Entry is one key of a [Dictionary] and its value.
type Entry struct{ Key, Value any }

// An ElementType is what a typed container holds. The zero value allows any.
type ElementType struct {
	Type Type
	// Class or Script is set, in place of Type, for objects.
	Class, Script string
}

// A TypedArray is what a parameter such as Array[int] requires.
type TypedArray struct {
	Element ElementType
	Values  []any
}

// A TypedDictionary needs Godot 4.4 or later.
type TypedDictionary struct {
	Key, Value ElementType
	Entries    Dictionary
}

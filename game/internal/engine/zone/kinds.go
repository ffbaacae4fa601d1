package zone

import (
	"encoding/binary"
	"hash/fnv"
	"math"

	"github.com/waystone-mmo/waystone/game"
)

// The engine's components beyond the name and the look. The addon's entity.gd reads
// them, and docs/entities.md has their layout.
const (
	kindAttachment = 2
	kindFlight     = 3
	kindImpact     = 4
	kindKey        = 5
)

func appendFloats(dst []byte, values ...float64) []byte {
	for _, value := range values {
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(value)))
	}
	return dst
}

// keyOf returns what clients know an entity by on any node. A player needs none,
// since their name is unique.
func keyOf(spawn game.Spawn) []byte {
	sum := fnv.New32a()
	if spawn.Key != "" {
		_, _ = sum.Write([]byte(spawn.Key))
	} else {
		_, _ = sum.Write(appendFloats([]byte(spawn.Name), spawn.Position.X, spawn.Position.Y, spawn.Position.Z))
	}
	return sum.Sum(nil)
}

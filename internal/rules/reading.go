package rules

// A Reading is a character's value of one stat. Max is nil unless the stat is a resource.
type Reading struct {
	Value float64  `json:"value"`
	Max   *float64 `json:"max,omitempty"`
}

// Readings are a character's, by the stat's id.
type Readings = map[string]Reading

// The stats that have columns of their own.
const (
	Health     = "health"
	Level      = "level"
	Experience = "experience"
)

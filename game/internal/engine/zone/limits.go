package zone

// These are stated in docs/limits.md.
const (
	// maxInbox is how many posted messages wait for one tick. It leaves room for
	// a few calls from every player of a full node; beyond it Post refuses.
	maxInbox = 1 << 15
	// maxWork is how many game.Go and Locate calls one zone has outstanding.
	maxWork = 1024
	// maxTransfers is how many transfers one player has running or waiting.
	maxTransfers = 32
	// maxTimers is how many timers one zone has.
	maxTimers = 1 << 18
	// maxEntities is how many entities plugins may spawn in one zone.
	maxEntities = 50_000
	// maxNameLength is the length of an entity's name, in bytes.
	maxNameLength = 96
	// maxDepth is how deeply handlers may cause other handlers to run. Without
	// it, a hook that emits its own event would overflow the stack, and that
	// ends the process.
	maxDepth = 16
)

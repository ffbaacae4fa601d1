// Package cluster is how game servers share a world through PostgreSQL: the
// registry of nodes, where zones run, and who owns each character.
//
// A [Node] holds one lease, which it renews. Each character that it owns has a
// fencing number, and every write carries that number. When a lease runs out, a
// [Reaper] removes the node and raises its characters' numbers, so a node that
// was only frozen or cut off can write nothing when it comes back.
package cluster

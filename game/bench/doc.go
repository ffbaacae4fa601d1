// Package bench is the crowd benchmark. It runs real servers and real bots, each
// held to a core of its own, and prints a table for each scenario:
//
//	go test ./game/bench -bench .
//
// Choose scenarios with -bench, and shorten them with -duration. It needs Linux,
// two cores, taskset and PostgreSQL; docs/performance.md has the method and the
// flags. The package exports nothing, and promises nothing.
package bench

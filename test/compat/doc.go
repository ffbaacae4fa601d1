// Package compat has only tests. They hold each release to what earlier ones
// promised, as recorded in testdata, and keep NOTICES.md complete.
//
// A baseline is a list of facts. A change may add facts, but none may go. At a
// release, record the new ones with
//
//	go test ./test/compat -update
package compat

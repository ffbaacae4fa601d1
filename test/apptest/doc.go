// Package apptest runs the real binary for tests and benchmarks, as a user
// would: in a folder of its own, on port 0, with settings in the environment.
//
//	site := apptest.NewSite(t)        // a fresh database on the shared server
//	server := site.Start("serve")     // returns once it has printed its addresses
//	admin := site.Admin(server)
//	admin.Must("POST", "/broadcasts", apptest.JSON{"text": "hello"}, nil)
//
// It also lends tests the small things that waiting on real processes needs.
package apptest

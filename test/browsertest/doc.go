// Package browsertest drives a real Chromium through pages as a person would: by
// the labels of fields and the words on buttons.
//
//	tab := browsertest.Open(t)
//	tab.Go(portal + "/login")
//	tab.Fill("Username", "alice")
//	tab.Press("Log in")
//	tab.See("Characters")
//	tab.Audit()
//
// Every step waits for what it needs. An error in the console fails the test. If
// BROWSERTEST_SHOTS names a folder, [Tab.Shot] saves pictures there.
package browsertest

// Package pages adds a plugin's pages, forms and JSON calls to the portal and the
// admin panel. Package ui has the components to write the pages with, and package
// pagetest visits them in a test.
//
//	portal := pages.Portal(s)
//	page := portal.Page("/characters/{id}/stash", p.show)
//	pages.Form(page, "deposit", p.deposit)
//	pages.CallNoContent(portal, "POST /characters/{id}/stash", "Put gold away", p.deposit)
//
// A handler runs only after the session, bans, the role, the owner of the character
// in the path, the request's origin and the rate limit have been checked. It runs
// on a goroutine of its own, perhaps in a process that has no zone, and may wait
// for the database. The sender is shown the text of a [game.Denial]. Any other
// error is logged, and they get an apology.
package pages

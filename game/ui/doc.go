// Package ui has the templ components of the portal and the admin panel, for the
// pages that a plugin adds with package pages. They work with and without
// JavaScript, in both themes and on a phone.
//
//	templ stash(c pages.Character, gold int64) {
//		@ui.Layout("Stash") {
//			@ui.Heading("Stash", ui.Number(gold)+" gold")
//			@ui.Form("deposit", ui.Below(ctx, "deposit")) {
//				@ui.Input(ui.Field{Name: "gold", Label: "Gold", Type: "number"})
//				@ui.Submit("Deposit")
//			}
//		}
//	}
//
// When htmx asks for a [Region] or a [Form], the page's handler runs as usual, and
// only that part is sent.
//
// These CSS classes may be used too: "columns" puts cards side by side where they
// fit, "actions" puts buttons in a row, "muted" greys text, and "number" aligns a
// cell to the right. Put a player's name in a bdi element, so that right-to-left
// letters cannot reorder what is around it.
package ui

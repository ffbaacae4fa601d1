package admin

import (
	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func byRole(r chi.Router) (viewer, moderator, admin chi.Router) {
	return r.With(frame.Require(account.Viewer)), r.With(frame.Require(account.Moderator)), r.With(frame.Require(account.Admin))
}

func (p *Panel) routePages(r chi.Router) {
	viewer, moderator, admin := byRole(r)
	live := func(r chi.Router, path string, pg page) {
		frame.Get(r, path, p.show(pg))
		frame.Get(r, view.LivePrefix+path, p.streams.serve(pg))
	}

	frame.Get(r, setupPath, p.setupPage)
	frame.Post(r, setupPath, p.createFirstAdmin)

	live(viewer, "/", p.dashboardPage)
	live(viewer, "/players", p.playersPage)
	live(viewer, "/zones/{id}", p.zonePage)
	live(viewer, "/servers", p.serversPage)
	live(viewer, "/plugins", p.pluginsPage)
	live(viewer, "/chat", p.chatPage)
	live(viewer, "/accounts/{id}/chat", p.chatPage)
	live(viewer, "/characters/{id}", p.characterPage)
	live(moderator, "/console", p.consolePage)

	frame.Get(viewer, "/figures", asJSON(p.figures))
	frame.Get(viewer, "/history", p.show(p.historyPage))
	frame.Get(viewer, "/terrain/{zone}", p.terrain)
	frame.Get(viewer, "/crashes", p.show(p.crashesPage))
	frame.Get(viewer, "/commands/{id}", p.outcomeNotice)
	frame.Get(viewer, "/accounts", p.show(p.accountsPage))
	frame.Get(viewer, "/accounts/{id}", p.show(p.accountPage))
	frame.Get(viewer, "/accounts/{id}/sanctions", p.show(p.sanctionsPage))
	frame.Get(viewer, "/accounts/{id}/logins", p.show(p.loginsPage))
	frame.Get(viewer, "/accounts/{id}/notes", p.show(p.notesPage))
	frame.Get(viewer, "/accounts/{id}/audit", p.show(p.auditPage))
	frame.Get(viewer, "/accounts/{id}/audit.csv", p.exportAudit)
	frame.Get(viewer, "/characters", p.show(p.charactersPage))
	frame.Get(viewer, "/sanctions", p.show(p.sanctionsPage))
	frame.Get(viewer, "/audit", p.show(p.auditPage))
	frame.Get(viewer, "/audit.csv", p.exportAudit)
	frame.Get(viewer, "/ledger", p.show(p.ledgerPage))

	dialog := func(name string, pg page, do formAction) {
		frame.Get(moderator, "/"+name, p.show(pg))
		frame.Post(moderator, "/"+name, p.submit(name, pg, do))
	}
	dialog("kick", dialogPage(view.KickDialog), kickForm)
	dialog("mute", sanctionDialog(moderation.Mute), sanctionForm(moderation.Mute))
	dialog("ban", sanctionDialog(moderation.Ban), sanctionForm(moderation.Ban))
	dialog("broadcast", dialogPage(view.BroadcastDialog), broadcastForm)
	frame.Post(moderator, "/sanctions/{id}/lift", p.press(lift))
	frame.Post(moderator, "/accounts/{id}/notes", p.writeNote)
	frame.Post(moderator, "/accounts/{id}/logout", p.press(endSessions))
	frame.Post(moderator, "/characters/{id}/teleport", p.submit("teleport", p.characterPage, p.teleportForm))
	frame.Post(moderator, "/characters/{id}/name", p.submit("rename", p.characterPage, renameForm))
	frame.Post(moderator, "/console", p.runConsole)

	frame.Post(admin, "/accounts/{id}/role", p.submit("role", p.accountPage, roleForm))
	frame.Post(admin, "/accounts/{id}/reset", p.showResetLink)
	frame.Post(admin, "/accounts/{id}/totp", p.press(disableTOTP))
	frame.Post(admin, "/characters/{id}/edit", p.submit("edit", p.characterPage, p.editForm))
	frame.Post(admin, "/characters/{id}/grant", p.submit("grant", p.characterPage, p.grantForm))
	frame.Post(admin, "/servers/maintenance", p.submit("maintenance", p.serversPage, maintenanceForm))
	frame.Post(admin, "/servers/restart", p.submit("restart", p.serversPage, restartForm))
	frame.Post(admin, "/servers/cancel", p.press(cancelRestart))
	frame.Post(admin, "/servers/save", p.press(save))
	frame.Post(admin, "/nodes/{id}/drain", p.press(drain))
	frame.Post(admin, "/ledger", p.showLedgerCheck)
	frame.Get(admin, "/settings", p.show(p.settingsPage))
	frame.Post(admin, "/settings", p.saveSettings)

	for _, plugin := range p.content.Pages {
		p.routePlugin(r, plugin)
	}
}

func (p *Panel) routeAPI(r chi.Router) {
	viewer, moderator, admin := byRole(r)

	frame.Get(viewer, "/overview", asJSON(p.overview))
	frame.Get(viewer, "/figures", asJSON(p.figures))
	frame.Get(viewer, "/players", asJSON(p.players))
	frame.Get(viewer, "/zones/{id}/players", asJSON(p.zonePlayers))
	frame.Get(viewer, "/crashes", asJSON(p.crashes))
	frame.Get(viewer, "/commands/{id}", asJSON(p.outcome))
	frame.Get(viewer, "/accounts", asJSON(p.accounts))
	frame.Get(viewer, "/accounts/{id}", asJSON(p.account))
	frame.Get(viewer, "/accounts/{id}/characters", p.ofAccount(asJSON(p.charactersOf)))
	frame.Get(viewer, "/accounts/{id}/logins", p.ofAccount(asJSON(p.logins)))
	frame.Get(viewer, "/accounts/{id}/notes", p.ofAccount(asJSON(p.notes)))
	frame.Get(viewer, "/characters", asJSON(p.characters))
	frame.Get(viewer, "/characters/{id}", asJSON(p.character))
	frame.Get(viewer, "/sanctions", asJSON(p.sanctions))
	frame.Get(viewer, "/chat", asJSON(p.chat))
	frame.Get(viewer, "/audit", asJSON(p.audit))
	frame.Get(viewer, "/audit.csv", p.exportAudit)
	frame.Get(viewer, "/ledger", asJSON(p.ledgerEntries))
	frame.Get(viewer, "/settings", asJSON(p.settings))

	frame.Post(moderator, "/kicks", p.call(withBody(kickCall)))
	frame.Post(moderator, "/mutes", p.call(withBody(sanctionCall(moderation.Mute))))
	frame.Post(moderator, "/bans", p.call(withBody(sanctionCall(moderation.Ban))))
	frame.Post(moderator, "/broadcasts", p.call(withBody(broadcastCall)))
	frame.Delete(moderator, "/sanctions/{id}", p.call(lift))
	frame.Post(moderator, "/accounts/{id}/notes", p.addNote)
	frame.Delete(moderator, "/accounts/{id}/sessions", p.call(endSessions))
	frame.Post(moderator, "/characters/{id}/teleport", p.call(withBody(p.teleport)))
	frame.Put(moderator, "/characters/{id}/name", p.call(withBody(renameCall)))
	frame.Post(moderator, "/console", p.call(withBody(consoleCall)))

	frame.Put(admin, "/accounts/{id}/role", p.call(withBody(roleCall)))
	frame.Post(admin, "/accounts/{id}/reset-link", asJSON(p.resetLink))
	frame.Delete(admin, "/accounts/{id}/totp", p.call(disableTOTP))
	frame.Patch(admin, "/characters/{id}", p.call(withBody(p.edit)))
	frame.Put(admin, "/maintenance", p.call(withBody(maintenanceCall)))
	frame.Post(admin, "/restart", p.call(withBody(restartCall)))
	frame.Delete(admin, "/restart", p.call(cancelRestart))
	frame.Post(admin, "/saves", p.call(save))
	frame.Post(admin, "/nodes/{id}/drain", p.call(drain))
	frame.Post(admin, "/ledger/check", p.replyLedgerCheck)
	frame.Patch(admin, "/settings", p.call(withBody(settingsCall)))
}

package zone

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// A Report is a game.Report on its way to the [Host].
type Report struct {
	Name, Text string
	// ReporterID and ReporterAccountID are 0 unless a player complains.
	ReporterID, ReporterAccountID int64
	// Plugin is the id of the plugin that files it, or empty for the engine.
	Plugin string
}

// Report implements game.Zone.
func (z *Zone) Report(request game.Report, done func(error)) {
	report := Report{Name: game.CleanText(request.Name), Text: game.CleanText(request.Text)}
	if p := request.Reporter; p != nil {
		report.ReporterID, report.ReporterAccountID = p.CharacterID(), p.AccountID()
	}
	if z.running.plugin != nil {
		report.Plugin = z.running.plugin.ID
	}
	if done == nil {
		done = func(error) {} // the host logs whatever is no refusal
	}
	switch finish := z.expect("result of Report", done); {
	case finish == nil:
	case report.Text == "":
		finish(game.Deny("Say what happened."))
	case utf8.RuneCountInString(report.Text) > game.MaxReportLength:
		finish(game.Deny("That is too long. A report has at most %d characters.", game.MaxReportLength))
	default:
		z.recorder.Flush() // so that the clip has what this tick has recorded
		z.host.Report(report, finish)
	}
}

// showNotice handles the engine's own kind of message.
func showNotice(player any, payload []byte) error {
	var text string
	err := json.Unmarshal(payload, &text)
	if err == nil {
		player.(*Player).Tell(text)
	}
	return err
}

func engineMessages() map[string]messageKind {
	return map[string]messageKind{gameinfo.NoticeKind: {handle: showNotice}}
}

package zone

import (
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/recording"
	"github.com/waystone-mmo/waystone/internal/moderation/clip"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// Recordings returns the zones' recordings.
func (rt *Runtime) Recordings() *recording.Library { return &rt.recordings }

// recorded is an entity as a recording.Source.
type recorded entity

func (e *recorded) Identity() recording.Identity {
	who := recording.Identity{ID: uint32(e.id), Kind: clip.Entity, Name: e.name}
	if p, isPlayer := e.self.(*Player); isPlayer {
		who.Kind, who.CharacterID, who.AccountID = clip.Player, p.characterID, p.accountID
	} else if e.flight != nil {
		who.Kind = clip.Projectile
	}
	return who
}

func (e *recorded) Pose() recording.Pose {
	b := &e.body
	return recording.Pose{X: b.X, Y: b.Y, Z: b.Z, Yaw: b.Yaw, Airborne: b.Airborne, Hidden: e.seen.HiddenFrom(nil)}
}

// startRecording takes an offline character's visit for no player, so that nothing is kept of it.
func (e *entity) startRecording() {
	p, isPlayer := e.self.(*Player)
	e.zone.recorder.Add(&e.track, (*recorded)(e), isPlayer && p.client.Open())
}

func trackOf(e game.Entity) *recording.Track {
	if e == nil {
		return nil
	}
	return &baseOf(e).track
}

// RecordValue implements game.Recording.
func (e *entity) RecordValue(name string, value, limit float64) { e.track.SetValue(name, value, limit) }

// RecordEvent implements game.Recording.
func (e *entity) RecordEvent(kind string, target game.Entity, text string) {
	if e.track.Spend() {
		e.track.Event(kind, trackOf(target), text)
	}
}

// RecordHeard implements game.Player.
func (p *Player) RecordHeard(line *game.ChatLine) {
	if p.present && line.CharacterID != p.characterID {
		p.zone.recordLine(line, p.characterID)
	}
}

// recordPublic is for the speaker's zone, so that a world line is not kept by every zone.
func (z *Zone) recordPublic(line *game.ChatLine) {
	if slices.Contains(rules.PublicChannels, line.Channel) {
		z.recordLine(line, 0)
	}
}

// recordWhisper is the engine's own hook on game.ChatLine. A whisper is kept where it is heard,
// so that the evidence does not depend on the node of whoever sent it.
func recordWhisper(z, event any) error {
	line := event.(*game.ChatLine)
	if p := z.(*Zone).byCharacter[line.RecipientID]; p != nil {
		p.RecordHeard(line)
	}
	return nil
}

func (z *Zone) recordLine(line *game.ChatLine, listenerID int64) {
	z.recorder.Say(clip.Line{
		Channel: line.Channel, Speaker: line.Speaker, Text: line.Text,
		CharacterID: line.CharacterID, AccountID: line.AccountID, ListenerID: listenerID,
	})
}

func (z *Zone) recordTransfer(t *game.Transfer) {
	for _, move := range t.Moves {
		actor, target, verb := move.From, move.To, "gives"
		if actor == nil {
			actor, target, verb = move.To, nil, "gets"
		} else if target == nil {
			verb = "parts with"
		}
		if actor != nil {
			trackOf(actor).Event("transfer", trackOf(target), fmt.Sprintf("%s %d %s (%s)", verb, move.Count, z.rt.catalog.ItemName(move.Item), t.Reason))
		}
	}
}

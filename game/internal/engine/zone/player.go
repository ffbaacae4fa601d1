package zone

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// A Character is what a player enters a zone with.
type Character struct {
	ID, AccountID int64
	Profile
	Saved
	// Holdings and Uniques are kept by the zone, and never changed in place.
	Holdings map[string]int64
	Uniques  []ledger.Unique
}

// A Profile is the part of a character that the web side owns.
type Profile struct {
	Name         string
	Look         int32
	Role         game.Role
	LimitedGuest bool
	// Mute is nil if there is none. Its end is on the clock of [Host.Now].
	Mute *game.Mute
	// Ignored is never changed in place.
	Ignored []game.Ignored
}

// Saved is the part of a character that is written behind.
type Saved struct {
	// Placed is false to enter at the spawn point. So does a Position or Yaw that
	// is not finite, or is outside the zone.
	Placed   bool
	Position game.Vec3
	Yaw      float64
	Stats    game.Stats
	// Choices and Readings are by id, and never change in place.
	Choices  map[string]string
	Readings rules.Readings
	// State is the plugins' state as a JSON object, and never changes in place.
	// Store it only over a lower StateVersion.
	State        []byte
	StateVersion int64
}

// A Player is a character in a zone. It is the game.Player that plugins see.
type Player struct {
	entity
	client Client
	viewer *snapshot.Viewer
	steering
	portal portalVisit
	areas  []*level.Area // those that it touches

	epoch                  uint8 // of its snapshots
	index                  int   // in Zone.players
	characterID, accountID int64
	profile                Profile
	stats                  game.Stats
	choices                map[string]string
	readings               rules.Readings
	bag                    ledger.Goods
	store                  store

	pace pace

	transfers []*transfer
	// committing is set while a transfer writes the next version of the store.
	committing bool
	pauses     int
	onIdle     []func()
	linger     atomic.Int64 // a time.Duration
}

var (
	_ game.Player   = (*Player)(nil)
	_ backend.Owner = (*Player)(nil)
)

// Join puts a character in the zone, calls client.Entered, and emits game.Joined.
func (z *Zone) Join(c Character, client Client) (*Player, error) {
	if z.ctx.Err() != nil {
		return nil, fmt.Errorf("zone %s has closed", z.ID())
	}
	if z.byCharacter[c.ID] != nil {
		return nil, fmt.Errorf("character %d is in zone %s already", c.ID, z.ID())
	}
	log := z.log.With("character", c.Name)
	state, err := z.rt.loadStore(c.State, c.StateVersion, false, log)
	if err != nil {
		return nil, fmt.Errorf("load character %d: %w", c.ID, err)
	}
	body := z.spawnBody()
	if c.Placed {
		if stored, err := z.place(c.Position); err == nil && math.Abs(c.Yaw) < 1e6 {
			body, body.Yaw = stored, c.Yaw
		} else {
			log.Warn("the stored position is not in the zone, so the character enters at the spawn point")
		}
	}

	p := &Player{
		client: client, steering: steering{inputs: client.Inputs()}, index: len(z.players),
		characterID: c.ID, accountID: c.AccountID,
		stats: clampStats(c.Stats), bag: ledger.Goods{Items: c.Holdings, Uniques: c.Uniques}, store: state,
		choices: z.rt.catalog.WithDefaults(c.Choices), readings: c.Readings,
	}
	z.add(&p.entity, p, c.Name, body)
	p.motion, p.receipt.Prediction = &p.state, movement.Wanted
	p.state.SetProfile(z.space.Walker())
	p.coolDash()
	p.seen.Key = c.ID
	p.SetProfile(c.Profile)
	p.portal = portalVisit{portal: z.def.PortalAt(p.Position()), used: true}
	z.players, z.byPlace = append(z.players, p), append(z.byPlace, p)
	z.byCharacter[c.ID] = p
	p.epoch = client.Entered(p)
	p.viewer = z.world.NewViewer(p.seen, p.epoch)
	p.sendDoors()
	z.Emit(&game.Joined{Player: p})
	p.track.Event("joined", nil, "") // only now, since a hook may have hidden the player
	return p, nil
}

// Leave takes p out of the zone and calls left, perhaps at once, with all that is
// to be saved. Transfers under way end first, so that what they pay for, such as a
// potion's healing or a quest's experience, still finds the player. Never call it
// from inside a plugin's handler.
func (z *Zone) Leave(p *Player, left func(Character)) {
	p.pauseTransfers(func() {
		p.pauses-- // a hook for game.Left may ask for one more
		z.removePlayer(p)
		p.pauseTransfers(func() { left(p.character()) })
	})
}

// removePlayer emits game.Left and takes p out of the zone, unless p has left already.
func (z *Zone) removePlayer(p *Player) {
	if p.leaving {
		return
	}
	p.leaving = true
	p.leaveAreas(func(*level.Area) bool { return true })
	z.Emit(&game.Left{Player: p})
	p.takeReadings() // while it has its components
	p.track.Event("left", nil, "")
	p.remove()
	last := len(z.players) - 1
	moved := z.players[last].(*Player)
	z.players[p.index], moved.index = moved, p.index
	z.players = slices.Delete(z.players, last, last+1)
	z.byPlace = slices.DeleteFunc(z.byPlace, func(other game.Player) bool { return other.(*Player) == p })
	delete(z.byCharacter, p.characterID)
}

// Saved returns the state to write behind. It allocates only if state or a
// reading has changed since the last call, and works after [Zone.Leave] too.
func (p *Player) Saved() Saved {
	saved := p.SavedWithoutReadings()
	if p.present {
		p.takeReadings()
	}
	saved.Readings = p.readings
	return saved
}

// SavedWithoutReadings is Saved without the costliest part, which only pages and rankings use.
func (p *Player) SavedWithoutReadings() Saved {
	if !p.committing {
		p.store.encode()
	}
	return Saved{
		Placed: true, Position: p.Position(), Yaw: p.body.Yaw, Stats: p.stats, Choices: p.choices,
		State: p.store.encoded, StateVersion: p.store.version,
	}
}

// character returns all that the next zone needs.
func (p *Player) character() Character {
	return Character{ID: p.characterID, AccountID: p.accountID, Profile: p.profile, Saved: p.Saved(), Holdings: p.bag.Items, Uniques: p.bag.Uniques}
}

// SetProfile applies the web side's changes.
func (p *Player) SetProfile(profile Profile) {
	p.profile = profile
	p.rename(profile.Name)
	if err := p.seen.Set(snapshot.KindLook, binary.LittleEndian.AppendUint32(nil, uint32(profile.Look))); err != nil {
		p.zone.log.Error("send a look to clients", "character", p.name, "error", err)
	}
}

// Client returns what the player joined with.
func (p *Player) Client() Client { return p.client }

// CharacterID implements game.Player.
func (p *Player) CharacterID() int64 { return p.characterID }

// AccountID implements game.Player.
func (p *Player) AccountID() int64 { return p.accountID }

// Role implements game.Player.
func (p *Player) Role() game.Role { return p.profile.Role }

// Connection implements game.Player.
func (p *Player) Connection() game.Connection { return p.client }

// Remove implements game.Entity: only the server removes a player.
func (p *Player) Remove() {}

// Walk implements game.Entity: only input walks a player.
func (p *Player) Walk(game.Vec3, float64) bool { return false }

// Navigate implements game.Entity: only input walks a player.
func (p *Player) Navigate(game.Vec3, float64) game.Progress { return game.Unreachable }

// Stats implements game.Player.
func (p *Player) Stats() game.Stats { return p.stats }

// SetStats implements game.Player.
func (p *Player) SetStats(stats game.Stats) {
	if old, stats := p.stats, clampStats(stats); p.present && stats != old {
		p.stats = stats
		p.zone.Emit(&game.StatsChanged{Player: p, Old: old})
	}
}

// clampStats keeps stats within their columns, where one bad row would fail a whole
// batch of saves.
func clampStats(s game.Stats) game.Stats {
	return game.Stats{
		Health:     min(max(s.Health, 0), math.MaxInt32),
		Level:      min(max(s.Level, 1), math.MaxInt32),
		Experience: max(s.Experience, 0),
	}
}

// Holding implements game.Player.
func (p *Player) Holding(item string) int64 { return p.bag.Items[item] }

// Holdings implements game.Player.
func (p *Player) Holdings() iter.Seq2[string, int64] {
	holdings := p.bag.Items
	return func(yield func(string, int64) bool) {
		for _, item := range slices.Sorted(maps.Keys(holdings)) {
			if holdings[item] != 0 && !yield(item, holdings[item]) {
				return
			}
		}
	}
}

// Uniques implements game.Player.
func (p *Player) Uniques() iter.Seq[game.Unique] {
	uniques := p.bag.Uniques
	return func(yield func(game.Unique) bool) {
		for _, u := range uniques {
			if !yield(game.Unique(u)) {
				return
			}
		}
	}
}

// Unique implements game.Player.
func (p *Player) Unique(id int64) (game.Unique, bool) {
	if at, found := p.bag.Find(id); found {
		return game.Unique(p.bag.Uniques[at]), true
	}
	return game.Unique{}, false
}

// LimitedGuest implements game.Player.
func (p *Player) LimitedGuest() bool { return p.profile.LimitedGuest }

// Muted implements game.Player.
func (p *Player) Muted() (game.Mute, bool) {
	mute := p.profile.Mute
	if mute == nil || !mute.Until.IsZero() && !p.zone.Time().Before(mute.Until) {
		return game.Mute{}, false
	}
	return *mute, true
}

// Tell implements game.Player.
func (p *Player) Tell(text string) {
	if p.present && !p.skipsOver(maxChatBacklog) {
		p.client.Tell(game.CleanText(text))
	}
}

// TellError implements game.Player.
func (p *Player) TellError(err error) { p.tellError(p.zone.running, err) }

func (p *Player) tellError(o owner, err error) {
	if err == nil {
		return
	}
	if denial, ok := errors.AsType[game.Denial](err); ok {
		p.Tell(string(denial))
		return
	}
	if log := p.zone.log; !errors.Is(err, errPanicked) {
		if o.plugin != nil {
			log = log.With("plugin", o.plugin.ID, "handler", o.name)
		}
		log.Error("a player's action failed", "character", p.name, "error", err)
	}
	p.Tell("Something went wrong on the server, and it has been logged.")
}

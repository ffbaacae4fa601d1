package lua

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// addZone gives scripts the zone and its transfers.
func (in *interpreter) addZone() {
	in.state.SetGlobal("zone", in.define(in.define(in.state.NewTable(), spaceFunctions), map[string]any{
		"id":       game.Zone.ID,
		"instance": game.Zone.Instance,
		"now":      game.Zone.Now,
		"entity":   game.Zone.Entity,
		"player":   game.Zone.Player,
		"players":  game.Zone.Players,
		"save":     game.Zone.Save,
		"report":   in.fileReport,
		"spawn":    in.spawn,
		"launch":   in.launch,
		"spawned":  func(game.Zone) []game.Entity { return in.spawned() },
		"near":     func(z game.Zone, at game.Vec3, radius float64) []game.Entity { return z.Near(at, radius, nil) },
		"players_near": func(z game.Zone, at game.Vec3, radius float64) []game.Player {
			return z.PlayersNear(at, radius, nil)
		},
		"get": func(z game.Zone, key string) (any, error) { return in.plugin.zoneState.Get(z).get(key) },
		"set": func(z game.Zone, key string, value glua.LValue) error {
			return set(in, in.plugin.zoneState, z, key, value)
		},
		"can_set": func(z game.Zone) bool { return in.plugin.zoneState.Err(z) == nil },
	}))
	in.define(in.state.G.Global, map[string]any{"transfer": in.transfer, "distance": game.Vec3.Distance})
}

func (in *interpreter) addEntities() {
	methods := map[string]any{
		"id":            game.Entity.ID,
		"name":          game.Entity.Name,
		"present":       game.Entity.Present,
		"position":      game.Entity.Position,
		"position_ago":  game.Entity.PositionAgo,
		"yaw":           game.Entity.Yaw,
		"face":          game.Entity.Face,
		"walk":          game.Entity.Walk,
		"navigate":      game.Entity.Navigate,
		"teleport":      game.Entity.Teleport,
		"remove":        game.Entity.Remove,
		"attach_to":     game.Entity.AttachTo,
		"detach":        game.Entity.Detach,
		"parent":        game.Entity.Parent,
		"attached":      game.Entity.Attached,
		"hitbox":        game.Entity.Hitbox,
		"set_hitbox":    game.Entity.SetHitbox,
		"set_label":     setLabel,
		"component":     in.component,
		"set_component": in.setComponent,
		"data":          func(e game.Entity) glua.LValue { return in.handle(e).data },
		"is_player": func(e game.Entity) bool {
			_, ok := e.(game.Player)
			return ok
		},
	}
	maps.Copy(methods, placingMethods)
	maps.Copy(methods, movementMethods)
	maps.Copy(methods, recordingMethods)
	in.entityMeta = in.entityMetatable(methods)

	maps.Copy(methods, map[string]any{
		"connected":     func(p game.Player) bool { return p.Connection().Open() },
		"muted":         func(p game.Player) bool { _, muted := p.Muted(); return muted },
		"limited_guest": game.Player.LimitedGuest,

		"character_id": game.Player.CharacterID,
		"account_id":   game.Player.AccountID,
		"role":         game.Player.Role,
		"stats":        game.Player.Stats,
		"set_stats":    in.setStats,
		"choice":       game.Player.Choice,
		"set_choice":   game.Player.SetChoice,
		"set_speed":    setSpeed,
		"saw":          game.Player.Saw,
		"holding":      game.Player.Holding,
		"unique":       uniqueOf,
		"uniques":      func(p game.Player) []game.Unique { return slices.Collect(p.Uniques()) },
		"travel":       game.Player.Travel,
		"tell":         game.Player.Tell,
		"holdings":     func(p game.Player) map[string]int64 { return maps.Collect(p.Holdings()) },
		"rtt":          func(p game.Player) time.Duration { return p.Connection().RTT() },
		"disconnect":   func(p game.Player, reason string) { p.Connection().Disconnect(game.CleanText(reason)) },
		"get":          func(p game.Player, key string) (any, error) { return in.plugin.playerState.Get(p).get(key) },
		"set": func(p game.Player, key string, value glua.LValue) error {
			return set(in, in.plugin.playerState, p, key, value)
		},
	})
	in.playerMeta = in.entityMetatable(methods)
}

func (in *interpreter) entityMetatable(methods map[string]any) *glua.LTable {
	meta := in.metatable(map[string]any{"__tostring": game.Entity.Name})
	meta.RawSetString("__index", in.define(in.state.NewTable(), methods))
	return meta
}

// A handle is the component that gives an entity one identity in Lua, so that
// scripts can compare entities and use them as keys.
type handle struct {
	owner    *interpreter
	userdata *glua.LUserData
	data     *glua.LTable
}

// spawnedBy is the component of the entities that scripts have spawned.
type spawnedBy struct{ owner *interpreter }

func (in *interpreter) handle(e game.Entity) *handle {
	if h := game.Get[handle](e); h != nil && h.owner == in {
		return h
	}
	h := handle{owner: in, userdata: &glua.LUserData{Value: e, Metatable: in.entityMeta}, data: in.state.CreateTable(0, 0)}
	if _, ok := e.(game.Player); ok {
		h.userdata.Metatable = in.playerMeta
	}
	if in.retired { // a late callback must not displace the live version's handle
		return &h
	}
	return game.Set(e, h)
}

const errReloaded game.Denial = "The scripts have been reloaded."

func (in *interpreter) spawn(z game.Zone, spawn game.Spawn) (game.Entity, error) {
	if in.retired {
		return nil, errReloaded
	}
	e, err := z.Spawn(spawn)
	if err == nil {
		game.Set(e, spawnedBy{in})
	}
	return e, err
}

func (in *interpreter) spawned() []game.Entity {
	var entities []game.Entity
	for e, by := range game.All[spawnedBy](in.zone) {
		if by.owner == in {
			entities = append(entities, e)
		}
	}
	return entities
}

func (in *interpreter) setStats(p game.Player, changes *glua.LTable) error {
	stats := p.Stats()
	if err := in.assign(reflect.ValueOf(&stats).Elem(), changes, 0); err != nil {
		return err
	}
	p.SetStats(stats)
	return nil
}

type transferSpec struct {
	Reason string
	Moves  []game.Move
	Set    []struct {
		Player game.Player
		Key    string
		Value  glua.LValue
	}
	Check *glua.LFunction
}

func (in *interpreter) transfer(z game.Zone, spec transferSpec, done ...*glua.LFunction) error {
	t := game.Transfer{Reason: spec.Reason, Moves: spec.Moves}
	for _, move := range spec.Moves {
		if err := checkVault(move.Vault); move.Vault != "" && err != nil {
			return err
		}
	}
	for _, change := range spec.Set {
		if change.Player == nil {
			return errors.New("each entry of set needs a player")
		}
		encoded, err := in.encode(change.Value)
		if err != nil {
			return fmt.Errorf("set %s: %w", change.Key, err)
		}
		t.Changes = append(t.Changes, in.plugin.playerState.Change(change.Player, func(saved *values) {
			*saved = saved.with(change.Key, encoded)
		}))
	}
	if spec.Check != nil {
		t.Check = func() error { return in.ask(spec.Check) }
	}

	calledAt := in.state.Where(1)
	z.Transfer(t, func(err error) {
		if _, denied := errors.AsType[game.Denial](err); err != nil && !denied {
			in.plugin.report(in, fmt.Errorf("%s %w", calledAt, err))
			err = errScript
		}
		for _, fn := range done {
			_, _ = in.call(fn, err) // reported, and nobody else waits for it
		}
	})
	return nil
}

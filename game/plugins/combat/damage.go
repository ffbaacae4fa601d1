package combat

import (
	"math"
	"strconv"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// ErrNotHostile means that the target is dead, is no fighter, or may not be hurt by the attacker.
	ErrNotHostile game.Denial = "You cannot attack that."
	// ErrNotAlive means that there is nobody to heal.
	ErrNotAlive game.Denial = "That is not alive."

	// halvingArmor halves damage. More has diminishing returns.
	halvingArmor = 50
	// maxAmount bounds one hit or heal, so that no sum of them overflows.
	maxAmount = math.MaxInt32
)

// Damage deals hit.Damage to hit.Target, less what armor, hooks and shields take away, and
// returns how much that was. With a nil Attacker, or one that has left the zone, it needs no
// hostility. It checks neither range nor walls.
func (v *Service) Damage(hit Hit) (dealt int, err error) {
	target := v.fighterOf(hit.Target)
	if hit.Attacker == nil || !hit.Attacker.Present() {
		hit.Attacker = hit.Target
	}
	attacker := v.fighterOf(hit.Attacker)
	if !v.vulnerable(target) || attacker != nil && attacker != target && !v.hostile(attacker, target) {
		return 0, ErrNotHostile
	}
	hit.Base, hit.Absorbed = bounded(hit.Damage), 0
	if hit.Damage = hit.Base; !hit.Pierces {
		hit.Damage = int(math.Ceil(float64(hit.Base) * halvingArmor / (halvingArmor + max(target.sheet.Get(v.armor), 0))))
	}
	z := hit.Target.Zone()
	if err := z.Allow(&hit); err != nil {
		return 0, err
	}
	if !v.vulnerable(target) { // a hook has killed or removed it
		return 0, ErrNotHostile
	}
	hit.Damage = bounded(hit.Damage)
	v.land(z, &hit, attacker, target)
	return hit.Damage, nil
}

func (v *Service) land(z game.Zone, hit *Hit, attacker, target *fighter) {
	target.hitsUnderWay++
	for _, absorb := range v.shields {
		absorbed := min(max(absorb(hit), 0), hit.Damage)
		hit.Damage, hit.Absorbed = hit.Damage-absorbed, hit.Absorbed+absorbed
	}
	announce(rpc.CombatHit, hit.Attacker, hit.Target, hit.Damage)
	hit.Attacker.RecordEvent("damage", hit.Target, strconv.Itoa(hit.Damage))
	if attacker != nil && attacker != target {
		v.provoke(attacker, target, float64(hit.Damage+hit.Absorbed))
	}
	if hit.Damage > 0 {
		target.vitals.Hits = (target.vitals.Hits + 1) % countsWrap
	}
	target.sheet.Add(v.health, -float64(hit.Damage))
	z.Emit(hit)
	target.hitsUnderWay--
	v.settle(target, attacker)
}

// Heal gives heal.Target up to heal.Amount of health, and returns how much it got. Monsters
// that are fighting the target take half of that as threat from the Healer, who may be nil.
func (v *Service) Heal(heal Heal) (healed int, err error) {
	target := v.fighterOf(heal.Target)
	if !v.alive(target) {
		return 0, ErrNotAlive
	}
	if heal.Healer == nil || !heal.Healer.Present() {
		heal.Healer = heal.Target
	}
	z := heal.Target.Zone()
	if err := z.Allow(&heal); err != nil {
		return 0, err
	}
	if !v.alive(target) {
		return 0, ErrNotAlive
	}
	if heal.Amount = int(math.Round(target.sheet.Add(v.health, float64(bounded(heal.Amount))))); heal.Amount > 0 {
		announce(rpc.CombatHealed, heal.Healer, heal.Target, heal.Amount)
		if healer := v.fighterOf(heal.Healer); healer != nil && healer != target {
			v.assist(healer, target, float64(heal.Amount)/2)
		}
	}
	z.Emit(&heal)
	return heal.Amount, nil
}

// Vary returns an amount, give or take the content's spread.
func (v *Service) Vary(z game.Zone, amount float64) int {
	middle := int(math.Round(min(max(amount, 0), maxAmount)))
	spread := int(float64(middle) * v.rules.Spread)
	return middle - spread + z.Rand().IntN(2*spread+1)
}

// AddShield has absorb say how much of each hit it takes, after the hooks. Call it only
// from [game.Plugin.Setup].
func (v *Service) AddShield(absorb func(*Hit) int) { v.shields = append(v.shields, absorb) }

func bounded(amount int) int { return min(max(amount, 0), maxAmount) }

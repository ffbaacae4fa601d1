package zone

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game"
)

// These are stated in docs/limits.md.
const (
	// maxChain is how many attachments may lead from an entity to one that is free.
	maxChain = 8
	// maxOffset is how far from its parent an entity may be, in metres.
	maxOffset = 32
)

// An attachment is an entity's ties to others.
type attachment struct {
	parent   *entity
	offset   game.Vec3
	children []*entity
	// told is whether clients have the parent's id.
	told bool
}

func baseOf(e game.Entity) *entity { return e.(interface{ base() *entity }).base() }

func (e *entity) parent() *entity {
	if e.attachment == nil {
		return nil
	}
	return e.attachment.parent
}

// root returns the free entity at the end of e's chain, and the chain's length.
func (e *entity) root() (root *entity, chain int) {
	for root = e; root.parent() != nil; root = root.parent() {
		chain++
	}
	return root, chain
}

// longestChain returns the most attachments that lead to e.
func (e *entity) longestChain() (chain int) {
	if e.attachment != nil {
		for _, child := range e.attachment.children {
			chain = max(chain, 1+child.longestChain())
		}
	}
	return chain
}

// AttachTo implements game.Attaching.
func (e *entity) AttachTo(to game.Entity, offset game.Vec3) error {
	if to == nil {
		return errors.New("there is no entity to attach to")
	}
	parent, old := baseOf(to), e.parent()
	if err := e.checkAttach(parent, offset); err != nil {
		return err
	}
	if old != parent {
		e.unlink()
		for _, tied := range [...]*entity{e, parent} {
			if tied.attachment == nil {
				tied.attachment = new(attachment)
			}
		}
		e.attachment.parent, parent.attachment.children = parent, append(parent.attachment.children, e)
		e.seen.SetParent(parent.seen)
		e.stopMotion()
		e.zone.attached = append(e.zone.attached, e)
	}
	e.attachment.offset, e.attachment.told = offset, false
	e.follow()
	e.followers()
	if old != nil && old != parent {
		e.zone.Emit(&game.Detached{Entity: e.self, Parent: old.self})
	}
	return nil
}

func (e *entity) checkAttach(parent *entity, offset game.Vec3) error {
	switch _, chain := parent.root(); {
	case e.leaving || parent.leaving || e.zone != parent.zone:
		return game.Deny("That is no longer here.")
	case !(offset.Length() <= maxOffset):
		return fmt.Errorf("an offset must be finite, and at most %d m long", maxOffset)
	case e.flight != nil || parent.flight != nil:
		return errors.New("a projectile cannot be attached, or have anything attached to it")
	case parent.isOrHangsFrom(e):
		return game.Deny("Nothing can be attached to itself, or to what it carries.")
	case chain+1+e.longestChain() > maxChain:
		return game.Deny("A chain of attachments can be at most %d long.", maxChain)
	}
	return nil
}

func (e *entity) isOrHangsFrom(other *entity) bool {
	return e != nil && (e == other || e.parent().isOrHangsFrom(other))
}

// Detach implements game.Attaching.
func (e *entity) Detach() {
	if e.parent() == nil {
		return
	}
	if root, _ := e.root(); e.Teleport(root.Position()) != nil { // which detaches it
		_ = e.Teleport(e.zone.SpawnPoint()) // the parent is outside the zone
	}
}

// detachWhile unties e, has place move it, and only then tells plugins.
func (e *entity) detachWhile(place func()) {
	parent := e.parent()
	e.unlink()
	place()
	if parent != nil {
		e.zone.Emit(&game.Detached{Entity: e.self, Parent: parent.self})
	}
}

func (e *entity) unlink() {
	parent := e.parent()
	if parent == nil {
		return
	}
	isE := func(other *entity) bool { return other == e }
	parent.attachment.children = slices.DeleteFunc(parent.attachment.children, isE)
	e.zone.attached = slices.DeleteFunc(e.zone.attached, isE)
	e.attachment.parent, e.body.Carried = nil, false
	e.seen.SetParent(nil)
	e.seen.Unset(kindAttachment)
}

// detachAll is for an entity that is leaving, to which nothing more can be attached.
func (e *entity) detachAll() {
	e.Detach()
	for e.attachment != nil && len(e.attachment.children) > 0 {
		e.attachment.children[0].Detach()
	}
}

// Parent implements game.Attaching.
func (e *entity) Parent() game.Entity {
	if parent := e.parent(); parent != nil {
		return parent.self
	}
	return nil
}

// Attached implements game.Attaching.
func (e *entity) Attached() (children []game.Entity) {
	if e.attachment != nil {
		for _, child := range e.attachment.children {
			children = append(children, child.self)
		}
	}
	return children
}

// moveAttached runs after all else has moved.
func (z *Zone) moveAttached() {
	for _, e := range z.attached {
		if e.parent().parent() == nil {
			e.follow()
			e.followers()
		}
	}
}

// followers moves all that hangs from e, parents first.
func (e *entity) followers() {
	for _, child := range e.attachment.children {
		child.follow()
		child.followers()
	}
}

func (e *entity) follow() {
	parent, offset := e.parent(), e.attachment.offset
	sin, cos := math.Sincos(parent.body.Yaw)
	body := e.body
	body.X = parent.body.X + offset.X*cos + offset.Z*sin
	body.Y = parent.body.Y + offset.Y
	body.Z = parent.body.Z + offset.Z*cos - offset.X*sin
	body.VY, body.Airborne, body.Carried = 0, false, true
	if _, isPlayer := e.self.(*Player); !isPlayer {
		body.Yaw = parent.body.Yaw
	}
	switch {
	case body == e.body:
	case parent.movedAt == math.MinInt64: // it has been teleported
		e.jumpTo(body)
	default:
		e.moveTo(body)
	}
	e.tellParent()
}

// tellParent lets clients draw e on its parent as they draw that. A player sees their
// own entity even if its parent is hidden from them, and must not learn of the parent.
func (e *entity) tellParent() {
	a := e.attachment
	_, isPlayer := e.self.(*Player)
	switch hidden := isPlayer && a.parent.seen.HiddenFrom(e.seen); {
	case hidden:
		a.told = false
		e.seen.Unset(kindAttachment)
	case !a.told:
		data := binary.LittleEndian.AppendUint32(nil, uint32(a.parent.id))
		// With no room for it, clients go by the entity's own poses.
		a.told = e.seen.Set(kindAttachment, appendFloats(data, a.offset.X, a.offset.Y, a.offset.Z)) == nil
	}
}

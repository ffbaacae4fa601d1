package recording

import (
	"runtime"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/internal/moderation/clip"
	"github.com/waystone-mmo/waystone/internal/text"
)

// An entity is one that is in the zone at the moment that a cut has read up to.
type entity struct {
	Identity
	pose   packedPose
	values []value
	// subject is set for a player whom the clip is about, and near while the clip shows the entity.
	subject, near bool
	actor         int // its index in the clip, or clip.Nobody
}

// play reads blocks from the first record to the last.
func (c *cut) play(blocks []block) {
	for _, b := range blocks {
		if len(b.data) > 0 {
			c.moveTo(b.start)
		}
		for r := (reader{data: b.data, clean: text.Clean}); len(r.data) > 0; {
			c.read(&r)
		}
		runtime.Gosched() // on one core, a tick that is due goes first
	}
	c.moveTo(blocks[len(blocks)-1].end)
}

// read skips a record of an entity whose description the ring has forgotten.
func (c *cut) read(r *reader) {
	tag, slot := r.head()
	switch e := c.inSlot(slot); tag {
	case tagTime:
		c.moveTo(c.now + int64(slot))
	case tagDescribe:
		who := Identity{uint32(r.uint()), clip.Kind(r.text()), r.text(), r.int(), r.int()}
		c.describe(slot, who, r.pose(packedPose{}))
	case tagMove:
		if e == nil {
			r.pose(packedPose{})
		} else if e.pose = r.pose(e.pose); e.near {
			c.addPose(e, 0)
		}
	case tagValue:
		if v := (value{name: r.text(), value: r.int(), limit: r.int()}); e != nil {
			c.setValue(e, v)
		}
	case tagEvent:
		if kind, target, text := r.text(), c.inSlot(int(r.uint())-1), r.text(); e != nil {
			c.addEvent(e, kind, target, text)
		}
	case tagRemove:
		c.remove(slot)
	case tagLine:
		c.addLine(clip.Line{
			At: time.UnixMilli(c.now), Channel: r.text(), Speaker: r.text(), Text: r.text(),
			CharacterID: r.int(), AccountID: r.int(), ListenerID: r.int(),
		})
	case tagPause:
		for slot := range c.entities {
			c.remove(slot)
		}
	}
}

func (c *cut) inSlot(slot int) *entity {
	if slot < 0 || slot >= len(c.entities) {
		return nil
	}
	return c.entities[slot]
}

func (c *cut) describe(slot int, who Identity, pose packedPose) {
	if e := c.inSlot(slot); e != nil && e.ID == who.ID {
		moved := e.pose != pose
		if e.Identity, e.pose = who, pose; moved && e.near {
			c.addPose(e, 0)
		}
		return
	}
	c.remove(slot)
	e := &entity{Identity: who, pose: pose, actor: clip.Nobody}
	e.subject = who.Kind == clip.Player && slices.Contains(c.characterIDs, who.CharacterID)
	for len(c.entities) <= slot {
		c.entities = append(c.entities, nil)
	}
	if c.entities[slot] = e; e.subject {
		c.subjects = append(c.subjects, e)
	}
	c.entered(e)
}

func (c *cut) remove(slot int) {
	e := c.inSlot(slot)
	if e == nil {
		return
	}
	c.setNear(e, false)
	if c.entities[slot] = nil; e.subject {
		c.subjects = slices.DeleteFunc(c.subjects, func(other *entity) bool { return other == e })
		c.survey()
	}
}

func (c *cut) setValue(e *entity, v value) {
	switch at := slices.IndexFunc(e.values, func(old value) bool { return old.name == v.name }); {
	case at < 0:
		e.values = append(e.values, v)
	case e.values[at] == v:
		return
	default:
		e.values[at] = v
	}
	if e.near {
		c.addReading(e, v)
	}
}

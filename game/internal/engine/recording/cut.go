package recording

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/internal/moderation/clip"
)

// These are stated in docs/limits.md.
const (
	// A clip shows what is within radius metres of its subjects: each second, the maxNear nearest.
	radius  = 64
	maxNear = 150
	// maxEntering is how many more it takes of those that appear in between.
	maxEntering = 50
	// maxActors is how many it has in all, apart from players.
	maxActors = 4000
	// It has maxDetails events and readings of its subjects, and as many of everyone else.
	maxDetails = 50_000
	// It has the newest maxLines chat lines of its subjects, and as many of everyone else.
	maxLines = 2000
)

const (
	surveyEvery  = time.Second
	localChannel = "local"
)

// A cut makes a clip as it plays a reel.
type cut struct {
	characterIDs []int64
	// from and now are in Unix milliseconds, and so is the time of the next survey.
	from, now, nextSurvey int64

	entities  []*entity // by slot, or nil
	subjects  []*entity
	nearCount int
	nearby    []neighbour

	// clip is nil until a subject is in the zone.
	clip    *clip.Clip
	start   int64
	players map[int64]int // their actors, by character
	// Each pair is of everyone else, and of the subjects.
	details [2]int
	lines   [2][]clip.Line
}

type neighbour struct {
	*entity
	distance float64
}

// Cut returns what has happened around the characters since a time, or nil if none of them has
// been in the zone. The clip has no map. The lines are in order, and the private ones among them
// are those that one of the characters heard from another.
func (r *Reel) Cut(from time.Time, characterIDs ...int64) (*clip.Clip, []clip.Line) {
	c := cut{characterIDs: characterIDs, from: from.UnixMilli(), players: map[int64]int{}}
	if c.play(r.footage.Load().blocks()); c.clip == nil {
		return nil, nil
	}
	c.clip.Zone, c.clip.Instance = r.Zone, r.Instance
	newest := func(lines []clip.Line) []clip.Line { return lines[max(len(lines)-maxLines, 0):] }
	lines := slices.Concat(newest(c.lines[0]), newest(c.lines[1]))
	slices.SortStableFunc(lines, func(a, b clip.Line) int { return a.At.Compare(b.At) })
	return c.clip, lines
}

func (c *cut) moveTo(now int64) {
	if c.now < c.from && now >= c.from { // nothing may have been recorded at that very moment
		c.now = c.from
		c.survey()
	}
	if c.now = max(c.now, now); c.rolling() {
		c.clip.Length = c.at()
		if c.now >= c.nextSurvey {
			c.survey()
		}
	}
}

// rolling reports whether the present moment belongs in the clip.
func (c *cut) rolling() bool { return c.now >= c.from && len(c.subjects) > 0 }

func (c *cut) at() int32 { return int32(c.now - c.start) }

// survey decides anew which entities the clip shows.
func (c *cut) survey() {
	if c.rolling() {
		if c.clip == nil {
			c.clip, c.start = &clip.Clip{Start: time.UnixMilli(c.now).UTC()}, c.now
		}
		c.clip.Length = c.at()
	} else if c.nearCount == 0 {
		return
	}
	c.nextSurvey, c.nearby = c.now+surveyEvery.Milliseconds(), c.nearby[:0]
	for _, e := range c.entities {
		if e == nil {
			continue
		}
		if distance := c.distance(e); distance <= radius {
			c.nearby = append(c.nearby, neighbour{e, distance})
		} else {
			c.setNear(e, false)
		}
	}
	if len(c.nearby) > maxNear {
		slices.SortFunc(c.nearby, func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
	}
	for i, n := range c.nearby {
		c.setNear(n.entity, i < maxNear || n.subject)
	}
}

// distance returns how far e is from the nearest subject, in metres over the ground.
func (c *cut) distance(e *entity) float64 {
	least := math.Inf(1)
	for _, s := range c.subjects {
		dx, dz := float64(e.pose.x-s.pose.x), float64(e.pose.z-s.pose.z)
		least = min(least, dx*dx+dz*dz)
	}
	return math.Sqrt(least) / stepsPerMetre
}

// entered does not leave a newcomer to the next survey, by when a projectile has landed.
func (c *cut) entered(e *entity) {
	switch {
	case !c.rolling():
	case e.subject:
		c.survey()
	case c.nearCount < maxNear+maxEntering && c.distance(e) <= radius:
		c.setNear(e, true)
	}
}

func (c *cut) setNear(e *entity, near bool) {
	switch {
	case near == e.near:
	case !near:
		e.near, c.nearCount = false, c.nearCount-1
		c.addPose(e, clip.Absent)
	case c.actorOf(e) != clip.Nobody:
		e.near, c.nearCount = true, c.nearCount+1
		c.addPose(e, 0)
		for _, v := range e.values {
			c.addReading(e, v)
		}
	}
}

// actorOf returns e's index in the clip, to which it adds e if there is room.
func (c *cut) actorOf(e *entity) int {
	if e == nil {
		return clip.Nobody
	}
	isPlayer := e.Kind == clip.Player
	if actor, known := c.players[e.CharacterID]; isPlayer && known {
		e.actor = actor
	} else if e.actor == clip.Nobody && (isPlayer || len(c.clip.Actors)-len(c.players) < maxActors) {
		e.actor = len(c.clip.Actors)
		c.clip.Actors = append(c.clip.Actors, clip.Actor{Kind: e.Kind, Name: e.Name, CharacterID: e.CharacterID, AccountID: e.AccountID})
		if isPlayer {
			c.players[e.CharacterID] = e.actor
		}
	}
	return e.actor
}

func (c *cut) addPose(e *entity, flags clip.State) {
	pose, actor := e.pose.unpack(c.at()), &c.clip.Actors[e.actor]
	pose.State |= flags
	actor.Poses = append(actor.Poses, pose)
}

func side(ofSubject bool) int {
	if ofSubject {
		return 1
	}
	return 0
}

func (c *cut) roomForDetail(ofSubject bool) bool {
	c.details[side(ofSubject)]++
	return c.details[side(ofSubject)] <= maxDetails
}

func (c *cut) addReading(e *entity, v value) {
	actor := &c.clip.Actors[e.actor]
	reading := clip.Reading{At: c.at(), Value: float64(v.value) / valueScale, Limit: float64(v.limit) / valueScale}
	at := slices.IndexFunc(actor.Values, func(old clip.Value) bool { return old.Name == v.name })
	if at < 0 {
		actor.Values = append(actor.Values, clip.Value{Name: v.name, Readings: []clip.Reading{reading}})
		return
	}
	series := &actor.Values[at]
	if last := series.Readings[len(series.Readings)-1]; (last.Value != reading.Value || last.Limit != reading.Limit) && c.roomForDetail(e.subject) {
		series.Readings = append(series.Readings, reading)
	}
}

func (c *cut) addEvent(e *entity, kind string, target *entity, text string) {
	if !e.near && (target == nil || !target.near) || !c.roomForDetail(e.subject || target != nil && target.subject) {
		return
	}
	if actor := c.actorOf(e); actor != clip.Nobody {
		c.clip.Events = append(c.clip.Events, clip.Event{At: c.at(), Kind: kind, Actor: actor, Target: c.actorOf(target), Text: text})
	}
}

func (c *cut) addLine(line clip.Line) {
	ofSubject := slices.Contains(c.characterIDs, line.CharacterID)
	switch {
	case !c.rolling():
	case line.ListenerID != 0 && !(ofSubject && slices.Contains(c.characterIDs, line.ListenerID)):
	case line.Channel == localChannel && line.CharacterID != 0 && !c.isNear(line.CharacterID):
	default:
		c.lines[side(ofSubject)] = append(c.lines[side(ofSubject)], line)
	}
}

func (c *cut) isNear(characterID int64) bool {
	actor, known := c.players[characterID]
	if !known {
		return false
	}
	poses := c.clip.Actors[actor].Poses
	return len(poses) > 0 && poses[len(poses)-1].State&clip.Absent == 0
}

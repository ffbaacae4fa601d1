package clips

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game/internal/engine/recording"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/moderation/clip"
)

// maxSubjects is how many characters one clip is about. Further reports get another.
const maxSubjects = 32

// A Cutter cuts and stores one node's clips, one at a time.
type Cutter struct {
	Pool    *pgxpool.Pool
	Runtime *zone.Runtime

	mu      sync.Mutex
	waiting []*request

	cutting sync.Mutex
	scenes  []*scene // those that may still grow
}

// A request is one report's. Its result is written while [Cutter.cutting] is held.
type request struct {
	command.Clip
	clips int
	err   error
}

// A scene is what one clip shows. A report within a minute of the first, in the same copy of a
// zone and with a player in common, has the clip cut again: from the same start, and around all.
type scene struct {
	key          string
	reel         *recording.Reel
	reportedAt   time.Time
	characterIDs []int64
	unsaved      []*request
}

// Cut stores a clip for each of the node's zones that a report's players have been in, and
// returns how many. Reports that wait together are cut together, so a crowd's cost little more than one.
func (c *Cutter) Cut(ctx context.Context, report command.Clip) (clips int, err error) {
	own := &request{Clip: report}
	c.mu.Lock()
	c.waiting = append(c.waiting, own)
	c.mu.Unlock()

	c.cutting.Lock()
	defer c.cutting.Unlock()
	c.mu.Lock()
	batch := c.waiting
	c.waiting = nil
	c.mu.Unlock()

	for _, r := range batch {
		c.assign(r)
	}
	for _, s := range c.scenes {
		if len(s.unsaved) > 0 {
			c.save(ctx, s)
		}
	}
	return own.clips, own.err
}

func (c *Cutter) assign(r *request) {
	c.scenes = slices.DeleteFunc(c.scenes, func(s *scene) bool { return len(s.unsaved) == 0 && r.At.Sub(s.reportedAt) > recording.Growth })
	players := slices.DeleteFunc([]int64{r.CharacterID, r.ReporterID}, func(id int64) bool { return id == 0 })
	for _, reel := range c.Runtime.Recordings().Reels() {
		if !reel.Has(players...) {
			continue
		}
		at := slices.IndexFunc(c.scenes, func(s *scene) bool {
			return s.reel == reel && len(s.characterIDs)+len(players) <= maxSubjects &&
				slices.ContainsFunc(players, func(id int64) bool { return slices.Contains(s.characterIDs, id) })
		})
		if at < 0 {
			at, c.scenes = len(c.scenes), append(c.scenes, &scene{key: rand.Text(), reel: reel, reportedAt: r.At})
		}
		s := c.scenes[at]
		s.characterIDs = slices.Compact(slices.Sorted(slices.Values(append(s.characterIDs, players...))))
		s.unsaved = append(s.unsaved, r)
	}
}

func (c *Cutter) save(ctx context.Context, s *scene) {
	requests := s.unsaved
	s.unsaved = nil
	stored := moderation.NewClip{Key: s.key}
	if stored.Clip, stored.Lines = s.reel.Cut(s.reportedAt.Add(-recording.Span), s.characterIDs...); stored.Clip == nil {
		return
	}
	stored.Pictures = addMap(stored.Clip, c.Runtime.Catalog().Zone(s.reel.Zone))
	for _, r := range requests {
		stored.For = append(stored.For, r.Clip)
	}
	err := moderation.SaveClip(ctx, c.Pool, stored)
	for _, r := range requests {
		if r.err = errors.Join(r.err, err); err == nil {
			r.clips++
		}
	}
}

// addMap describes the zone as it is now, and returns the pictures of the storeys that players
// stood on. Drawing one is slow the first time.
func addMap(c *clip.Clip, zone gameinfo.Zone) map[int][]byte {
	b := zone.Bounds
	c.ZoneName, c.Map.Bounds = zone.Name, [4]float64{b.MinX, b.MinZ, b.MaxX, b.MaxZ}
	for _, storey := range zone.Storeys {
		c.Map.Tops = append(c.Map.Tops, storey.Top)
	}
	pictures := map[int][]byte{}
	for _, a := range c.Actors {
		for _, pose := range a.Poses {
			storey := zone.StoreyAt(float64(pose.Y) / 100)
			if a.Kind == clip.Player && pose.State&clip.Airborne == 0 && pictures[storey] == nil {
				pictures[storey] = zone.Map(storey)
			}
		}
	}
	if len(pictures) == 0 {
		pictures[gameinfo.FromAbove] = zone.Map(gameinfo.FromAbove)
	}
	return pictures
}

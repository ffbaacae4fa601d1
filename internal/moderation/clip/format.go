package clip

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"
)

const (
	magic = "WAYCLIP"
	// Version is the format that [Encode] writes. [Decode] opens every earlier one too.
	Version = 1
	// maxDocument bounds the JSON, in bytes. The largest clip that can be cut has under half of it.
	maxDocument = 64 << 20
	// How many numbers stand for each pose, and for each reading.
	poseSize, readingSize = 6, 3
)

// ErrNewer means that a later release has written a clip.
var ErrNewer = errors.New("the clip is in a newer format than this release can open")

// A document is the JSON of version 1. Never change what its fields mean.
type document struct {
	Zone     string        `json:"zone"`
	ZoneName string        `json:"zone_name"`
	Instance int           `json:"instance"`
	Start    int64         `json:"start"`
	Length   int32         `json:"length"`
	Bounds   [4]float64    `json:"bounds"`
	Tops     []float64     `json:"tops"`
	Actors   []storedActor `json:"actors"`
	Events   []storedEvent `json:"events"`
}

type storedActor struct {
	Kind   Kind          `json:"kind"`
	Name   int           `json:"name"`
	Poses  []int32       `json:"poses"`
	Values []storedValue `json:"values,omitempty"`
}

type storedValue struct {
	Name     string    `json:"name"`
	Readings []float64 `json:"readings"`
}

type storedEvent struct {
	At     int32  `json:"at"`
	Kind   string `json:"kind"`
	Actor  int    `json:"actor"`
	Target int    `json:"target"`
	Text   int    `json:"text"`
}

// Encode returns c in two parts. data has nothing that names a person. texts has the names of
// entities and the texts of events, which may, and which SQL can therefore rewrite.
func Encode(c *Clip) (data []byte, texts []string, err error) {
	indexes := map[string]int{}
	index := func(s string) int {
		if _, known := indexes[s]; !known {
			indexes[s], texts = len(texts), append(texts, s)
		}
		return indexes[s]
	}
	none := index("")
	doc := document{
		Zone: c.Zone, ZoneName: c.ZoneName, Instance: index(c.Instance), Start: c.Start.UnixMilli(), Length: c.Length,
		Bounds: c.Map.Bounds, Tops: c.Map.Tops,
	}
	for _, a := range c.Actors {
		stored := storedActor{Kind: a.Kind, Name: none, Poses: packPoses(a.Poses)}
		if a.Kind != Player {
			stored.Name = index(a.Name)
		}
		for _, v := range a.Values {
			stored.Values = append(stored.Values, packValue(v))
		}
		doc.Actors = append(doc.Actors, stored)
	}
	for _, e := range c.Events {
		doc.Events = append(doc.Events, storedEvent{e.At, e.Kind, e.Actor, e.Target, index(e.Text)})
	}

	out := bytes.NewBuffer(append([]byte(magic), Version))
	zipped, _ := gzip.NewWriterLevel(out, gzip.BestSpeed) // the level is valid
	if err := errors.Join(json.NewEncoder(zipped).Encode(doc), zipped.Close()); err != nil {
		return nil, nil, fmt.Errorf("encode a clip: %w", err)
	}
	return out.Bytes(), texts, nil
}

// packPoses writes each pose as its difference from the one before, which compresses well.
func packPoses(poses []Pose) []int32 {
	numbers := make([]int32, 0, poseSize*len(poses))
	var last Pose
	for _, p := range poses {
		numbers = append(numbers, p.At-last.At, p.X-last.X, p.Y-last.Y, p.Z-last.Z, p.Yaw-last.Yaw, int32(p.State))
		last = p
	}
	return numbers
}

func packValue(v Value) storedValue {
	stored := storedValue{Name: v.Name}
	for _, r := range v.Readings {
		stored.Readings = append(stored.Readings, float64(r.At), r.Value, r.Limit)
	}
	return stored
}

// Decode opens what [Encode] returned, in this release or an earlier one. Players have no names.
func Decode(data []byte, texts []string) (*Clip, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	switch {
	case !ok || len(rest) == 0 || rest[0] == 0:
		return nil, errors.New("this is not a clip")
	case rest[0] > Version:
		return nil, fmt.Errorf("%w: version %d", ErrNewer, rest[0])
	}
	doc, err := readDocument(rest[1:])
	if err != nil {
		return nil, fmt.Errorf("the clip is damaged: %w", err)
	}
	d := decoder{document: doc, texts: texts}
	c := d.clip()
	if d.err != nil {
		return nil, fmt.Errorf("the clip is damaged: %w", d.err)
	}
	return c, nil
}

func readDocument(zipped []byte) (doc document, err error) {
	reader, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return doc, err
	}
	plain, err := io.ReadAll(io.LimitReader(reader, maxDocument+1))
	if err != nil {
		return doc, err
	} else if len(plain) > maxDocument {
		return doc, fmt.Errorf("it unpacks to over %d MB", maxDocument>>20)
	}
	err = json.Unmarshal(plain, &doc)
	return doc, err
}

// A decoder checks a document as it makes a clip of it, and keeps the first fault.
type decoder struct {
	document
	texts []string
	err   error
}

func (d *decoder) check(ok bool, fault string) bool {
	if !ok && d.err == nil {
		d.err = errors.New(fault)
	}
	return ok
}

func (d *decoder) text(index int) string {
	if !d.check(index >= 0 && index < len(d.texts), "a text is missing") {
		return ""
	}
	return d.texts[index]
}

func (d *decoder) checkTime(at, earliest int32) {
	d.check(at >= earliest && at <= d.Length, "a time is out of order, or past the end")
}

// clip leaves no list nil, so that none is null in the API.
func (d *decoder) clip() *Clip {
	c := &Clip{
		Zone: d.Zone, ZoneName: d.ZoneName, Instance: d.text(d.Instance), Start: time.UnixMilli(d.Start).UTC(), Length: d.Length,
		Map: Map{d.Bounds, append([]float64{}, d.Tops...)}, Actors: make([]Actor, len(d.Actors)), Events: make([]Event, len(d.Events)),
	}
	d.check(d.Length >= 0 && d.Start >= 0 && d.Start <= math.MaxUint32*1000, "its start or its length is out of range")
	for i, stored := range d.Actors {
		d.check(stored.Kind == Player || stored.Kind == Entity || stored.Kind == Projectile, "an actor is of no known kind")
		c.Actors[i] = Actor{Kind: stored.Kind, Name: d.text(stored.Name), Poses: d.poses(stored.Poses), Values: make([]Value, len(stored.Values))}
		for j, v := range stored.Values {
			c.Actors[i].Values[j] = Value{v.Name, d.readings(v.Readings)}
		}
	}
	var last int32
	for i, e := range d.Events {
		d.checkTime(e.At, last)
		d.check(e.Actor >= 0 && e.Target >= Nobody && max(e.Actor, e.Target) < len(d.Actors), "an event's actor is missing")
		c.Events[i], last = Event{e.At, e.Kind, e.Actor, e.Target, d.text(e.Text)}, e.At
	}
	return c
}

func (d *decoder) poses(numbers []int32) []Pose {
	d.check(len(numbers)%poseSize == 0, "a pose is cut short")
	poses := make([]Pose, len(numbers)/poseSize)
	var last Pose
	for i := range poses {
		n := numbers[i*poseSize:]
		poses[i] = Pose{last.At + n[0], last.X + n[1], last.Y + n[2], last.Z + n[3], last.Yaw + n[4], State(n[5])}
		d.checkTime(poses[i].At, last.At)
		last = poses[i]
	}
	return poses
}

func (d *decoder) readings(numbers []float64) []Reading {
	d.check(len(numbers)%readingSize == 0, "a reading is cut short")
	readings := make([]Reading, len(numbers)/readingSize)
	var last int32
	for i := range readings {
		n := numbers[i*readingSize:]
		readings[i] = Reading{int32(min(max(n[0], -1), math.MaxInt32)), n[1], n[2]}
		d.checkTime(readings[i].At, last)
		last = readings[i].At
	}
	return readings
}

package leveltool

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// Query reads one JSON question a line, and writes the answer to each on a line.
// A question that it cannot read is answered with an error, and counts as a failure
// once the rest are answered.
func (l *Level) Query(questions io.Reader, answers io.Writer) error {
	var failure error
	lines, out := bufio.NewScanner(questions), json.NewEncoder(answers)
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		answer, err := l.answer(line)
		if err != nil {
			answer = map[string]string{"error": err.Error()}
			if failure == nil {
				failure = fmt.Errorf("line %d: %w", number, err)
			}
		}
		if err := out.Encode(answer); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("read a question: %w", err)
	}
	return failure
}

var errQuestion = errors.New(`a question is {"ray": [FROM, TO]} or {"walk": [FROM, TO]}`)

func (l *Level) answer(line []byte) (any, error) {
	var question struct{ Ray, Walk []json.RawMessage }
	if err := json.Unmarshal(line, &question); err != nil {
		return nil, fmt.Errorf("%w: %w", errQuestion, err)
	}
	ends, ask := question.Ray, l.ray
	if ends == nil {
		ends, ask = question.Walk, l.walk
	}
	if len(ends) != 2 || question.Ray != nil && question.Walk != nil {
		return nil, errQuestion
	}
	from, err := l.locate(ends[0])
	if err != nil {
		return nil, err
	}
	to, err := l.locate(ends[1])
	if err != nil {
		return nil, err
	}
	return ask(from, to), nil
}

// locate reads one end of a question: a point, or a marker's name.
func (l *Level) locate(end json.RawMessage) (geom.Vec, error) {
	var p point
	if json.Unmarshal(end, &p) == nil {
		return l.fromScene(p)
	}
	var name string
	if json.Unmarshal(end, &name) != nil {
		return geom.Vec{}, fmt.Errorf("%s is neither a point nor a marker's name", end)
	}
	marker, ok := l.file.Marker(name)
	if !ok {
		return geom.Vec{}, fmt.Errorf("the level has no marker %q", name)
	}
	return marker.Position, nil
}

func (l *Level) ray(from, to geom.Vec) any {
	if l.file.Is2D() {
		from.Y, to.Y = movement.Default.Height/2, movement.Default.Height/2
	}
	var answer struct {
		Hit point `json:"hit"`
	}
	if hit, ok := l.space.Ray(from, to); ok {
		answer.Hit = l.toScene(hit.Point)
	}
	return answer
}

func (l *Level) walk(from, to geom.Vec) any {
	reached := false
	if b, ok := l.space.Place(from); ok {
		b, reached = space.Walk(l.space, b, to)
		from = b.Position()
	}
	return struct {
		Reached bool  `json:"reached"`
		End     point `json:"end"`
	}{reached, l.toScene(from)}
}

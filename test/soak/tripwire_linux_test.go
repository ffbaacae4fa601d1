package soak

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/waystone-mmo/waystone/test/tcprelay"
)

// A tripwire reads what one process says to PostgreSQL, and holds it at a chosen step of an
// operation. So a fault is known to land there, with no hook in the server.
type tripwire struct{ armed atomic.Pointer[trap] }

// A trap waits for one step.
type trap struct {
	// statement counts within a transaction that moves goods, whose commit comes first if it is
	// shorter. For a web process, it picks one of waitingSteps.
	statement int
	// answered holds the database's answer, in place of the statement.
	answered bool
	// spared counts down the operations that go through first, so that the economy moves between faults.
	spared atomic.Int64

	sprung  chan step
	release chan struct{}
}

// A step is where a process was held.
type step struct {
	operation, statement string
	// moved is set if the transaction had written to the ledger.
	moved, answered bool
}

// waitingSteps are how a web process has a node run an operation.
var waitingSteps = []string{"InsertOperationRequest", "RouteOperationRequest", "WithdrawOperationRequest"}

var (
	queryName     = regexp.MustCompile(`-- name: (\w+)`)
	operationName = regexp.MustCompile(`(mail|market|guild)\.[a-z]+`)
)

// A conversation follows one connection.
type conversation struct {
	wire     *tripwire
	unread   []byte
	greeted  bool
	prepared map[string]string // sqlc's name, by pgx's

	// inside is set within a transaction that moves goods, of which count statements have passed.
	inside bool
	count  int
	at     step

	onAnswer atomic.Pointer[func()]
}

func (w *tripwire) tap() tcprelay.Tap {
	c := &conversation{wire: w, prepared: map[string]string{}}
	return func(data []byte, fromClient bool) {
		if fromClient {
			c.read(data)
		} else if hold := c.onAnswer.Swap(nil); hold != nil {
			(*hold)()
		}
	}
}

// read splits the stream into messages: a type, which the first lacks, a length and a body.
func (c *conversation) read(data []byte) {
	for c.unread = append(c.unread, data...); len(c.unread) >= 5; {
		header := 0
		if c.greeted {
			header = 1
		}
		end := header + int(binary.BigEndian.Uint32(c.unread[header:]))
		if len(c.unread) < end {
			return
		}
		if c.greeted {
			c.message(c.unread[0], c.unread[5:end])
		}
		c.unread, c.greeted = c.unread[end:], true
	}
}

func (c *conversation) message(kind byte, body []byte) {
	switch fields := bytes.SplitN(body, []byte{0}, 3); kind {
	case 'P': // Parse: a name and the SQL
		c.prepared[string(fields[0])] = "SQL"
		if name := queryName.FindSubmatch(fields[1]); name != nil {
			c.prepared[string(fields[0])] = string(name[1])
		}
	case 'B': // Bind: a portal, a name and the arguments
		c.statement(c.prepared[string(fields[1])], fields[2])
	case 'Q': // Query, for what has no arguments
		verb, _, _ := strings.Cut(strings.ToLower(string(fields[0])), " ")
		if verb == "commit" {
			c.statement(verb, nil)
		}
		c.inside = c.inside && verb != "commit" && verb != "rollback"
	}
}

func (c *conversation) statement(name string, arguments []byte) {
	switch name {
	case "LockTransferParties":
		c.inside, c.count, c.at = true, 0, step{operation: "trade"}
	case "BeginOperation":
		c.inside, c.count, c.at = true, 0, step{operation: "not yet named"}
	}
	waiting := slices.Index(waitingSteps, name)
	if !c.inside && waiting < 0 {
		return
	}
	if found := operationName.Find(arguments); found != nil && (name == "BeginOperation" || name == "RecordEntries") {
		c.at.operation = string(found)
	}
	c.at.statement, c.count = name, c.count+1
	here := c.at
	c.at.moved = c.at.moved || name == "RecordEntries"

	switch t := c.wire.armed.Load(); {
	case t == nil:
	case t.spared.Load() > 0:
		if name == "commit" || name == waitingSteps[0] {
			t.spared.Add(-1)
		}
	case waiting >= 0 && waiting == t.statement%len(waitingSteps):
		c.spring(t, step{operation: "waiting for a node", statement: name})
	case waiting < 0 && (c.count > t.statement || name == "commit"):
		c.spring(t, here)
	}
}

func (c *conversation) spring(t *trap, at step) {
	hold := func() {
		if c.wire.armed.CompareAndSwap(t, nil) {
			at.answered = t.answered
			t.sprung <- at
			<-t.release
		}
	}
	if t.answered {
		c.onAnswer.Store(&hold)
	} else {
		hold()
	}
}

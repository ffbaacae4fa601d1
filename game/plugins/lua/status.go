package lua

import (
	"slices"
	"sync"
	"time"
)

// The admin page may run where no zone does, so it asks the nodes over the bus.
const (
	requestTopic = "request"
	statusTopic  = "status"
)

type request struct {
	ID     string `json:"id"`
	Reload bool   `json:"reload"`
}

// A status is one node's answer to a request.
type status struct {
	Request string `json:"request"`
	Node    string `json:"node"`
	// Reloading says that another answer will follow.
	Reloading bool      `json:"reloading"`
	Watching  bool      `json:"watching"`
	Version   string    `json:"version"`
	LoadedAt  time.Time `json:"loaded_at"`
	Scripts   []string  `json:"scripts"`
	// Refusal says why the last reload failed, if it did.
	Refusal string `json:"refusal"`
	// Errors are those of the live version, the latest first.
	Errors []scriptError `json:"errors"`
}

type scriptError struct {
	Message string    `json:"message"`
	Zone    string    `json:"zone"`
	Count   int       `json:"count"`
	Last    time.Time `json:"last"`
}

const (
	maxErrors = 10
	// errorLogInterval keeps a script that fails at every tick from filling the log.
	errorLogInterval = time.Second
)

// A board holds a node's status. Any goroutine may use it.
type board struct {
	mu       sync.Mutex
	status   status
	loggedAt time.Time
}

func (b *board) read() status {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.status
	s.Errors = slices.Clone(s.Errors)
	return s
}

func (b *board) noteLive(live *program) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.status = status{Version: live.version, LoadedAt: time.Now(), Scripts: live.paths}
}

func (b *board) noteRefusal(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.status.Refusal = err.Error()
}

// noteError reports whether the error should be logged too.
func (b *board) noteError(zone string, err error) (log bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	noted := scriptError{Message: err.Error(), Zone: zone, Count: 1, Last: time.Now()}
	others := slices.DeleteFunc(b.status.Errors, func(e scriptError) bool {
		if e.Message == noted.Message {
			noted.Count += e.Count
		}
		return e.Message == noted.Message
	})
	b.status.Errors = slices.Insert(others[:min(len(others), maxErrors-1)], 0, noted)

	if log = noted.Last.Sub(b.loggedAt) >= errorLogInterval; log {
		b.loggedAt = noted.Last
	}
	return log
}

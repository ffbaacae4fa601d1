package sse

import (
	"bytes"
	"fmt"
	"net/http"
	"time"
)

const (
	// heartbeat is the longest that a stream stays silent. nginx gives up on
	// one after 60 s.
	heartbeat = 15 * time.Second
	// writeTimeout ends the stream of a client that has stopped reading.
	writeTimeout = 30 * time.Second
)

// A Stream is an open event stream. It is for one goroutine.
type Stream struct {
	w         http.ResponseWriter
	control   *http.ResponseController
	lastWrite time.Time
}

// Open starts an event stream on w. The server's own read and write timeouts
// no longer apply to it.
func Open(w http.ResponseWriter) (*Stream, error) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	s := &Stream{w: w, control: http.NewResponseController(w)}
	if err := s.control.SetReadDeadline(time.Time{}); err != nil {
		return nil, fmt.Errorf("open event stream: %w", err)
	}
	return s, s.Send([]byte(": open\n\n"))
}

// Event encodes one event. htmx swaps in the data of an event without a name,
// and dispatches one with a name on the element that connected.
func Event(name string, data []byte) []byte {
	event := make([]byte, 0, len(name)+len(data)+32)
	if name != "" {
		event = fmt.Appendf(event, "event: %s\n", name)
	}
	// A bare carriage return ends a line too, and would let data forge a field.
	for line := range bytes.SplitSeq(bytes.ReplaceAll(data, []byte("\r"), nil), []byte("\n")) {
		event = append(event, "data: "...)
		event = append(event, line...)
		event = append(event, '\n')
	}
	return append(event, '\n')
}

// Send writes events made by [Event]. After an error the stream is over.
func (s *Stream) Send(events []byte) error {
	s.lastWrite = time.Now()
	if err := s.control.SetWriteDeadline(s.lastWrite.Add(writeTimeout)); err != nil {
		return err
	}
	if _, err := s.w.Write(events); err != nil {
		return err
	}
	return s.control.Flush()
}

// KeepAlive writes a comment if the stream has been silent for a while.
// Call it every few seconds.
func (s *Stream) KeepAlive() error {
	if time.Since(s.lastWrite) < heartbeat {
		return nil
	}
	return s.Send([]byte(":\n\n"))
}

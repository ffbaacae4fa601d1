// Package logintest has stand-ins for Steam, Discord and an OpenID Connect service, on
// loopback. Each holds requests to what its provider's documentation asks for.
package logintest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// The secrets that the stand-ins expect.
const (
	ClientID     = "100000000000000001"
	ClientSecret = "client-secret"
	SteamKey     = "STEAMPUBLISHERKEY"
	SteamAppID   = "480"
)

// A Server is what the stand-ins have in common.
type Server struct {
	URL    string
	faults atomic.Pointer[map[string]http.HandlerFunc]
}

func (s *Server) serve(t testing.TB, routes *http.ServeMux) {
	s.faults.Store(&map[string]http.HandlerFunc{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := (*s.faults.Load())[r.URL.Path]; fault != nil {
			fault(w, r)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
}

// Break has fault answer at a path, in place of any earlier fault. Nil mends the server.
func (s *Server) Break(path string, fault http.HandlerFunc) {
	s.faults.Store(&map[string]http.HandlerFunc{path: fault})
}

// Hang is a fault that never answers.
func Hang(_ http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm() // a server notices a hang-up only once it has read the body
	<-r.Context().Done()
}

// Answer is a fault that gives this reply.
func Answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

type object = map[string]any

func reply(w http.ResponseWriter, status int, body object) {
	encoded, _ := json.Marshal(body) // only strings and numbers
	Answer(status, string(encoded))(w, nil)
}

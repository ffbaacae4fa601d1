package logintest

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// SteamPath is where a ticket is checked.
const SteamPath = "/ISteamUserAuth/AuthenticateUserTicket/v1/"

// steamTicketDigits is how much of a ticket's hexadecimal is not padding.
const steamTicketDigits = 2 * 234

// A Steam is the partner API. It takes a ticket any number of times, and with any padding,
// so that it is Waystone which must refuse a replay.
type Steam struct {
	Server
	tickets sync.Map
}

// A SteamTicket is what a ticket stands for.
type SteamTicket struct {
	SteamID string
	// Identity is whom the ticket was made for. Empty is "waystone".
	Identity        string
	PublisherBanned bool
}

// NewSteam serves one until the test ends.
func NewSteam(t testing.TB) *Steam {
	s, routes := &Steam{}, http.NewServeMux()
	routes.HandleFunc("GET "+SteamPath, s.authenticate)
	s.serve(t, routes)
	return s
}

// Settings returns those that point Waystone at s.
func (s *Steam) Settings() map[string]string {
	return map[string]string{"WAYSTONE_STEAM_URL": s.URL, "WAYSTONE_STEAM_KEY": SteamKey, "WAYSTONE_STEAM_APP_ID": SteamAppID}
}

// Issue returns a new ticket of the largest size, in hexadecimal.
func (s *Steam) Issue(ticket SteamTicket) string {
	raw := make([]byte, 2560)
	_, _ = rand.Read(raw) // never fails
	if ticket.Identity == "" {
		ticket.Identity = "waystone"
	}
	text := hex.EncodeToString(raw)
	s.tickets.Store(text[:steamTicketDigits], ticket)
	return text
}

func (s *Steam) authenticate(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	found, known := s.tickets.Load(fmt.Sprintf("%.*s", steamTicketDigits, strings.ToLower(query.Get("ticket"))))
	ticket, _ := found.(SteamTicket)
	refuse := func(code int, why string) {
		reply(w, http.StatusOK, object{"response": object{"error": object{"errorcode": code, "errordesc": why}}})
	}
	switch {
	case query.Get("key") != SteamKey:
		http.Error(w, "<html><head><title>Forbidden</title></head></html>", http.StatusForbidden)
	case !known, query.Has("identity") && query.Get("identity") != ticket.Identity:
		refuse(101, "Invalid ticket")
	case query.Get("appid") != SteamAppID:
		refuse(102, "Ticket for other app")
	default:
		// Every game here is borrowed from one owner.
		reply(w, http.StatusOK, object{"response": object{"params": object{
			"result": "OK", "steamid": ticket.SteamID, "ownersteamid": "76561190000000009", "vacbanned": false, "publisherbanned": ticket.PublisherBanned,
		}}})
	}
}

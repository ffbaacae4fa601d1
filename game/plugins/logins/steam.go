package logins

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/login"
)

const (
	steamURL = "https://partner.steam-api.com"
	// maxSteamTicket is the size of the buffer in which Steamworks returns one, in bytes.
	maxSteamTicket = 2560
	// A ticket begins with a token that Steam gives out once, and ends in padding that may
	// be anything. So only these first bytes tell a replay from a new ticket.
	steamTokenBytes = 24
)

// Steam logs players in by a ticket from ISteamUser::GetAuthTicketForWebApi, in hexadecimal.
type Steam struct {
	AppID uint32
	// Key is a publisher's Web API key.
	Key string
	// Identity is what the game gives to GetAuthTicketForWebApi, so that a ticket which was
	// made for another service is no good here. Empty is "waystone".
	Identity string
	// URL is empty for Steam's partner API.
	URL string
}

// Provider returns the provider "steam".
func (s Steam) Provider() login.Provider {
	return login.Provider{ID: "steam", Name: "Steam", Check: s.check}
}

func (s Steam) check(ctx context.Context, credential string) (login.Identity, error) {
	raw, err := hex.DecodeString(credential)
	if err != nil || len(raw) == 0 || len(raw) > maxSteamTicket {
		return login.Identity{}, game.Deny("A Steam ticket is up to %d bytes, written in hexadecimal.", maxSteamTicket)
	}
	query := url.Values{"key": {s.Key}, "appid": {fmt.Sprint(s.AppID)}, "ticket": {hex.EncodeToString(raw)}, "identity": {cmp.Or(s.Identity, "waystone")}}
	address := strings.TrimSuffix(cmp.Or(s.URL, steamURL), "/") + "/ISteamUserAuth/AuthenticateUserTicket/v1/?" + query.Encode()

	var reply struct {
		Response struct {
			Params struct {
				// SteamID is the player's. With a borrowed game, ownersteamid is somebody else's.
				Result, SteamID string
				PublisherBanned bool
			}
			Error *struct{ ErrorDesc string }
		}
	}
	if err := getJSON(ctx, address, "", &reply); err != nil {
		return login.Identity{}, fmt.Errorf("check a ticket: %w", err)
	}
	if refused := reply.Response.Error; refused != nil {
		return login.Identity{}, game.Deny("Steam refused the ticket: %.100s", game.CleanText(refused.ErrorDesc))
	}
	player := reply.Response.Params
	id, err := strconv.ParseUint(player.SteamID, 10, 64)
	if player.Result != "OK" || err != nil || id == 0 {
		return login.Identity{}, fmt.Errorf("check a ticket: the result is %.40q, for the id %.40q", player.Result, player.SteamID)
	}
	if player.PublisherBanned {
		return login.Identity{}, game.Deny("This Steam account is banned from the game.")
	}
	return login.Identity{Subject: strconv.FormatUint(id, 10), Ticket: fmt.Sprintf("%d %.*x", id, steamTokenBytes, raw)}, nil
}

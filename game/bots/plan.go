package bots

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
)

// A Plan says what a crowd of bots should do. Its tags are the flags of
// "waystone bots".
type Plan struct {
	Count    int           `default:"100" help:"How many bots."`
	Duration time.Duration `default:"30s" help:"How long to measure, once all have joined. Ctrl-C reports sooner."`
	World    string        `placeholder:"NAME" help:"World to join. Unset, one that is running."`
	Zone     string        `placeholder:"ID" help:"Zone to walk in. Unset, the start zone."`
	Rate     float64       `default:"500" help:"Most joins a second."`

	Crowd float64 `placeholder:"METRES" help:"Keep all within this distance of each other. Unset, they spread over the zone."`
	Chat  float64 `placeholder:"LINES" help:"Lines of local chat from each bot in a minute."`
	Churn float64 `placeholder:"BOTS" help:"Bots that leave and join again each second."`
	Fight bool    `help:"Chase and attack monsters, with the stock combat and abilities plugins."`

	Transport Transport     `default:"dtls" enum:"dtls,enet,wss,websocket" help:"How to connect: dtls or wss, or unencrypted, enet or websocket."`
	Loss      float64       `placeholder:"PERCENT" help:"Datagrams to lose in each direction."`
	Delay     time.Duration `placeholder:"50ms" help:"Delay to add in each direction."`
	Jitter    time.Duration `placeholder:"10ms" help:"Most further delay to add at random, which reorders datagrams."`
	Resume    bool          `help:"Come back with a ticket after losing the connection, as the Godot client does."`

	RemoveAccounts bool `help:"Delete the bots' accounts and characters at the end."`
}

// Validate names the first flag that is out of range.
func (p *Plan) Validate() error {
	const maxCount = 50000 // about as many as one address has ports
	for _, flag := range []struct {
		name            string
		value, from, to float64
	}{
		{"count", float64(p.Count), 1, maxCount},
		{"rate", p.Rate, 0.1, 1e6},
		{"crowd", p.Crowd, 0, 1e6},
		{"chat", p.Chat, 0, 1200},
		{"churn", p.Churn, 0, 1000},
		{"loss", p.Loss, 0, 90},
	} {
		if math.IsNaN(flag.value) || flag.value < flag.from || flag.value > flag.to {
			return fmt.Errorf("--%s must be from %g to %.0f", flag.name, flag.from, flag.to)
		}
	}
	switch {
	case p.Duration <= 0:
		return errors.New("--duration must be more than 0, such as 30s")
	case p.Delay < 0 || p.Jitter < 0:
		return errors.New("--delay and --jitter must not be negative")
	case p.Transport.isWebSocket() && p.impaired():
		return errors.New("--loss, --delay and --jitter act on UDP, so they cannot be used with WebSocket")
	}
	return nil
}

func (p *Plan) conditions() netsim.Conditions {
	return netsim.Conditions{Loss: p.Loss / 100, Delay: p.Delay, Jitter: p.Jitter}
}

func (p *Plan) impaired() bool { return p.conditions() != netsim.Conditions{} }

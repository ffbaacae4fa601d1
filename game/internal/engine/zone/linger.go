package zone

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// SetLinger implements game.Player.
func (p *Player) SetLinger(d time.Duration) { p.linger.Store(int64(min(max(d, 0), game.MaxLinger))) }

// Linger implements game.Player. Any goroutine may call it.
func (p *Player) Linger() time.Duration { return time.Duration(p.linger.Load()) }

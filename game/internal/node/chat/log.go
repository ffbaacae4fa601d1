package chat

import (
	"context"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// maxBacklog bounds the lines that wait for the chat log. Beyond it they
	// are still heard, but not logged.
	maxBacklog = 20_000
	// logEvery is how often they are written.
	logEvery = 500 * time.Millisecond
)

// A logLine is a line with when and where it was spoken.
type logLine struct {
	game.ChatLine
	at   time.Time
	zone string
}

// WriteLog writes the chat log until the node stops, and then what is left.
func (c *Relay) WriteLog() {
	var lines []logLine
	write := func(ctx context.Context) (err error) {
		for len(c.backlog) > 0 && len(lines) < maxBacklog {
			lines = append(lines, <-c.backlog)
		}
		if len(lines) > 0 {
			lines, err = c.log(ctx, lines)
		}
		return err
	}
	c.Tasks.Every(logEvery, func() { _ = c.Tasks.Retry(write) }) // it fails only as the node stops

	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Tasks.Context), time.Second)
	defer cancel()
	if err := write(ctx); len(lines) > 0 {
		c.Tasks.Log.Warn("the last chat lines were not logged", "lines", len(lines), "error", err)
	}
}

// log writes lines, and returns those to try again. The lines of a deleted account
// are dropped. Those of a locked one wait, since it may be being deleted.
func (c *Relay) log(ctx context.Context, lines []logLine) (left []logLine, err error) {
	batch := store.LogChatParams{World: c.World}
	for _, line := range lines {
		batch.Times, batch.Zones = append(batch.Times, line.at), append(batch.Zones, line.zone)
		batch.Channels = append(batch.Channels, game.CleanText(line.Channel))
		batch.AccountIds, batch.CharacterIds = append(batch.AccountIds, line.AccountID), append(batch.CharacterIds, line.CharacterID)
		batch.Speakers = append(batch.Speakers, game.CleanText(line.Speaker))
		batch.Recipients = append(batch.Recipients, game.CleanText(line.Recipient))
		batch.Texts = append(batch.Texts, line.Text)
	}
	locked, err := store.New(c.DB).LogChat(ctx, batch)
	if err != nil {
		return lines, err
	}
	return slices.DeleteFunc(lines, func(line logLine) bool { return !slices.Contains(locked, line.AccountID) }), nil
}

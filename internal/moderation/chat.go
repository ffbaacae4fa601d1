package moderation

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// sweepBatch is how many chat lines one statement deletes.
const sweepBatch = 5000

// A Line is one line of the chat log.
type Line struct {
	ID          int64     `json:"id,string"`
	At          time.Time `json:"at"`
	World       string    `json:"world"`
	Zone        string    `json:"zone"`
	Channel     string    `json:"channel"`
	AccountID   int64     `json:"account_id,string"`
	CharacterID int64     `json:"character_id,string"`
	Speaker     string    `json:"speaker"`
	Recipient   string    `json:"recipient,omitempty"`
	Text        string    `json:"text"`
}

// A ChatFilter chooses chat lines. Its zero fields match everything.
type ChatFilter struct {
	LogFilter
	Channel string
	// Speaker is the name that the character had at the time.
	Speaker string
}

// Whisper is the channel of lines that are meant for one player.
const Whisper = "whisper"

// Private reports whether l was said on a private channel.
func (l Line) Private() bool { return !slices.Contains(rules.PublicChannels, l.Channel) }

// ChatLog returns chat lines, newest first. Private ones are among them only for a
// reader with [lookup.PersonalDataRole], and whoever shows one must audit that.
func ChatLog(ctx context.Context, db store.DBTX, f ChatFilter) ([]Line, error) {
	private := f.Reader.AtLeast(lookup.PersonalDataRole)
	if channel := strings.ToLower(text.Clean(f.Channel)); !private && channel != "" && !slices.Contains(rules.PublicChannels, channel) {
		return nil, lookup.ErrPersonal
	}
	q := store.New(db)
	rows, err := logQueries[store.ChatLog]{
		span: func(since, until time.Time) (span, error) {
			row, err := q.ChatSpan(ctx, since, until)
			return span(row), err
		},
		newest: func(p searchParams) ([]store.ChatLog, error) {
			return q.NewestChat(ctx, store.NewestChatParams{
				Before: p.Before, Oldest: p.Oldest, RowLimit: p.RowLimit, Private: private, PublicChannels: rules.PublicChannels,
			})
		},
		search: func(p searchParams) ([]store.ChatLog, error) {
			return q.SearchChat(ctx, store.SearchChatParams{
				Before: p.Before, Oldest: p.Oldest, RowLimit: p.RowLimit, Words: p.Words, Tags: p.Tags, Run: p.Run,
				Private: private, PublicChannels: rules.PublicChannels,
			})
		},
	}.find(ctx, q, f.LogFilter, map[string]string{"channel": f.Channel, "speaker": f.Speaker})
	if err != nil {
		return nil, fmt.Errorf("read the chat log: %w", err)
	}
	lines := make([]Line, len(rows))
	for i, row := range rows {
		lines[i] = Line(row)
	}
	return lines, nil
}

// Sweep deletes the chat that is past its retention, and old server commands.
func Sweep(ctx context.Context, db store.DBTX) error {
	q := store.New(db)
	if err := q.SweepCommands(ctx); err != nil {
		return fmt.Errorf("sweep server commands: %w", err)
	}
	for {
		deleted, err := q.SweepChat(ctx, sweepBatch)
		if err != nil {
			return fmt.Errorf("sweep the chat log: %w", err)
		} else if deleted < sweepBatch {
			return nil
		}
	}
}

package moderation

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/moderation/clip"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

// ViewReplay is the audit log's name for a look at a report's replay.
const ViewReplay = "report.replay"

// A Replay is a report with all that was recorded for it. Whoever shows one must audit that.
type Replay struct {
	Report Report `json:"report"`
	// Clips has one for each copy of a zone that either player was in, earliest first.
	Clips []ReplayClip `json:"clips"`
	Chat  []ReplayLine `json:"chat"`
}

// A ReplayClip is a clip with its players' names, and its pictures.
type ReplayClip struct {
	ID int64 `json:"id,string"`
	// At is its start, in milliseconds since the report was made.
	At int64 `json:"at"`
	*clip.Clip
	Pictures []ReplayPicture `json:"pictures"`
}

// A ReplayPicture names the map of one storey, for [MapPicture].
type ReplayPicture struct {
	Storey int32 `json:"storey"`
	ID     int64 `json:"id,string"`
}

// A ReplayLine is a chat line. A private one was heard by the report's other player.
type ReplayLine struct {
	// At is in milliseconds since the report was made.
	At          int64  `json:"at"`
	Channel     string `json:"channel"`
	CharacterID int64  `json:"character_id,string,omitempty"`
	Speaker     string `json:"speaker"`
	Text        string `json:"text"`
	Private     bool   `json:"private"`
}

// ReadReplay returns a report's replay, or a refusal as [ReportByID] does.
func ReadReplay(ctx context.Context, pool *pgxpool.Pool, id, notAbout int64) (replay Replay, err error) {
	// One snapshot, since another report may be replacing a clip and its players.
	err = pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) (err error) {
		if replay.Report, err = ReportByID(ctx, tx, id, notAbout); err != nil {
			return err
		}
		if replay.Clips, err = readClips(ctx, store.New(tx), replay.Report); err != nil {
			return fmt.Errorf("read the clips of report %d: %w", id, err)
		}
		lines, err := store.New(tx).ListReportLines(ctx, id)
		replay.Chat = make([]ReplayLine, len(lines))
		for i, l := range lines {
			replay.Chat[i] = ReplayLine{l.At.UnixMilli() - replay.Report.CreatedAt.UnixMilli(), l.Channel, l.CharacterID, l.Speaker, l.Text, l.Private}
		}
		return err
	})
	if errors.Is(err, clip.ErrNewer) {
		err = refusal.Unavailable("A newer release has recorded this replay. It opens once the admin panel has been updated too.")
	}
	return replay, err
}

func readClips(ctx context.Context, q *store.Queries, report Report) ([]ReplayClip, error) {
	rows, err := q.ListReportClips(ctx, report.ID)
	if err != nil {
		return nil, err
	}
	clips := make([]ReplayClip, len(rows))
	for i, row := range rows {
		if clips[i], err = readClip(ctx, q, row); err != nil {
			return nil, err
		}
		clips[i].At = clips[i].Start.UnixMilli() - report.CreatedAt.UnixMilli()
	}
	slices.SortStableFunc(clips, func(a, b ReplayClip) int { return a.Start.Compare(b.Start) })
	return clips, nil
}

func readClip(ctx context.Context, q *store.Queries, row store.ListReportClipsRow) (c ReplayClip, err error) {
	if c.Clip, err = clip.Decode(row.Data, row.Texts); err != nil {
		return c, err
	}
	players, err := q.ListClipPlayers(ctx, row.ID)
	if err != nil {
		return c, err
	}
	for _, p := range players {
		if p.Actor < 0 || int(p.Actor) >= len(c.Actors) {
			return c, fmt.Errorf("clip %d has no actor %d", row.ID, p.Actor)
		}
		a := &c.Actors[p.Actor]
		a.Name, a.CharacterID, a.AccountID = p.Name, p.CharacterID, p.AccountID
	}
	pictures, err := q.ListClipPictures(ctx, row.ID)
	c.ID, c.Pictures = row.ID, make([]ReplayPicture, len(pictures))
	for i, p := range pictures {
		c.Pictures[i] = ReplayPicture{p.Storey, p.PictureID}
	}
	return c, err
}

// MapPicture returns a PNG file that a [ReplayPicture] names, or a refusal if there is none.
func MapPicture(ctx context.Context, db store.DBTX, id int64) ([]byte, error) {
	png, err := store.New(db).GetMapPicture(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, refusal.NotFound("There is no such map.")
	} else if err != nil {
		return nil, fmt.Errorf("read map picture %d: %w", id, err)
	}
	return png, nil
}

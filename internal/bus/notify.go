package bus

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	notifyChannel = "waystone_bus"
	// pieceSize leaves room, after base64 and the header, within the 8,000
	// bytes that NOTIFY allows.
	pieceSize = 5850
	maxPieces = (maxPayload+parcelSize)/pieceSize + 2
)

// NewNotify returns a bus that goes through PostgreSQL's NOTIFY.
func NewNotify(pool *pgxpool.Pool, log *slog.Logger) *Relay {
	return newRelay(&notifyCarrier{pool: pool, sender: rand.Text()}, log)
}

// A notifyCarrier sends a parcel as notifications of the form
// "sender index count base64". They share a transaction, so they arrive in
// order, with nobody else's between them.
type notifyCarrier struct {
	pool   *pgxpool.Pool
	sender string
}

func (c *notifyCarrier) send(ctx context.Context, parcel []byte) error {
	return store.New(c.pool).Notify(ctx, notifyChannel, split(c.sender, parcel))
}

func (c *notifyCarrier) receive(ctx context.Context, deliver func([]byte)) error {
	var pieces assembler
	postgres.Listen(ctx, c.pool, notifyChannel, func(piece string) {
		if strings.HasPrefix(piece, c.sender) {
			return // already delivered here
		}
		if parcel, whole := pieces.add(piece); whole {
			deliver(parcel)
		}
	})
	return ctx.Err()
}

func split(sender string, parcel []byte) []string {
	chunks := slices.Collect(slices.Chunk(parcel, pieceSize))
	pieces := make([]string, len(chunks))
	for i, chunk := range chunks {
		pieces[i] = fmt.Sprintf("%s %d %d %s", sender, i, len(chunks), base64.StdEncoding.EncodeToString(chunk))
	}
	return pieces
}

// An assembler joins pieces. It forgets a parcel that a reconnection cut short.
type assembler struct {
	sender string
	next   int
	parcel []byte
}

func (a *assembler) add(piece string) (parcel []byte, whole bool) {
	fields := strings.SplitN(piece, " ", 4)
	if len(fields) != 4 {
		return nil, false
	}
	if fields[1] == "0" {
		*a = assembler{sender: fields[0]}
	}
	count, err := strconv.Atoi(fields[2])
	if err == nil {
		a.parcel, err = base64.StdEncoding.AppendDecode(a.parcel, []byte(fields[3]))
	}
	if err != nil || count > maxPieces || fields[0] != a.sender || fields[1] != strconv.Itoa(a.next) {
		*a = assembler{}
		return nil, false
	}
	if a.next++; a.next < count {
		return nil, false
	}
	parcel, *a = a.parcel, assembler{}
	return parcel, true
}

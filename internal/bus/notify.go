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
	maxPieces = (maxPayload+batchSize)/pieceSize + 2
)

// NewNotify returns a bus that goes through PostgreSQL's NOTIFY.
func NewNotify(pool *pgxpool.Pool, log *slog.Logger) *Relay {
	return newRelay(&notifyTransport{pool: pool, sender: rand.Text()}, log)
}

// A notifyTransport sends a batch as notifications of the form
// "sender index count base64". They share a transaction, so they arrive in
// order, with nobody else's between them.
type notifyTransport struct {
	pool   *pgxpool.Pool
	sender string
}

func (c *notifyTransport) send(ctx context.Context, batch []byte) error {
	return store.New(c.pool).Notify(ctx, notifyChannel, split(c.sender, batch))
}

func (c *notifyTransport) receive(ctx context.Context, deliver func([]byte)) error {
	var pieces assembler
	postgres.Listen(ctx, c.pool, notifyChannel, func(piece string) {
		if strings.HasPrefix(piece, c.sender) {
			return // already delivered here
		}
		if batch, whole := pieces.add(piece); whole {
			deliver(batch)
		}
	})
	return ctx.Err()
}

func split(sender string, batch []byte) []string {
	chunks := slices.Collect(slices.Chunk(batch, pieceSize))
	pieces := make([]string, len(chunks))
	for i, chunk := range chunks {
		pieces[i] = fmt.Sprintf("%s %d %d %s", sender, i, len(chunks), base64.StdEncoding.EncodeToString(chunk))
	}
	return pieces
}

// An assembler joins pieces. It forgets a batch that a reconnection cut short.
type assembler struct {
	sender string
	next   int
	batch  []byte
}

func (a *assembler) add(piece string) (batch []byte, whole bool) {
	fields := strings.SplitN(piece, " ", 4)
	if len(fields) != 4 {
		return nil, false
	}
	if fields[1] == "0" {
		*a = assembler{sender: fields[0]}
	}
	count, err := strconv.Atoi(fields[2])
	if err == nil {
		a.batch, err = base64.StdEncoding.AppendDecode(a.batch, []byte(fields[3]))
	}
	if err != nil || count > maxPieces || fields[0] != a.sender || fields[1] != strconv.Itoa(a.next) {
		*a = assembler{}
		return nil, false
	}
	if a.next++; a.next < count {
		return nil, false
	}
	batch, *a = a.batch, assembler{}
	return batch, true
}

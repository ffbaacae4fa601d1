package bus

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	natsRetry = 250 * time.Millisecond
	natsPing  = 3 * time.Second
)

// NewNATS returns a bus that goes through the NATS servers at urls, a
// comma-separated list, and a function that disconnects it. Only buses with
// the same deployment hear each other, so games can share servers.
func NewNATS(urls, deployment string, log *slog.Logger) (relay *Relay, disconnect func(), err error) {
	conn, err := nats.Connect(urls,
		nats.Name("waystone"),
		nats.NoEcho(),
		nats.MaxReconnects(-1),
		// A password that is being rotated must not end the bus for good.
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(natsRetry),
		nats.ReconnectBufSize(-1), // stale figures and chat are worse than none
		nats.PingInterval(natsPing),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS", "error", err) }),
	)
	if _, quotesURL := errors.AsType[*url.Error](err); quotesURL {
		err = errors.New("the URL is not valid")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot connect to NATS (%w): start it, or correct WAYSTONE_NATS_URL", err)
	}
	return newRelay(&natsTransport{conn: conn, subject: "waystone." + deployment}, log), conn.Close, nil
}

type natsTransport struct {
	conn    *nats.Conn
	subject string
}

func (c *natsTransport) send(_ context.Context, batch []byte) error {
	return c.conn.Publish(c.subject, batch)
}

func (c *natsTransport) receive(ctx context.Context, deliver func([]byte)) error {
	subscription, err := c.conn.SubscribeSync(c.subject)
	if err != nil {
		return fmt.Errorf("subscribe to NATS: %w", err)
	}
	defer subscription.Unsubscribe() //nolint:errcheck // it fails only if the connection is gone
	for {
		batch, err := subscription.NextMsgWithContext(ctx)
		if errors.Is(err, nats.ErrSlowConsumer) {
			continue // the client dropped some and has logged it
		} else if err != nil {
			return fmt.Errorf("receive from NATS: %w", err)
		}
		deliver(batch.Data)
	}
}

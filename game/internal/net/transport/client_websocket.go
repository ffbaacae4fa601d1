package transport

import (
	"context"
	"encoding/binary"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
)

// mailboxSize is how many messages wait for a poll before reading stops.
const mailboxSize = 64

// A mailbox holds what a client's WebSocket has read.
type mailbox struct {
	messages chan []byte // closed when the stream ends
	ready    chan struct{}
}

func (m *mailbox) Wait(d time.Duration) {
	select {
	case <-m.ready:
	case <-time.After(d):
	}
}

func (m *mailbox) Wake() { signal(m.ready) }

func (c *Client) dialWebSocket(ctx context.Context, addr string, cfg *DialConfig) error {
	ctx, cancel := context.WithTimeout(ctx, cfg.Timeout)
	defer cancel()
	raw, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return err
	}
	ws, err := openWebSocket(ctx, raw, addr, cfg)
	if err != nil {
		_ = raw.Close()
		return err
	}

	s := newStream(ws, raw, c.clock, cfg.Timeout, new(counts))
	s.SetMaxPacket(MaxMessage)
	m := &mailbox{messages: make(chan []byte, mailboxSize), ready: make(chan struct{}, 1)}
	c.wire, c.stream, c.mailbox, c.waiter = s, s, m, m
	s.start(func(message []byte, err error) {
		defer m.Wake()
		if err != nil {
			close(m.messages)
			return
		}
		select {
		case m.messages <- message:
		case <-s.ctx.Done():
		}
	})
	return nil
}

func openWebSocket(ctx context.Context, raw net.Conn, addr string, cfg *DialConfig) (*websocket.Conn, error) {
	url := "ws://" + addr
	if cfg.TLS != nil {
		url = "wss://" + addr
	}
	client := &http.Client{Transport: &http.Transport{
		DialContext:     func(context.Context, string, string) (net.Conn, error) { return raw, nil },
		TLSClientConfig: cfg.TLS,
	}}
	ws, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // Dial closes it
	if err != nil {
		return nil, err
	}
	_, id, err := ws.Read(ctx)
	if err == nil && (len(id) != 4 || !godot.ValidClientID(binary.LittleEndian.Uint32(id))) {
		err = errors.New("the server's first message is not a peer id")
	}
	return ws, err
}

func (c *Client) readMessages(handle CallFunc) {
	for {
		select {
		case message, ok := <-c.mailbox.messages:
			if !ok {
				c.fail(context.Cause(c.stream.ctx))
				return
			}
			c.deliver(enet.Packet{Channel: reliableChannel, Data: message}, handle)
		default:
			return
		}
	}
}

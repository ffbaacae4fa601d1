// Package join takes a client from its join message to a session: it checks the
// token and the version, finds a place and a seat, and claims the character.
package join

import (
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/admission"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// A Handler answers the clients that ask to join one node.
type Handler struct {
	Tasks    *task.Group
	Cluster  *cluster.Node
	Pool     *pgxpool.Pool
	Bus      bus.Bus
	Signer   *playtoken.Signer
	Gate     *admission.Gate
	Sessions *session.Manager
	World    string
	// ContentHash identifies the content that clients must have.
	ContentHash string
	Components  []Component
	// Peers returns the world's other nodes, least loaded first.
	Peers    func() []cluster.Peer
	Draining func() bool
	// Slots bounds the joins that use the database at once.
	Slots chan struct{}
}

// Authenticate implements transport.Handler. It refuses at once what needs no
// database to refuse, and leaves the rest to the session's goroutine.
func (h *Handler) Authenticate(conn *transport.Conn, data []byte) transport.Session {
	s := h.Sessions.New(conn)
	if err := h.start(s, data); err != nil {
		s.Fail(err)
	}
	return s.Receiver()
}

func (h *Handler) start(s *session.Session, data []byte) error {
	r, err := parseRequest(data)
	if err != nil {
		return err
	}
	if s.Token, err = h.Signer.Verify(r.Token); err != nil {
		return err
	}
	// During a rolling update, another node may have the client's content.
	if peers := cluster.PreferContent(h.Peers(), r.Content); r.Content != "" && r.Content != h.ContentHash && len(peers) > 0 && peers[0].Content == r.Content {
		return reason.Redirect(peers[0].Endpoint)
	}
	groups, err := r.checkVersion(h.Sessions.Groups, h.ContentHash)
	if err != nil {
		return err
	}
	reply, err := r.acceptance(h.Components)
	if err != nil {
		return err
	}
	who := admission.Applicant{Account: s.Token.AccountID, Character: s.Token.CharacterID, Staff: s.Token.Staff, ForInstance: h.forInstance(s.Token)}
	if err := h.takePlace(who); err != nil {
		return err
	}
	started := h.Sessions.Start(s, func() {
		defer h.Gate.Leave(who)
		if j := (joining{Handler: h, session: s, groups: groups, reply: reply}); j.run() {
			s.Run()
		}
	})
	if !started {
		h.Gate.Leave(who)
		return reason.Restarting
	}
	return nil
}

// forInstance reports whether a token is for a private instance of this node. A ticket,
// of a journey or a drain, may come before the instance has opened.
func (h *Handler) forInstance(token playtoken.Token) bool {
	if token.To != nil {
		return token.To.Instance != ""
	}
	return token.Instance != "" && (token.Fence != 0 || h.Sessions.Rooms.HasInstance(token.Instance))
}

// takePlace takes one of the node's places, or says where the client stands.
func (h *Handler) takePlace(who admission.Applicant) error {
	var other *cluster.Peer // the least loaded with room
	roomElsewhere := 0
	for _, peer := range cluster.PreferContent(h.Peers(), h.ContentHash) {
		if peer.Content != h.ContentHash && !h.Draining() {
			continue
		}
		if roomElsewhere += peer.Room; other == nil && peer.Room > 0 {
			other = &peer
		}
	}
	if h.Draining() {
		if other == nil {
			return reason.Restarting
		}
		return reason.Redirect(other.Endpoint)
	}

	switch v := h.Gate.Enter(who, time.Now(), roomElsewhere); {
	case v.Enter:
		return nil
	case v.Elsewhere:
		return reason.Redirect(other.Endpoint)
	case v.TooMany:
		return reason.New("account_limit", "This account has too many characters in the game. Leave with one of them first.")
	case v.Place > 0:
		queued := reason.New("queued", fmt.Sprintf("The world is full. You are number %d in the queue.", v.Place))
		queued.Place = v.Place
		return queued
	default:
		return reason.Full
	}
}

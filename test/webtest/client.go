package webtest

import (
	"testing"

	"github.com/waystone-mmo/waystone/pagetest"
)

const apiPrefix = "/api/v1"

// The client is the one that plugins' tests use.
type (
	// A Client is a browser or a program.
	Client = pagetest.Client
	// A Reply is a response that has been read.
	Reply = pagetest.Reply
	// JSON is the body of a call.
	JSON = pagetest.JSON
)

// Portal returns a new visitor of the portal.
func (e *Env) Portal() *Client { return NewClient(e.t, e.PortalURL) }

// Admin returns a new visitor of the admin port.
func (e *Env) Admin() *Client { return NewClient(e.t, e.AdminURL) }

// NewClient returns a new visitor of the port at base, whose calls are held to its OpenAPI document.
func NewClient(t testing.TB, base string) *Client { return Checked(t, pagetest.NewClient(t, base)) }

// Checked makes c hold its calls to the port's OpenAPI document, and returns it.
func Checked(t testing.TB, c *Client) *Client {
	c.OnCall = checker{c, t}.conform
	return c
}

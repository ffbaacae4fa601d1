package pagetest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
)

const apiPrefix = "/api/v1"

// Password is the password that a [Client] logs in with.
const Password = "correct horse battery"

// JSON is the body of a call.
type JSON = map[string]any

// A Client is a browser without JavaScript, or with a token a program, on one port.
// It keeps cookies and follows no redirect.
type Client struct {
	Base string
	HTTP *http.Client
	// Header is sent with every request.
	Header http.Header
	// OnCall, if set, sees the reply to each [Client.Call], and the body that was sent.
	OnCall func(reply *Reply, sent []byte)

	t testing.TB
}

// NewClient returns a new visitor of the port at base.
func NewClient(t testing.TB, base string) *Client {
	jar, _ := cookiejar.New(nil) // never fails
	transport := &http.Transport{}
	t.Cleanup(transport.CloseIdleConnections)
	return &Client{Base: base, Header: http.Header{}, t: t, HTTP: &http.Client{
		Jar: jar, Transport: transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// With returns a client that shares c's cookies, and also sends headers given as
// name, value, name, value.
func (c *Client) With(headers ...string) *Client {
	with := *c
	with.Header = c.Header.Clone()
	for i := 0; i < len(headers); i += 2 {
		with.Header.Set(headers[i], headers[i+1])
	}
	return &with
}

// From returns a client that comes from another address.
func (c *Client) From(address string) *Client { return c.With("X-Forwarded-For", address) }

// HTMX returns a client that asks as htmx does, from a page, for the element with an id.
func (c *Client) HTMX(page, id string) *Client {
	return c.With("HX-Request", "true", "HX-Request-Type", "partial", "HX-Current-URL", c.Base+page, "HX-Target", "div#"+id)
}

// LogIn logs in through the form, and returns c.
func (c *Client) LogIn(username string) *Client {
	c.t.Helper()
	c.Post("/login", "username", username, "password", Password).Want(http.StatusSeeOther)
	return c
}

// Token logs in through the API, and returns a client that sends the token.
func (c *Client) Token(username string) *Client {
	c.t.Helper()
	reply := c.Call(http.MethodPost, "/sessions", JSON{"username": username, "password": Password}).Want(http.StatusCreated)
	return c.With("Authorization", "Bearer "+reply.Field("token"))
}

// Get asks for a path.
func (c *Client) Get(path string) *Reply {
	c.t.Helper()
	return c.Do(http.MethodGet, path, nil)
}

// Post sends a form whose fields are given as name, value, name, value.
func (c *Client) Post(path string, fields ...string) *Reply {
	c.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return c.With("Content-Type", "application/x-www-form-urlencoded").Do(http.MethodPost, path, strings.NewReader(form.Encode()))
}

// Call calls a path under /api/v1, with a body that is sent as JSON, or nil.
func (c *Client) Call(method, path string, body any) *Reply {
	c.t.Helper()
	var sent []byte
	if body != nil {
		var err error
		if sent, err = json.Marshal(body); err != nil {
			c.t.Fatal(err)
		}
	}
	reply := c.With("Content-Type", "application/json").Do(method, apiPrefix+path, bytes.NewReader(sent))
	if c.OnCall != nil {
		c.OnCall(reply, sent)
	}
	return reply
}

// Do sends any request.
func (c *Client) Do(method, path string, body io.Reader) *Reply {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.Base+path, body)
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header, request.Host = c.Header.Clone(), cmp.Or(c.Header.Get("Host"), request.Host)
	response, err := c.HTTP.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		c.t.Fatal(err)
	}
	return &Reply{Response: response, Text: string(text), client: c, t: c.t}
}

// A Reply is a response that has been read.
type Reply struct {
	*http.Response
	Text string

	client *Client
	t      testing.TB
}

// Fatalf fails the test, and shows the request and the reply.
func (r *Reply) Fatalf(format string, args ...any) {
	r.t.Helper()
	_, main, _ := strings.Cut(r.Text, "<main")
	r.t.Fatalf("%s %s: %s\n%.3000s", r.Request.Method, r.Request.URL.Path, fmt.Sprintf(format, args...), cmp.Or(main, r.Text))
}

// Want checks the status, and that the body says each of texts.
func (r *Reply) Want(status int, texts ...string) *Reply {
	r.t.Helper()
	if r.StatusCode != status {
		r.Fatalf("status %d, want %d", r.StatusCode, status)
	}
	for _, text := range texts {
		if !strings.Contains(r.Text, text) && !strings.Contains(r.Text, html.EscapeString(text)) {
			r.Fatalf("the reply does not say %q", text)
		}
	}
	return r
}

// Lacks checks that the body has none of texts, as they are written.
func (r *Reply) Lacks(texts ...string) *Reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Text, text) {
			r.Fatalf("the reply says %q", text)
		}
	}
	return r
}

// Leads checks that the reply sends the whole page to an address.
func (r *Reply) Leads(to string) *Reply {
	r.t.Helper()
	if got := cmp.Or(r.Header.Get("HX-Redirect"), r.Header.Get("Location")); got != to {
		r.Fatalf("status %d leads to %q, want %q", r.StatusCode, got, to)
	}
	return r
}

// Into decodes the body.
func (r *Reply) Into(value any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Text), value); err != nil {
		r.Fatalf("%v", err)
	}
}

// Field returns a member of the body that is a string, or "" if there is none.
func (r *Reply) Field(name string) string {
	r.t.Helper()
	var object JSON
	r.Into(&object)
	value, _ := object[name].(string)
	return value
}

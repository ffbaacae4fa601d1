package apptest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Password is the password of every account that this package makes.
const Password = "correct horse battery staple"

// MetricsToken is what [Process.Metric] sends, for a site that is not on loopback.
const MetricsToken = "metrics"

// JSON is a request's body.
type JSON = map[string]any

var client = &http.Client{Timeout: Patience}

// An API calls the JSON API of one port.
type API struct {
	Base, Token string
	t           testing.TB
}

// NewAPI returns a caller that is not logged in.
func NewAPI(t testing.TB, base string) API { return API{Base: base, t: t} }

// A Problem is a reply whose status is not a success.
type Problem struct {
	Status int
	Body   string
}

func (p *Problem) Error() string { return fmt.Sprintf("status %d: %s", p.Status, p.Body) }

// Do calls a path under /api/v1, and decodes the reply unless reply is nil.
func (a API) Do(method, path string, body JSON, reply any) error {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequest(method, a.Base+"/api/v1"+path, &encoded)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if a.Token != "" {
		request.Header.Set("Authorization", "Bearer "+a.Token)
	}
	text, err := send(request)
	if err != nil || reply == nil {
		return err
	}
	return json.Unmarshal(text, reply)
}

// Must is like Do, but fails the test on an error.
func (a API) Must(method, path string, body JSON, reply any) {
	a.t.Helper()
	if err := a.Do(method, path, body, reply); err != nil {
		a.t.Fatalf("%s %s: %v", method, path, err)
	}
}

// Login returns a caller with the session of an account that has [Password].
func (a API) Login(username string) API {
	a.t.Helper()
	var session struct{ Token string }
	a.Must("POST", "/sessions", JSON{"username": username, "password": Password}, &session)
	a.Token = session.Token
	return a
}

// Register makes an account on the portal and logs it in.
func (a API) Register(username string) API {
	a.t.Helper()
	a.Must("POST", "/accounts", JSON{"username": username, "password": Password}, nil)
	return a.Login(username)
}

// Admin makes the account "boss" and logs it in on p's admin port.
func (s *Site) Admin(p *Process) API {
	s.t.Helper()
	s.MustRun(Password, "account", "create", "boss", "--role", "admin", "--password-stdin")
	return NewAPI(s.t, p.Admin).Login("boss")
}

// Get returns the body at url. A status that is not a success is a [Problem].
func Get(url string) (string, error) {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	text, err := send(request)
	return string(text), err
}

func send(request *http.Request) ([]byte, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= 300 {
		err = &Problem{response.StatusCode, string(text)}
	}
	return text, err
}

// Ready reports whether /readyz answers 200.
func (p *Process) Ready() bool {
	_, err := Get(p.Admin + "/readyz")
	return err == nil
}

// Metric returns the sum of the series in /metrics that have this name, or
// that begin so if name includes labels. It fails the test if there are none.
func (p *Process) Metric(name string) (sum float64) {
	p.t.Helper()
	request, _ := http.NewRequest(http.MethodGet, p.Admin+"/metrics", nil) // the address was printed as a URL
	request.Header.Set("Authorization", "Bearer "+MetricsToken)
	page, err := send(request)
	if err != nil {
		p.t.Fatalf("read metrics: %v", err)
	}
	found := false
	for line := range strings.Lines(string(page)) {
		if rest, ok := strings.CutPrefix(line, name); ok && (rest[0] == ' ' || rest[0] == '{' || strings.Contains(name, "{")) {
			value, _ := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
			sum, found = sum+value, true
		}
	}
	if !found {
		p.t.Fatalf("there is no metric %s", name)
	}
	return sum
}

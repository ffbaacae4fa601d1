package webtest

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/go-chi/chi/v5"
)

type document struct {
	*openapi3.T
	router routers.Router
}

// A checker holds a client's calls to its port's document.
type checker struct {
	*Client
	t testing.TB
}

// Documents are slow to load, so they are kept by their text and by their port.
var documents sync.Map

func (c checker) document() document {
	c.t.Helper()
	type port struct {
		test any
		base string
	}
	known, ok := documents.Load(port{c.t, c.Base})
	if !ok {
		text := c.With("Authorization", "").Get(apiPrefix + "/openapi.json").Want(http.StatusOK).Text
		if known, ok = documents.Load(text); !ok {
			known = c.load(text)
			documents.Store(text, known)
		}
		documents.Store(port{c.t, c.Base}, known)
	}
	return known.(document)
}

func (c checker) load(text string) (d document) {
	c.t.Helper()
	var err error
	if d.T, err = openapi3.NewLoader().LoadFromData([]byte(text)); err == nil {
		d.router, err = legacy.NewRouter(d.T) // which validates it
	}
	if err != nil {
		c.t.Fatalf("the OpenAPI document is not valid: %v", err)
	}
	// Clients should allow for new members, but tests must notice undocumented ones.
	for _, schema := range d.Components.Schemas {
		if s := schema.Value; len(s.Properties) > 0 && s.AdditionalProperties.Has == nil && !d.extends(s) {
			s.AdditionalProperties.Has = new(false)
		}
	}
	return d
}

// extends reports whether another schema adds to s with allOf.
func (d document) extends(s *openapi3.Schema) bool {
	for _, other := range d.Components.Schemas {
		if slices.ContainsFunc(other.Value.AllOf, func(part *openapi3.SchemaRef) bool { return part.Value == s }) {
			return true
		}
	}
	return false
}

// conform holds a reply to the document, and the request too if it was accepted.
func (c checker) conform(reply *Reply, sent []byte) {
	c.t.Helper()
	request := reply.Request.Clone(c.t.Context())
	request.URL.Scheme, request.URL.Host, request.Body = "", "", io.NopCloser(bytes.NewReader(sent))
	if len(sent) == 0 {
		request.Header.Del("Content-Type") // with it, the validator does not take an optional body for left out
	}
	route, parameters, err := c.document().router.FindRoute(request)
	if err != nil {
		reply.Fatalf("not in the OpenAPI document: %v", err)
	}
	input := &openapi3filter.RequestValidationInput{
		Request: request, PathParams: parameters, Route: route,
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc},
	}
	if reply.StatusCode < http.StatusMultipleChoices {
		if err := openapi3filter.ValidateRequest(c.t.Context(), input); err != nil {
			reply.Fatalf("accepted, but the OpenAPI document does not allow the request: %v", err)
		}
	}
	err = openapi3filter.ValidateResponse(c.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: reply.StatusCode, Header: reply.Header,
		Body: io.NopCloser(strings.NewReader(reply.Text)), Options: &openapi3filter.Options{IncludeResponseStatus: true},
	})
	if err != nil {
		reply.Fatalf("the reply is not as the OpenAPI document says: %v", err)
	}
}

// Routes lists a port's routes, each like "GET /characters/{id}".
func Routes(handler http.Handler) []string {
	var routes []string
	_ = chi.Walk(handler.(chi.Routes), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routes = append(routes, method+" "+route)
		return nil
	})
	slices.Sort(routes)
	return routes
}

// Documented lists the operations of the port's document as [Routes] would, each
// with whether it needs a token.
func Documented(t testing.TB, client *Client) map[string]bool {
	t.Helper()
	c := checker{client, t}
	operations := map[string]bool{}
	for path, item := range c.document().Paths.Map() {
		for method, operation := range item.Operations() {
			operations[method+" "+apiPrefix+path] = operation.Security == nil || len(*operation.Security) > 0
		}
	}
	return operations
}

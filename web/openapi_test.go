package web_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/webtest"
)

var routeParameter = regexp.MustCompile(`\{[^}]*\}|\*`)

func TestOpenAPIDocumentsMatchTheRoutes(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	portal, admin := env.Server.Handlers()
	for handler, client := range map[http.Handler]*webtest.Client{portal: env.Portal(), admin: env.Admin()} {
		documented := webtest.Documented(t, client)
		for _, route := range webtest.Routes(handler) {
			method, path, _ := strings.Cut(route, " ")
			if !strings.HasPrefix(path, "/api/") {
				continue
			}
			needsToken, ok := documented[route]
			if !ok {
				t.Errorf("%s is not documented", route)
			}
			delete(documented, route)

			reply := client.Do(method, routeParameter.ReplaceAllString(path, "1"), nil)
			if asks := strings.Contains(reply.Text, "Authorization: Bearer") && reply.StatusCode == http.StatusUnauthorized; ok && asks != needsToken {
				t.Errorf("%s: the document says that it needs a token: %t, but without one it gave %s", route, needsToken, reply.Text)
			}
		}
		for route := range documented {
			t.Errorf("%s is documented, but there is no such route", route)
		}
	}
}

package admin_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

var (
	parameter = regexp.MustCompile(`\{[^}]*\}|\*`)
	// Routes that are not the panel's, or that have a guard and a test of their own.
	elsewhere = regexp.MustCompile(`^\S+ /(api/|account($|/)|login|logout|theme|static/|setup|healthz|readyz|metrics|debug/)`)
	// Pages that need more than the rule: viewers get, and only admins post.
	forModerators = regexp.MustCompile(`/(kick|mute|ban|broadcast|console|logins|clip)$|/reports|/map-pictures|/invitations|^POST .*/(lift|notes|logout|teleport|name)$|^POST /plugins/scripts|^POST /news`)
	forAdmins     = regexp.MustCompile(`/settings$|/maintenance$|/plugins/vault`)
)

// tryRoles sends a route to an id that does not exist, as a member of each role.
func tryRoles(t *testing.T, clients map[rules.Role]*webtest.Client, route string, need rules.Role) {
	t.Helper()
	method, path, _ := strings.Cut(parameter.ReplaceAllString(route, "99"), " ")
	if method == http.MethodGet {
		method = http.MethodHead // which a stream answers at once
	}
	for role, client := range clients {
		reply := client.Do(method, path, nil)
		refused := reply.StatusCode == http.StatusForbidden || reply.StatusCode == http.StatusUnauthorized ||
			strings.HasPrefix(reply.Header.Get("Location"), "/login")
		if refused == role.AtLeast(need) || reply.StatusCode >= http.StatusInternalServerError {
			t.Errorf("%s needs %q, and gave %q status %d", route, need, role, reply.StatusCode)
		}
	}
}

func TestEveryPageChecksTheRole(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.Exec("DELETE FROM nodes") // so that nothing waits for an answer
	clients := map[rules.Role]*webtest.Client{"": w.Admin()}
	for _, role := range rules.Roles[1:] {
		clients[role] = w.Admin().LogIn(string(role))
	}
	_, handler := w.Server.Handlers()
	for _, route := range webtest.Routes(handler) {
		get, post := strings.HasPrefix(route, "GET "), strings.HasPrefix(route, "POST ")
		switch {
		case elsewhere.MatchString(route) || !get && !post:
		case forModerators.MatchString(route):
			tryRoles(t, clients, route, rules.Moderator)
		case post || forAdmins.MatchString(route):
			tryRoles(t, clients, route, rules.Admin)
		default:
			tryRoles(t, clients, route, rules.Viewer)
		}
	}
}

func TestEveryCallChecksItsDocumentedRole(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.Exec("DELETE FROM nodes")
	portalToken := w.Portal().Token("admin").Header.Get("Authorization")
	clients := map[rules.Role]*webtest.Client{"": w.Admin().With("Authorization", portalToken)}
	for _, role := range rules.Roles[1:] {
		clients[role] = w.Admin().Token(string(role))
	}
	var document struct {
		Paths map[string]map[string]struct {
			Role rules.Role `json:"x-role"`
		}
	}
	w.Admin().Get("/api/v1/openapi.json").Into(&document)
	own := regexp.MustCompile(`^/(openapi|sessions|account($|/))`)
	for path, operations := range document.Paths {
		for method, operation := range operations {
			if !own.MatchString(path) {
				tryRoles(t, clients, strings.ToUpper(method)+" /api/v1"+path, operation.Role)
			}
		}
	}
}

func TestProfilesNeedAnAdminsToken(t *testing.T) {
	t.Parallel()
	w := start(t)
	const heap = "/debug/pprof/heap?debug=1"
	w.Admin().LogIn("admin").Get(heap).Want(http.StatusUnauthorized)
	w.Admin().Token("moderator").Get(heap).Want(http.StatusForbidden)
	w.Admin().Token("admin").Get(heap).Want(http.StatusOK, "heap profile")
	w.Admin().Get("/metrics").Want(http.StatusOK, "waystone_web_logins_total")
	w.Portal().Get("/metrics").Want(http.StatusNotFound)
}

func TestTheFirstAdminLinkWorksOnce(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	newToken := func() string {
		link, err := env.Server.SetupLink(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimPrefix(link, env.AdminURL+"/setup?token=")
	}
	expired, first, second := newToken(), newToken(), newToken()
	env.Exec("UPDATE setup_links SET expires_at = now() WHERE hash = sha256($1)", []byte(expired))
	browser := env.Admin()
	create := func(token, name, password string) *webtest.Reply {
		return browser.Post("/setup", "token", token, "username", name, "password", password)
	}

	create("guess", "Mallory", webtest.Password).Want(http.StatusNotFound)
	create(expired, "Mallory", webtest.Password).Want(http.StatusNotFound)
	browser.Get("/setup?token="+first).Want(http.StatusOK, "Create the first admin")
	create(first, "Ada", "short").Want(http.StatusUnprocessableEntity, `value="Ada"`, first)
	create(first, "Ada", webtest.Password).Leads("/")
	browser.Get("/audit").Want(http.StatusOK, "Welcome, Ada", "account.create")

	create(first, "Abe", webtest.Password).Want(http.StatusNotFound)
	browser.Get("/setup?token="+second).Want(http.StatusNotFound, "has been used")
	if token := newToken(); token != "" {
		t.Errorf("with an admin there is still a link: %s", token)
	}
}

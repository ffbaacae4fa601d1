package frame

import (
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// TOTPPath is the page where two-factor authentication is turned on.
const TOTPPath = "/account/totp"

// codeBanned is the code of the refusal that a banned account gets.
const codeBanned = "banned"

var (
	errNoToken  = refusal.Unauthenticated("Send a token from POST " + APIPrefix + "/sessions as \"Authorization: Bearer TOKEN\".")
	errNotStaff = refusal.Forbidden("This account is not staff. Players log in at the portal.")
	errNeedTOTP = &refusal.Error{
		Kind: refusal.KindForbidden, Code: "totp_setup_required",
		Message: "Staff must turn on two-factor authentication before they go on.",
	}
)

// LoggedIn is middleware for the routes of one's own account, which stay open to
// someone who is banned or has yet to turn on a second factor. All others use
// [Require].
func LoggedIn(next http.Handler) http.Handler {
	return Handler(func(w http.ResponseWriter, r *http.Request) error {
		v := visitOf(r)
		switch {
		case v.who.ID != 0:
			if err := v.site.Admits(v.who.Account); err != nil {
				return err
			}
			next.ServeHTTP(w, r)
		case !v.api:
			Redirect(w, r, "/login?next="+url.QueryEscape(Here(r)))
		case r.Header.Get("Authorization") == "":
			return errNoToken
		default:
			return account.ErrNoSession
		}
		return nil
	})
}

// Require is middleware that lets through only accounts that have role or a
// higher one and are not banned. On the admin port they must also have a second
// factor, if staff need one.
func Require(role rules.Role) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return LoggedIn(Handler(func(w http.ResponseWriter, r *http.Request) error {
			v := visitOf(r)
			if !v.who.Role.AtLeast(role) {
				return refusal.Forbidden("This needs the " + string(role) + " role.")
			}
			if err := CheckBan(r, v.who.ID); err != nil {
				return err
			}
			if v.site.Port == account.AdminPort && !v.who.TOTP {
				switch settings, err := moderation.ReadSettings(r.Context(), v.site.Pool); {
				case err != nil:
					return err
				case settings.StaffNeedTOTP && v.api:
					return errNeedTOTP
				case settings.StaffNeedTOTP:
					Redirect(w, r, TOTPPath)
					return nil
				}
			}
			next.ServeHTTP(w, r)
			return nil
		}))
	}
}

// Admits refuses an account that has no business on this port.
func (s *Site) Admits(a account.Account) error {
	if s.Port == account.AdminPort && !a.Role.AtLeast(rules.Viewer) {
		return errNotStaff
	}
	return nil
}

// CheckBan refuses, with the reason and the end, if the request's address or the
// account is banned. The account may be 0.
func CheckBan(r *http.Request, accountID int64) error {
	v := visitOf(r)
	standing, err := moderation.StandingOf(r.Context(), v.site.Pool, accountID, v.address)
	if err != nil || standing.Ban == nil {
		return err
	}
	return &refusal.Error{Kind: refusal.KindForbidden, Code: codeBanned, Message: standing.Ban.Message()}
}

// Here returns the page that the person is looking at, which for a form or a
// fragment is not the address that was asked for.
func Here(r *http.Request) string {
	page := r.Header.Get("HX-Current-URL")
	if page == "" {
		if r.Method == http.MethodGet {
			return LocalPath(r.URL.RequestURI())
		}
		page = r.Referer()
	}
	u, err := url.Parse(page)
	if err != nil {
		return "/"
	}
	return LocalPath(u.RequestURI())
}

// LocalPath returns path if it is safe to redirect to, and otherwise "/". Browsers
// read a backslash as a slash and skip tabs, and two slashes begin another host.
func LocalPath(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") ||
		strings.ContainsFunc(path, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return "/"
	}
	return path
}

package logintest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"
)

// A User is who is at the browser.
type User struct {
	ID, Name string
	// Declines makes them press Cancel.
	Declines bool
	// Claims are laid over those of their ID token, and Forged has it signed with an unknown key.
	Claims map[string]any
	Forged bool
}

// An OAuth is a service with RFC 6749's authorization code grant, and PKCE.
type OAuth struct {
	Server
	settings func() map[string]string
	user     atomic.Pointer[User]
	// grants has each by its code, and then by its access token.
	grants sync.Map
}

type grant struct {
	User
	request url.Values
}

// As says who is at the browser from here on.
func (o *OAuth) As(user User) { o.user.Store(&user) }

// Settings returns those that point Waystone at o.
func (o *OAuth) Settings() map[string]string { return o.settings() }

// NewDiscord serves Discord's OAuth 2 until the test ends.
func NewDiscord(t testing.TB) *OAuth {
	o, routes := &OAuth{}, http.NewServeMux()
	routes.HandleFunc("GET /oauth2/authorize", o.authorize("identify"))
	routes.HandleFunc("POST /api/oauth2/token", o.token(func(grant) object { return object{"scope": "identify", "refresh_token": rand.Text()} }))
	routes.HandleFunc("GET /api/v10/users/@me", func(w http.ResponseWriter, r *http.Request) {
		g, ok := o.grants.Load(r.Header.Get("Authorization"))
		if !ok {
			reply(w, http.StatusUnauthorized, object{"message": "401: Unauthorized", "code": 0})
			return
		}
		reply(w, http.StatusOK, object{"id": g.(grant).ID, "username": g.(grant).Name, "discriminator": "0", "global_name": nil, "avatar": nil})
	})
	o.serve(t, routes)
	o.settings = func() map[string]string {
		return map[string]string{"WAYSTONE_DISCORD_URL": o.URL, "WAYSTONE_DISCORD_CLIENT_ID": ClientID, "WAYSTONE_DISCORD_CLIENT_SECRET": ClientSecret}
	}
	return o
}

// NewOIDC serves OpenID Connect, with discovery, until the test ends. Its settings call it "google".
func NewOIDC(t testing.TB) *OAuth {
	o, routes := &OAuth{}, http.NewServeMux()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader) // never fails
	routes.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{
			"issuer": o.URL, "authorization_endpoint": o.URL + "/authorize", "token_endpoint": o.URL + "/token", "jwks_uri": o.URL + "/keys",
			"response_types_supported": []string{"code"}, "subject_types_supported": []string{"public"},
			"id_token_signing_alg_values_supported": []string{"ES256"},
		})
	})
	routes.HandleFunc("GET /keys", func(w http.ResponseWriter, _ *http.Request) {
		point, _ := key.PublicKey.Bytes() // a tag, X and Y
		encode := base64.RawURLEncoding.EncodeToString
		reply(w, http.StatusOK, object{"keys": []object{{"kty": "EC", "crv": "P-256", "use": "sig", "x": encode(point[1:33]), "y": encode(point[33:])}}})
	})
	routes.HandleFunc("GET /authorize", o.authorize("openid"))
	routes.HandleFunc("POST /token", o.token(func(g grant) object {
		claims, signer := jwt.MapClaims{
			"iss": o.URL, "sub": g.ID, "aud": ClientID, "iat": time.Now().Unix(), "exp": time.Now().Add(time.Hour).Unix(),
			"nonce": g.request.Get("nonce"), "name": g.Name,
		}, key
		maps.Copy(claims, g.Claims)
		if g.Forged {
			signer, _ = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		}
		signed, _ := jwt.NewWithClaims(jwt.SigningMethodES256, claims).SignedString(signer)
		return object{"id_token": signed}
	}))
	o.serve(t, routes)
	o.settings = func() map[string]string {
		return map[string]string{
			"WAYSTONE_OIDC": "google", "WAYSTONE_OIDC_GOOGLE_ISSUER": o.URL,
			"WAYSTONE_OIDC_GOOGLE_CLIENT_ID": ClientID, "WAYSTONE_OIDC_GOOGLE_CLIENT_SECRET": ClientSecret,
		}
	}
	return o
}

func (o *OAuth) authorize(scope string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, user := r.URL.Query(), *o.user.Load()
		if request.Get("client_id") != ClientID || request.Get("response_type") != "code" || request.Get("code_challenge_method") != "S256" ||
			!slices.Contains(strings.Fields(request.Get("scope")), scope) {
			http.Error(w, "invalid request", http.StatusBadRequest)
			return
		}
		answer := url.Values{"state": {request.Get("state")}}
		if user.Declines {
			answer.Set("error", "access_denied")
		} else {
			answer.Set("code", rand.Text())
			o.grants.Store(answer.Get("code"), grant{user, request})
		}
		http.Redirect(w, r, request.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
	}
}

func (o *OAuth) token(more func(grant) object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != ClientID || secret != ClientSecret {
			reply(w, http.StatusUnauthorized, object{"error": "invalid_client"})
			return
		}
		found, ok := o.grants.LoadAndDelete(r.PostFormValue("code"))
		g, _ := found.(grant)
		if verifier := r.PostFormValue("code_verifier"); !ok || r.PostFormValue("grant_type") != "authorization_code" ||
			r.PostFormValue("redirect_uri") != g.request.Get("redirect_uri") ||
			len(verifier) < 43 || oauth2.S256ChallengeFromVerifier(verifier) != g.request.Get("code_challenge") {
			reply(w, http.StatusBadRequest, object{"error": "invalid_grant"})
			return
		}
		access := rand.Text()
		o.grants.Store("Bearer "+access, g)
		body := object{"access_token": access, "token_type": "Bearer", "expires_in": 3600}
		maps.Copy(body, more(g))
		reply(w, http.StatusOK, body)
	}
}

// Package logins is the stock login providers: Steam, Discord and OpenID Connect. Each is
// off until its settings are given, as docs/logins.md describes. A plugin of your own can
// also pass one to [login.Add], with a configuration from elsewhere.
package logins

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/login"
)

// ID is the plugin's id.
const ID = "logins"

// Plugin returns the plugin that adds the providers which the settings name.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Setup: func(s game.Setup) error {
		return errors.Join(addSteam(s), addDiscord(s), addOIDC(s))
	}}
}

func addSteam(s game.Setup) error {
	in := settings{s: s, prefix: "WAYSTONE_STEAM_"}
	cfg := Steam{Key: in.required("KEY"), Identity: in.optional("IDENTITY"), URL: in.url("URL", steamURL)}
	if id := in.required("APP_ID"); id != "" {
		parsed, err := strconv.ParseUint(id, 10, 32)
		if cfg.AppID = uint32(parsed); err != nil {
			in.fail("APP_ID", "must be a number, such as 480")
		}
	}
	if !in.given {
		return nil
	}
	return in.add(cfg.Provider())
}

func addDiscord(s game.Setup) error {
	in := settings{s: s, prefix: "WAYSTONE_DISCORD_"}
	cfg := Discord{ClientID: in.required("CLIENT_ID"), ClientSecret: in.required("CLIENT_SECRET"), URL: in.url("URL", discordURL)}
	if !in.given {
		return nil
	}
	return in.add(cfg.Provider())
}

func addOIDC(s game.Setup) (err error) {
	for id := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(s.Setting("WAYSTONE_OIDC")), ",", " ")) {
		in := settings{s: s, prefix: "WAYSTONE_OIDC_" + strings.ToUpper(id) + "_"}
		cfg := OIDC{
			ID: id, Name: cmp.Or(in.optional("NAME"), strings.ToUpper(id[:1])+id[1:]),
			Issuer:   in.url("ISSUER", knownIssuers[id]),
			ClientID: in.required("CLIENT_ID"), ClientSecret: in.required("CLIENT_SECRET"),
		}
		err = errors.Join(err, in.add(cfg.Provider()))
	}
	return err
}

var knownIssuers = map[string]string{"google": "https://accounts.google.com"}

// settings reads those of one provider, and collects what is wrong with them.
type settings struct {
	s      game.Setup
	prefix string
	// given is set once any has a value.
	given bool
	err   error
}

// add offers the provider that the settings describe, unless one is wrong.
func (in *settings) add(p login.Provider) error {
	if in.err == nil {
		login.Add(in.s, p)
	}
	return in.err
}

func (in *settings) fail(name, why string) {
	in.err = errors.Join(in.err, fmt.Errorf("%s%s %s", in.prefix, name, why))
}

func (in *settings) optional(name string) string {
	value := in.s.Setting(in.prefix + name)
	in.given = in.given || value != ""
	return value
}

func (in *settings) required(name string) string {
	value := in.optional(name)
	if value == "" {
		in.fail(name, "must be set too")
	}
	return value
}

// url reads an address that secrets will be sent to.
func (in *settings) url(name, fallback string) string {
	value := cmp.Or(in.optional(name), fallback)
	if !private(value) {
		in.fail(name, "must be an address that begins with https://, or with http:// on this machine")
	}
	return value
}

// private reports whether nobody on the way can read what is sent to address.
func private(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	addr, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Scheme == "http" && (addr.IsLoopback() || u.Hostname() == "localhost")
}

package lua

import (
	"encoding/json"
	"fmt"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// messageKeep is how long a script's message waits for a character that is offline.
const messageKeep = 30 * 24 * time.Hour

// A message is what scripts send to characters.
type message struct {
	Name  string
	Value json.RawMessage
}

// messageHook is the key of a message's functions among the hooks. No event has a space.
func messageHook(name string) string { return "message " + name }

// addMessages lets scripts reach characters that are not in their zone.
func (in *interpreter) addMessages() {
	in.define(in.state.G.Global, map[string]any{
		"on_message": func(name string, fn *glua.LFunction) error {
			err := in.loading("on_message")
			if err == nil {
				in.hooks[messageHook(name)] = append(in.hooks[messageHook(name)], fn)
			}
			return err
		},
		"send_message": in.sendMessage,
		"locate": func(z game.Zone, name string, fn *glua.LFunction) {
			z.Locate(name, func(found game.Whereabouts, err error) {
				_, _ = in.call(fn, orNil(found, err == nil), err) // reported, and nobody else waits for it
			})
		},
	})
}

func (in *interpreter) sendMessage(z game.Zone, to int64, name string, value glua.LValue, done ...func(error)) error {
	if in.hooks[messageHook(name)] == nil {
		return fmt.Errorf("no script has on_message(%.80q, ...)", name)
	}
	encoded, err := in.encode(value)
	if err != nil {
		return err
	}
	report := in.done(nil)
	if len(done) > 0 {
		report = done[0]
	}
	in.plugin.messages.SendFrom(z, message{name, encoded}, report, to)
	return nil
}

func (p *plugin) receive(player game.Player, m message) {
	in := scriptsOf(player.Zone()).interpreter
	if in == nil || in.hooks[messageHook(m.Name)] == nil {
		p.reportIn(player.Zone().ID(), fmt.Errorf("the message %.80q is dropped, since no script has on_message for it", m.Name))
		return
	}
	var value any
	_ = json.Unmarshal(m.Value, &value) // it has been decoded once already
	for _, fn := range in.hooks[messageHook(m.Name)] {
		_, _ = in.call(fn, player, value) // reported, and no concern of the next hook
	}
}

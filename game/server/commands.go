package server

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/address"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/text"
)

// outcome turns a count and an error into an answer for people.
func outcome(affected int, err error) command.Answer {
	if err == nil {
		return command.Answer{Affected: affected}
	}
	sentence := strings.TrimSuffix(game.CleanText(err.Error()), ".") + "."
	first, size := utf8.DecodeRuneInString(sentence)
	return command.Answer{Affected: affected, Failure: string(unicode.ToUpper(first)) + sentence[size:]}
}

func (n *node) kick(cmd command.Kick) (answer command.Answer) {
	for _, s := range n.sessions.of(cmd.CharacterID) {
		if s.close(kicked(cmd.Reason)) {
			answer.Affected = 1
		}
	}
	return answer
}

// broadcast tells every player, and returns how many there are.
func (n *node) broadcast(line string) (told int) {
	for _, s := range n.sessions.all() {
		if s.Open() && s.fence.Load() != 0 {
			s.Tell(line)
			told++
		}
	}
	return told
}

func (n *node) beginMaintenance(cmd command.Maintenance) (answer command.Answer) {
	for _, s := range n.sessions.all() {
		// One that has no profile yet may already have read that there is none.
		if profile := s.profile.Load(); profile == nil {
			s.refuse(unavailable)
		} else if !isStaff(profile) && s.close(because("maintenance", cmd.Message)) {
			answer.Affected++
		}
	}
	return answer
}

func (n *node) recheck(cmd command.Recheck) (answer command.Answer) {
	for _, s := range n.sessions.all() {
		if s.token.AccountID != cmd.AccountID && !cmd.Range.Contains(address.Plain(s.Addr().Addr())) {
			continue
		}
		answer.Affected++
		_ = n.insist(func(ctx context.Context) error { // a node that stops disconnects them all
			err := s.check(ctx, false)
			if why, barred := explain(err); barred {
				s.close(why)
				return nil
			}
			return err
		})
	}
	return answer
}

func (n *node) console(cmd command.Console) command.Answer {
	var output string
	err := n.try(func(ctx context.Context) (err error) {
		output, err = n.runtime.Console(ctx, game.Role(cmd.Role), cmd.Line)
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the command took too long")
	}
	answer := outcome(0, err)
	answer.Output = text.Storable(output)
	return answer
}

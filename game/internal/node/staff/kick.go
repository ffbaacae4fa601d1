package staff

import (
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/internal/command"
)

func init() { handle(inOrder, kick) }

func kick(j *job, cmd command.Kick) (result command.Answer) {
	for _, s := range j.Sessions.Of(cmd.CharacterID) {
		if s.Close(reason.Kicked(cmd.Reason)) {
			result.Affected = 1
		}
	}
	return result
}

package staff

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/internal/command"
)

func init() { handle(inOrder, beginMaintenance) }

func beginMaintenance(j *job, cmd command.Maintenance) (result command.Answer) {
	for _, s := range j.Sessions.All() {
		// One that is still being checked may have read that there is no maintenance.
		if role, checked := s.Role(); !checked {
			s.Refuse(reason.Unavailable)
		} else if !role.AtLeast(game.RoleViewer) && s.Close(reason.New("maintenance", cmd.Message)) {
			result.Affected++
		}
	}
	return result
}

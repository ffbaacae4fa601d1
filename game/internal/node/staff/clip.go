package staff

import (
	"context"

	"github.com/waystone-mmo/waystone/game/internal/node/clips"
	"github.com/waystone-mmo/waystone/internal/command"
)

func init() { handle(inBackground, cutClips) }

func cutClips(j *job, cmd command.Clip) command.Answer {
	if cmd.DoneBy == j.NodeID {
		return command.Answer{}
	}
	ctx, cancel := context.WithTimeout(j.Tasks.Context, clips.Timeout)
	defer cancel()
	return answer(j.Cutter.Cut(ctx, cmd))
}

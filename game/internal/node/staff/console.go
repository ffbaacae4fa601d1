package staff

import (
	"context"
	"errors"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/text"
)

func init() { handle(inBackground, console) }

func console(j *job, cmd command.Console) command.Answer {
	var output string
	err := j.Tasks.Try(func(ctx context.Context) (err error) {
		output, err = j.Rooms.Runtime.Console(ctx, game.Role(cmd.Role), cmd.Line)
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the command took too long")
	}
	result := answer(0, err)
	result.Output = text.Storable(output)
	return result
}

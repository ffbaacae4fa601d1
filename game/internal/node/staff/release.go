package staff

import "github.com/waystone-mmo/waystone/internal/command"

func init() { handle(inOrder, release) }

// release comes from another node, whose request over the bus had no effect.
func release(j *job, cmd command.Release) command.Answer {
	j.Sessions.Release(cmd)
	return command.Answer{}
}

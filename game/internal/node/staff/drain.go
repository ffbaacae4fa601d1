package staff

import "github.com/waystone-mmo/waystone/internal/command"

func init() {
	handle(inBackground, func(j *job, _ command.Drain) command.Answer { return answer(j.Drainer.Drain()) })
}

package staff

import "github.com/waystone-mmo/waystone/internal/command"

func init() {
	handle(inBackground, func(j *job, _ command.Save) command.Answer { return answer(j.Saver.SaveAll()) })
}

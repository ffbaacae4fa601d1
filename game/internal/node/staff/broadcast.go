package staff

import "github.com/waystone-mmo/waystone/internal/command"

func init() { handle(inOrder, broadcast) }

func broadcast(j *job, cmd command.Broadcast) command.Answer { return answer(j.tellAll(cmd.Text), nil) }

// tellAll tells every player, and returns how many there are.
func (j *job) tellAll(line string) (told int) {
	for _, s := range j.Sessions.All() {
		if s.Open() && s.Lease().Fence != 0 {
			s.Tell(line)
			told++
		}
	}
	return told
}

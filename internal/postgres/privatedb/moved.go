package privatedb

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/waystone-mmo/waystone/internal/atomicfile"
)

const movedFile = "moved.txt"

// MarkMoved records that the database named successor has taken the place of the
// one in dir. It does nothing if dir has none, or if a process is using it: then the
// other is only a trial, or another game.
func MarkMoved(ctx context.Context, dir, successor string) error {
	if known, _, _ := MovedTo(dir); known == successor || !Exists(dir) {
		return nil
	}
	s := &Server{options: Options{Dir: dir}, users: flock.New(filepath.Join(dir, "users.lock"))}
	defer returnFiles(dir)
	return s.control(ctx, func(context.Context) error {
		if unused, err := s.alone(); err != nil || !unused {
			return err
		}
		return atomicfile.Write(filepath.Join(dir, movedFile), func(file *os.File) error {
			_, err := file.WriteString(successor + "\n")
			return err
		})
	})
}

// MovedTo returns what [MarkMoved] recorded, and the file whose removal undoes it.
func MovedTo(dir string) (successor, file string, moved bool) {
	file = filepath.Join(dir, movedFile)
	text, err := os.ReadFile(file)
	return strings.TrimSpace(string(text)), file, err == nil && Exists(dir)
}

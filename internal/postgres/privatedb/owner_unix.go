//go:build unix

package privatedb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// An owner is the user that PostgreSQL runs as. The zero value is this
// process's own, which root cannot use because PostgreSQL refuses it.
type owner struct {
	// other is the user to switch to, if any.
	other *syscall.Credential
	// userNamespace runs as root under another id, in a user namespace.
	userNamespace bool
}

// findOwner prefers whoever owns the cluster or its folder, then an unprivileged
// user. If that user cannot reach the folder or the binaries, it falls back to
// a user namespace and leaves every mode alone.
func findOwner(ctx context.Context, c *cluster) (owner, error) {
	if os.Geteuid() != 0 {
		return owner{}, nil
	}
	other := cmp.Or(ownerOf(c.dir).other, ownerOf(filepath.Dir(c.dir)).other, unprivileged())
	choices := []owner{{other: other}, {userNamespace: true}}
	if c.running() && credentialOf(c.dir).Uid == 0 {
		choices = choices[1:] // only its own user can stop it
	}
	for _, choice := range choices {
		// A command starts in the data folder, so this tries both paths.
		trial := cluster{dir: c.dir, bin: c.bin, owner: choice}
		if trial.command(ctx, "pg_ctl", "--version").Run() == nil {
			return choice, nil
		}
	}
	return owner{}, errors.Join(ctx.Err(), fmt.Errorf("PostgreSQL will not run as root, and no other user can reach %s and %s: "+
		"run Waystone as an ordinary user, or set WAYSTONE_DATA_DIR to a folder such as /var/lib/waystone", filepath.Dir(c.dir), c.bin))
}

// ownerOf returns whom root should act as to touch what is in dir. For anyone
// else, and for root's own folders, that is the zero value.
func ownerOf(dir string) owner {
	if other := credentialOf(dir); os.Geteuid() == 0 && other != nil && other.Uid != 0 {
		return owner{other: other}
	}
	return owner{}
}

// returnFiles undoes what sudo does to a user's data folder: it gives the
// folder's owner the small files that root has made there.
func returnFiles(dir string) {
	if user := ownerOf(dir).other; user != nil {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if name := entry.Name(); name == accessFile || name == movedFile || filepath.Ext(name) == ".lock" {
				_ = os.Lchown(filepath.Join(dir, name), int(user.Uid), int(user.Gid)) // root can still use them
			}
		}
	}
}

func credentialOf(path string) *syscall.Credential {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	stat := info.Sys().(*syscall.Stat_t)
	return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
}

// nobody is the conventional id of the user of that name.
const nobody = 65534

func unprivileged() *syscall.Credential {
	for _, name := range []string{"postgres", "nobody"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseInt(account.Uid, 10, 64)
		gid, gidErr := strconv.ParseInt(account.Gid, 10, 64)
		if uidErr == nil && gidErr == nil {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		}
	}
	return &syscall.Credential{Uid: nobody, Gid: nobody}
}

// attributes also gives the program a process group of its own, so that Ctrl-C
// reaches only us and the database outlives the last save.
func (o owner) attributes() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true, Credential: o.other}
	if o.userNamespace {
		useUserNamespace(attributes)
	}
	return attributes
}

// take makes dir and everything in it the owner's.
func (o owner) take(dir string) error {
	want := o.other
	if o.userNamespace {
		want = &syscall.Credential{}
	}
	if has := credentialOf(dir); want == nil || has != nil && has.Uid == want.Uid {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	// The top comes last: it is what marks the work as done.
	err = fs.WalkDir(root.FS(), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		return root.Lchown(path, int(want.Uid), int(want.Gid))
	})
	if err != nil {
		return err
	}
	return os.Chown(dir, int(want.Uid), int(want.Gid))
}

// Command modzip packs the commit that is checked out as a module zip, in a folder that
// GOPROXY can name by a file:// URL. See docs/install.md.
//
// The version and the checksum are those that the go command derives from the same commit.
// So a version never stands for two trees, and no module cache can serve a stale one.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage, in a clone: go run ./internal/dev/modzip DIR")
		os.Exit(2)
	}
	if err := pack(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "modzip:", err)
		os.Exit(1)
	}
}

// A commit is a revision with its time, which together make a pseudo-version.
type commit struct {
	hash string
	time time.Time
}

func pack(proxy string) error {
	root, err := git("rev-parse", "--show-toplevel")
	if err != nil {
		return err
	}
	head, err := headCommit()
	if err != nil {
		return err
	}
	goMod, err := git("show", head.hash+":go.mod")
	if err != nil {
		return err
	}
	m := module.Version{Path: modfile.ModulePath(goMod), Version: module.PseudoVersion("", "", head.time, head.hash[:12])}
	archive, err := archiveOf(m, string(bytes.TrimSpace(root)), head)
	if err != nil {
		return err
	}
	escaped, err := module.EscapePath(m.Path)
	if err != nil {
		return err
	}
	info, err := json.Marshal(map[string]any{"Version": m.Version, "Time": head.time})
	if err != nil {
		return err
	}
	dir := filepath.Join(proxy, escaped)
	stem := "@v/" + m.Version
	if err := os.MkdirAll(filepath.Join(dir, "@v"), 0o777); err != nil {
		return err
	}
	// The file @v/list is empty, since it may not name pseudo-versions. If it were missing, the go
	// command would ask the next proxy.
	files := map[string][]byte{stem + ".zip": archive, stem + ".mod": goMod, stem + ".info": info, "@v/list": nil, "@latest": info}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
	}
	if changes, _ := git("status", "--porcelain"); len(changes) > 0 {
		fmt.Fprintln(os.Stderr, "modzip: changes that are not committed are left out")
	}
	fmt.Println(filepath.Join(dir, stem+".zip"))
	return nil
}

func headCommit() (commit, error) {
	out, err := git("log", "-1", "--no-show-signature", "--format=%H %ct")
	if err != nil {
		return commit{}, err
	}
	var hash string
	var seconds int64
	_, err = fmt.Sscan(string(out), &hash, &seconds)
	return commit{hash, time.Unix(seconds, 0).UTC()}, err
}

// archiveOf leaves nested modules out, and refuses names and sizes that the go command would.
func archiveOf(m module.Version, root string, head commit) ([]byte, error) {
	// zip.CreateFromVCS does not accept a linked worktree, so it is given a clone.
	clone, err := os.MkdirTemp("", "modzip")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(clone) //nolint:errcheck // a temporary folder that stays does no harm
	if _, err := git("clone", "--quiet", "--shared", "--no-checkout", root, clone); err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	err = zip.CreateFromVCS(&archive, m, clone, head.hash, "")
	return archive.Bytes(), err
}

func git(args ...string) ([]byte, error) {
	out, err := exec.Command("git", args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}

package suite

import (
	"context"
	"os/exec"
	"strings"

	"github.com/gombat/gombat/internal/tool/child"
)

// A Commit is the state of the Git checkout that tests were built from. It is only shown to
// people: Suite.Code decides whether two builds are the same.
type Commit struct {
	Hash string `json:"hash"`
	// Modified says that a tracked file differed from the commit, or that a Go file was not tracked.
	Modified bool `json:"modified,omitzero"`
}

// commitOf returns the commit that is checked out in a folder, or the zero value if Git cannot tell.
func commitOf(ctx context.Context, dir string) Commit {
	git := func(args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-C", dir}, args...)...)
		child.Bind(cmd)
		out, err := cmd.Output()
		return string(out), err
	}
	hash, err := git("rev-parse", "--verify", "HEAD")
	if err != nil {
		return Commit{}
	}
	status, err := git("status", "--porcelain", "-z", "--untracked-files=all")
	if err != nil {
		return Commit{}
	}
	c := Commit{Hash: strings.TrimSpace(hash)}
	for entry := range strings.SplitSeq(status, "\x00") {
		// Other untracked files do not count, since the campaign's own folder is often among them.
		if entry != "" && (!strings.HasPrefix(entry, "?? ") || strings.HasSuffix(entry, ".go")) {
			c.Modified = true
		}
	}
	return c
}

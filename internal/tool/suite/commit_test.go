package suite

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommitSaysWhetherTheSourceDiffers(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("there is no git on PATH")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	git := func(args ...string) {
		out, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=user", "-c", "user.email=user@example.com"}, args...)...).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	write := func(name string) { require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666)) }
	git("init")
	assert.Zero(t, commitOf(t.Context(), dir))

	git("commit", "--allow-empty", "-m", "first")
	write("campaign.json")
	clean := commitOf(t.Context(), dir)
	assert.NotEmpty(t, clean.Hash)
	assert.False(t, clean.Modified)

	write("new_test.go")
	assert.Equal(t, Commit{clean.Hash, true}, commitOf(t.Context(), dir))
	git("add", "new_test.go")
	assert.Equal(t, Commit{clean.Hash, true}, commitOf(t.Context(), dir))
}

package instrument

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/gombat/gombat/internal/host/store"
)

// keptFor is how long an unused file stays, as in the go command's own cache.
const keptFor = 5 * 24 * time.Hour

// A cache is a folder whose files are named by their contents, so that the go command's cache knows them again,
// and several processes can share it.
type cache string

func (c cache) files() string   { return filepath.Join(string(c), "files") }
func (c cache) modules() string { return filepath.Join(string(c), "modules") }

func digest(data []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(data)) }

// put returns the path of a file with some contents, which ends in a name.
func (c cache) put(name string, data []byte) (string, error) {
	path := filepath.Join(c.files(), digest(data)+"-"+name)
	if os.Chtimes(path, time.Now(), time.Now()) == nil {
		return path, nil
	}
	if err := os.MkdirAll(c.files(), 0o777); err != nil {
		return "", err
	}
	return path, store.WriteFile(path, data)
}

// trim removes the files that have not been used for long. If it cannot, they only take up room.
func (c cache) trim() {
	entries, _ := os.ReadDir(c.files())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(c.files(), entry.Name()))
		}
	}
}

// copyModule returns the folder of a copy of a module. name is its folder below the module cache.
func (c cache) copyModule(name string, m *packages.Module) (string, error) {
	folder := filepath.Join(c.modules(), name)
	if m.Replace != nil && m.Replace.Path != m.Path { // the copy's go.mod has the path that it stands for
		folder += "-as-" + digest([]byte(m.Path))
	}
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	goMod, err := os.ReadFile(m.GoMod)
	if err == nil {
		goMod, err = goModOf(m, goMod)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(folder), 0o777)
	}
	if err != nil {
		return "", err
	}
	temporary, err := os.MkdirTemp(c.modules(), "copying")
	if err != nil {
		return "", err
	}
	err = errors.Join(os.CopyFS(temporary, os.DirFS(m.Dir)), os.WriteFile(filepath.Join(temporary, "go.mod"), goMod, 0o666))
	if err == nil {
		err = os.Rename(temporary, folder)
	}
	if _, statErr := os.Stat(folder); statErr == nil { // another process may have been first
		err = nil
	}
	return folder, errors.Join(err, os.RemoveAll(temporary))
}

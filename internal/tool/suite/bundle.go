package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gombat/gombat/internal/host/store"
)

const (
	manifestName    = "build.json"
	manifestVersion = 1
)

// Bundle builds a folder that needs neither Go nor the source: the test binaries, their
// testdata, and a copy of this program.
func Bundle(ctx context.Context, o Options, dir string) (s *Suite, err error) {
	if entries, err := os.ReadDir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	} else if len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty; remove it, or choose another --out", dir)
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir) // all in it is ours, and half a build would bar the next
		}
	}()
	if s, err = Build(ctx, o, dir); err != nil {
		return nil, err
	}
	for _, p := range s.Packages {
		testdata := filepath.Join(p.Dir, "testdata")
		p.Binary = filepath.Base(p.Binary)
		p.Dir, _, _ = strings.Cut(p.Binary, ".")
		if err := os.Mkdir(filepath.Join(dir, p.Dir), 0o777); err != nil {
			return nil, err
		}
		if _, err := os.Stat(testdata); err == nil {
			if err := os.CopyFS(filepath.Join(dir, p.Dir, "testdata"), os.DirFS(testdata)); err != nil {
				return nil, err
			}
		}
	}
	if err := copySelf(dir); err != nil {
		return nil, err
	}
	manifest, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return nil, err
	}
	return s, store.WriteFile(filepath.Join(dir, manifestName), append(manifest, '\n'))
}

func copySelf(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "mbtrun"+filepath.Ext(self)), program, 0o777)
}

// Open reads a folder that Bundle has made.
func Open(dir string) (*Suite, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var s Suite
	if err := store.ReadJSON(filepath.Join(dir, manifestName), manifestVersion, &s); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s; make it with mbtrun build", dir, manifestName)
	} else if err != nil {
		return nil, err
	}
	for _, p := range s.Packages {
		p.Binary, p.Dir = filepath.Join(dir, p.Binary), filepath.Join(dir, p.Dir)
		// Archives, such as CI artifacts, drop empty folders.
		if _, err := os.Stat(p.Dir); err != nil {
			p.Dir = dir
		}
	}
	return &s, nil
}

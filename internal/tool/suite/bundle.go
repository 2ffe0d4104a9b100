package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	s, err = Build(ctx, o, dir)
	if err != nil {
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
			if err := copyTestdata(testdata, dir, filepath.Join(p.Dir, "testdata")); err != nil {
				return nil, fmt.Errorf("copying %s: %w", testdata, err)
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

// copyTestdata copies a folder to the path name within the bundle, so that all that can
// be read through its symbolic links can still be read on another machine.
func copyTestdata(testdata, bundle, name string) error {
	testdata, err := realPath(testdata)
	if err != nil {
		return err
	}
	bundle, err = realPath(bundle)
	if err != nil {
		return err
	}
	c := treeCopier{bundle: bundle}
	return c.copyTree(testdata, filepath.Join(bundle, name))
}

// realPath returns an absolute path that has no symbolic link in it.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// A treeCopier copies a folder and the targets of its links. All its paths are real paths.
type treeCopier struct {
	bundle string       // is never copied, although a link may lead to a folder above it
	trees  []copiedTree // those that are copied, or being copied
}

type copiedTree struct{ from, to string }

func (c *treeCopier) copyTree(from, to string) error {
	c.trees = append(c.trees, copiedTree{from, to})
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		dest := filepath.Join(to, strings.TrimPrefix(path, from))
		switch {
		case path == c.bundle:
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(dest, 0o777)
		case entry.Type()&fs.ModeSymlink != 0:
			return c.copyLink(path, dest)
		case entry.Type().IsRegular():
			return copyFile(path, dest)
		}
		return fmt.Errorf("%s is not a file, a folder or a symbolic link", path)
	})
}

// copyLink replaces a link by a copy of its target. If the target is part of the copy
// already, the link leads there instead, which also ends every cycle.
func (c *treeCopier) copyLink(link, dest string) error {
	info, err := os.Stat(link)
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		// A broken link, or one to a device, has no content. It is kept, so that a
		// test meets the same thing as under go test.
		text, err := os.Readlink(link)
		if err != nil {
			return err
		}
		return os.Symlink(text, dest)
	}
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return err
	}
	for _, tree := range c.trees {
		if inside, err := filepath.Rel(tree.from, target); err == nil && filepath.IsLocal(inside) {
			text, err := filepath.Rel(filepath.Dir(dest), filepath.Join(tree.to, inside))
			if err != nil {
				return err
			}
			return os.Symlink(text, dest)
		}
	}
	return c.copyTree(target, dest)
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666|info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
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

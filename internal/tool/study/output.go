package study

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gombat/gombat/internal/host/store"
)

// A manifest lists the files that a command has written into a folder. The command may replace or
// delete a file only while it has one of the digests listed for it.
type manifest struct {
	Version int                 `json:"version"`
	Files   map[string][]string `json:"files"`
}

const manifestVersion = 1

func fileDigest(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// replaceOutput replaces the files that a command wrote into a folder earlier. The keys of files
// are slash-separated paths. If that would overwrite a file of the user's, it changes nothing and
// returns an error.
func replaceOutput(dir, command string, files map[string][]byte) (err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	listed := filepath.Join(dir, "."+command+".json")
	var old manifest
	if err := store.ReadJSON(listed, manifestVersion, &old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; choose another --out", err)
	}
	ours := map[string][]string{}
	for path, digests := range old.Files {
		if data, err := root.ReadFile(path); err == nil && slices.Contains(digests, fileDigest(data)) {
			ours[path] = []string{fileDigest(data)}
		}
	}
	fresh, both := map[string][]string{}, maps.Clone(ours)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		fresh[path] = []string{fileDigest(files[path])}
		both[path] = slices.Concat(ours[path], fresh[path])
		if _, err := root.Lstat(path); ours[path] != nil || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if data, err := root.ReadFile(path); err != nil || fileDigest(data) != fresh[path][0] {
			return fmt.Errorf("%s is in the way, and is not as mbtrun %s left it; move it, or choose another --out", filepath.Join(dir, path), command)
		}
	}
	// Until all is written, either version of a file may be there.
	if err := writeManifest(listed, both); err != nil {
		return err
	}
	for path := range ours {
		if fresh[path] == nil {
			err = errors.Join(err, root.Remove(path))
		}
	}
	for path, data := range files {
		if err == nil && !slices.Equal(ours[path], fresh[path]) {
			err = errors.Join(root.MkdirAll(filepath.Dir(path), 0o777), root.WriteFile(path, data, 0o666))
		}
	}
	if err != nil {
		return fmt.Errorf("writing into %s: %w", dir, err)
	}
	return writeManifest(listed, fresh)
}

func writeManifest(path string, files map[string][]string) error {
	data, err := json.Marshal(manifest{manifestVersion, files})
	if err != nil {
		return err
	}
	return store.WriteFile(path, data)
}

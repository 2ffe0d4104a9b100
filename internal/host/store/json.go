package store

import (
	"encoding/json"
	"fmt"
	"os"
)

// MaxJSONSize is the size of the largest file that ReadJSON reads. A checkpoint takes a few
// MiB for each worker on a model with a million pairs.
const MaxJSONSize = 1 << 30

// ReadJSON reads a file whose key "version" is at most the newest that is known.
func ReadJSON(path string, newest int, into any) error {
	if info, err := os.Stat(path); err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file", path)
	} else if info.Size() > MaxJSONSize {
		return fmt.Errorf("%s is larger than the limit of %d GiB, so Gombat did not write it", path, MaxJSONSize>>30)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// A newer file may well not decode, so the version is looked at in any case.
	err = json.Unmarshal(data, into)
	var head struct{ Version int }
	if json.Unmarshal(data, &head) == nil && head.Version > newest {
		return fmt.Errorf("%s has version %d, and this Gombat reads up to version %d; upgrade Gombat", path, head.Version, newest)
	} else if err != nil {
		return Damaged(path, err)
	} else if head.Version < 1 {
		return fmt.Errorf("%s has no version, so Gombat did not write it", path)
	}
	return nil
}

// Damaged returns the error for a file of Gombat's own that is not as it was written.
func Damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged: %w\nPut back a whole copy, or remove its folder and make that again", path, cause)
}

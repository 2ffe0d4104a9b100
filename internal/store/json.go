package store

import (
	"encoding/json"
	"fmt"
	"os"
)

// ReadJSON reads a file whose key "version" is at most the newest that is known.
func ReadJSON(path string, newest int, into any) error {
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
		return fmt.Errorf("%s is damaged: %w", path, err)
	} else if head.Version < 1 {
		return fmt.Errorf("%s has no version, so Gombat did not write it", path)
	}
	return nil
}

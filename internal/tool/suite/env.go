package suite

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/tool/gocmd"
)

// buildVariables are the go command's variables, beside GOFLAGS, that change what a program does.
// The system and the processor are left out, so that shards may run on different machines.
var buildVariables = []string{"GOEXPERIMENT", "GOFIPS140", "CGO_ENABLED", "CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_CXXFLAGS", "CGO_LDFLAGS"}

// neutralFlags are the flags in GOFLAGS that leave the program as it is, or whose effect shows in
// the digest of the sources. Any other flag counts, so that a new one errs toward refusing.
var neutralFlags = strings.Fields("a buildvcs count failfast fullpath json mod modcacherw modfile n p parallel run short shuffle skip timeout v vet work x")

// buildSettings returns what Suite.Env holds. dir is where the go command runs.
func buildSettings(env map[string]string, dir string) (settings []string, err error) {
	flags := map[string]string{}
	for name, value := range gocmd.Flags(env["GOFLAGS"]) {
		if name == "overlay" && value != "" {
			value, err = overlayDigest(dir, value)
			if err != nil {
				return nil, err
			}
		}
		if !slices.Contains(neutralFlags, name) {
			// Flags such as -gcflags add up, so each value is kept.
			flags[name] = strings.TrimSpace(flags[name] + " " + value)
		}
	}
	for name, value := range flags {
		settings = append(settings, strings.TrimSuffix("GOFLAGS=-"+name+"="+value, "="))
	}
	slices.Sort(settings)
	for _, name := range buildVariables {
		if env[name] != "" {
			settings = append(settings, name+"="+env[name])
		}
	}
	return settings, nil
}

// overlayDigest identifies an overlay by the files that it supplies. Its paths differ between machines.
func overlayDigest(dir, path string) (string, error) {
	read := func(path string) ([]byte, error) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		return os.ReadFile(path)
	}
	var overlay struct{ Replace map[string]string }
	data, err := read(path)
	if err == nil {
		err = json.Unmarshal(data, &overlay)
	}
	var parts []string
	for replaced, by := range overlay.Replace {
		contents, _ := read(by) // a file that the overlay deletes has none
		parts = append(parts, fmt.Sprintf("%s %x", filepath.Base(replaced), sha256.Sum256(contents)))
	}
	slices.Sort(parts)
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, parts))), err
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// ownTested are public packages that use goroutines, locks or maps, at the versions of go.mod or of Gombat's.
var ownTested = []string{
	"github.com/Workiva/go-datastructures/queue", "github.com/alitto/pond/v2/...", "github.com/alphadose/haxmap",
	"github.com/anishathalye/porcupine", "github.com/bep/lazycache", "github.com/eapache/go-resiliency/...",
	"github.com/gofrs/flock", "github.com/hashicorp/golang-lru/v2/...", "github.com/jackc/puddle",
	"github.com/jellydator/ttlcache/v3", "github.com/jonboulle/clockwork", "github.com/looplab/fsm",
	"github.com/panjf2000/ants/v2/pkg/...", "github.com/rs/zerolog/diode/...",
	"github.com/spf13/cobra", "github.com/spf13/pflag", "github.com/stretchr/testify/mock",
	"golang.org/x/sync/...", "golang.org/x/time/rate", "gopkg.in/yaml.v3", "github.com/rogpeppe/go-internal/par",
}

var failedTest = regexp.MustCompile(`(?m)^(?:--- FAIL: (\S+)|FAIL\s+(\S+))`)

// measureOwnTests runs the tests of public libraries after rewriting those, and returns an error if one
// fails that passes otherwise.
func measureOwnTests(o options) (failures error) {
	fmt.Println("| library | tests that fail rewritten | of which fail unchanged too |\n|---|---|---|")
	for _, pattern := range slices.DeleteFunc(slices.Clone(ownTested), func(p string) bool { return !o.pattern.MatchString(p) }) {
		dir, err := os.MkdirTemp(o.work, "own")
		if err != nil {
			return err
		}
		modFile, err := build{pkg: pattern}.modFile(dir)
		if err != nil {
			return err
		}
		env := []string{"GOFLAGS=-buildvcs=false -modfile=" + modFile}
		overlay, err := instrument(o.work, env, pattern)
		if err != nil {
			return err
		}
		rewritten, output := failingTests(env, "-overlay", overlay, pattern)
		var unchanged []string
		if rewritten != nil {
			unchanged, _ = failingTests(env, pattern)
		}
		fmt.Printf("| %s | %s | %s |\n", filepath.ToSlash(pattern), strings.Join(rewritten, ", "), strings.Join(unchanged, ", "))
		if slices.ContainsFunc(rewritten, func(test string) bool { return !slices.Contains(unchanged, test) }) {
			failures = errors.Join(failures, errors.New(output))
		}
	}
	return failures
}

func failingTests(env []string, args ...string) (names []string, output string) {
	cmd := exec.CommandContext(context.Background(), "go", append([]string{"test", "-short", "-timeout=3m"}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	printed, err := cmd.CombinedOutput()
	for _, match := range failedTest.FindAllSubmatch(printed, -1) {
		names = append(names, string(match[1])+string(match[2]))
	}
	if err != nil && names == nil {
		names = []string{err.Error()}
	}
	return names, string(printed)
}

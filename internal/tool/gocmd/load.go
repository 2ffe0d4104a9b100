package gocmd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Load loads the packages that some patterns match, sorted by their IDs. It is an error if there are none,
// or if they do not build. Of the config, it needs the Mode, and takes Tests and BuildFlags.
func (t Tool) Load(ctx context.Context, config packages.Config, patterns ...string) ([]*packages.Package, error) {
	const mostShown = 8
	config.Context, config.Dir, config.Env = ctx, t.Dir, append(os.Environ(), t.Env()...)
	// The library also runs the go command with modules turned off, where that refuses a -modfile in GOFLAGS.
	if modFile := Flag(os.Getenv("GOFLAGS"), "modfile"); modFile != "" {
		config.Env = append(config.Env, "GOFLAGS="+os.Getenv("GOFLAGS")+" -modfile=")
		config.BuildFlags = append(slices.Clip(config.BuildFlags), "-modfile="+modFile)
	}
	roots, err := packages.Load(&config, patterns...)
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", strings.Join(patterns, " "), err)
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("no package matches %s", strings.Join(patterns, " "))
	}
	slices.SortFunc(roots, func(a, b *packages.Package) int { return cmp.Compare(a.ID, b.ID) })
	var problems []string
	for p := range packages.Postorder(roots) {
		for _, e := range p.Errors {
			if problem := strings.TrimPrefix(e.Error(), "-: "); len(problems) < mostShown && !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	if problems != nil {
		return nil, fmt.Errorf("the packages do not build:\n%s", strings.Join(problems, "\n"))
	}
	return roots, nil
}

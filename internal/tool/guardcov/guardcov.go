// Package guardcov finds the guard clauses of ordinary Go code, and reads from a cover profile how
// often each passed and failed.
//
// A guard clause is a branch that checks the arguments or the receiver, and always panics or
// returns an error. It must be in the head of its function: the statements before the function
// starts its real work. docs/preconditions.md has the full definition.
package guardcov

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/gocmd"
)

// maxNamed is how many packages, guards or errors a message names.
const maxNamed = 10

// Options say which packages' guards to count, and which tests to run.
type Options struct {
	Patterns []string
	Dir      string // patterns and positions are relative to it; "" is the working directory
	Tags     []string
	Run      string   // as go test -run
	TestedBy []string // the packages whose tests run; nil stands for Patterns
	Profiles []string // files to add up, in place of running tests
}

// A Guard is a guard clause with its counts.
type Guard struct {
	Function string `json:"function"` // as the runtime names it
	Pos      string `json:"pos"`      // file:line
	Passed   int64  `json:"passed"`
	Failed   int64  `json:"failed"`

	condition string // the condition under which the guard fails
	shortName string // with the package's name in place of its path
	shortPos  string // outside Dir, the import path stands for the folder
}

// A Report has the guards by package, and within one in the order of the source.
type Report struct {
	Guards []Guard // never nil
	// Failures is what go test printed of the packages that failed.
	Failures string
	// Notes say what is missing from the counts.
	Notes []string

	files, guardedFiles int
}

// Measure finds and counts guards. Tests that fail are no error.
func Measure(ctx context.Context, o Options) (*Report, error) {
	for _, pattern := range slices.Concat(o.Patterns, o.TestedBy) {
		if pattern == "" || strings.HasPrefix(pattern, "-") || strings.HasSuffix(pattern, ".go") && isFile(filepath.Join(o.Dir, pattern)) {
			return nil, fmt.Errorf(`%q is no package; name one by its folder or import path, as in "./..."`, pattern)
		}
	}
	counts := profile{}
	for _, name := range o.Profiles {
		if err := counts.add(name); err != nil {
			return nil, err
		}
	}
	scratch, err := os.MkdirTemp("", "mbtrun")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a leftover temporary folder does no harm
	o.Dir, err = filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	j := job{o, gocmd.Tool{Dir: o.Dir, Scratch: scratch}}
	prog, err := j.load(ctx)
	if err != nil {
		return nil, err
	}
	r := &Report{Guards: []Guard{}}
	guarded := r.find(prog, o)
	if r.files == 0 {
		tests := strings.Join(o.Patterns, ",")
		r.note("only test files are in %s, and guards are not looked for in those; name the SUT's package, as in: mbtrun preconditions --tested-by %s PACKAGE", tests, text.ShellWord(tests))
	}
	if o.Profiles == nil {
		err = j.test(ctx, guarded, counts, r)
	} else {
		err = r.noteAbsent(guarded, counts)
	}
	for _, p := range guarded {
		if err == nil {
			err = r.count(p, counts, o.Dir)
		}
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// A guardedPackage has at least one guard.
type guardedPackage struct {
	*packages.Package
	clauses []clause
}

func (r *Report) find(prog *program, o Options) []guardedPackage {
	var guarded []guardedPackage
	for _, p := range prog.roots {
		// Atomic coverage counters are implemented with these two packages, so go test does not
		// instrument them.
		if o.Profiles == nil && (p.PkgPath == "sync/atomic" || p.PkgPath == "internal/runtime/atomic") {
			r.note("%s is left out: go test cannot count in it", p.PkgPath)
			continue
		}
		var clauses []clause
		for _, f := range prog.functionsOf(p) {
			clauses = append(clauses, f.guards()...)
		}
		r.files += len(p.GoFiles)
		if clauses != nil {
			slices.SortStableFunc(clauses, func(a, b clause) int {
				return cmp.Or(cmp.Compare(p.Fset.File(a.pos()).Name(), p.Fset.File(b.pos()).Name()), cmp.Compare(a.pos(), b.pos()))
			})
			guarded = append(guarded, guardedPackage{p, clauses})
		}
	}
	return guarded
}

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// noteAbsent reports the packages that are missing from the user's profile. It is an error if all are.
func (r *Report) noteAbsent(guarded []guardedPackage, counts profile) error {
	var absent []string
	for _, p := range guarded {
		if !counts.has(p.Package) {
			absent = append(absent, p.PkgPath)
		}
	}
	if absent == nil {
		return nil
	}
	problem := "the profile has nothing of " + text.List(absent, maxNamed)
	if len(absent) == len(guarded) {
		return fmt.Errorf("%s; name the packages that it covers, or make it with go test -coverpkg", problem)
	}
	r.note("%s, whose guards show as never reached", problem)
	return nil
}

// count adds a package's guards to the report. A package that no test links is in no profile, so
// its guards have counts of zero.
func (r *Report) count(p guardedPackage, counts profile, dir string) error {
	covered := counts.has(p.Package)
	if covered {
		if err := counts.check(p.Package); err != nil {
			return err
		}
	}
	var uncounted []string
	tallies, files := map[*decision]*tally{}, map[*token.File]bool{}
	for _, c := range p.clauses {
		at := p.Fset.Position(c.pos())
		g := Guard{Function: symbolPath(p.PkgPath) + "." + c.in.name, shortName: p.Name + "." + c.in.name, condition: c.condition()}
		if rel, err := filepath.Rel(dir, at.Filename); err == nil && filepath.IsLocal(rel) {
			g.Pos = fmt.Sprintf("%s:%d", rel, at.Line)
			g.shortPos = g.Pos
		} else {
			g.Pos = fmt.Sprintf("%s:%d", at.Filename, at.Line)
			g.shortPos = path.Join(p.PkgPath, filepath.Base(g.Pos))
		}
		if covered {
			if tallies[c.decision] == nil {
				tallies[c.decision] = c.tally(counts.counter(p.Package, c.in.declared))
			}
			t := tallies[c.decision]
			if t.ambiguous {
				uncounted = append(uncounted, g.shortPos)
				continue
			}
			g.Passed, g.Failed = t.passed[c.index], t.taken[c.index]
		}
		r.Guards, files[p.Fset.File(c.pos())] = append(r.Guards, g), true
	}
	r.guardedFiles += len(files)
	if uncounted != nil {
		r.note("left out, since //line directives or labels keep the profile from telling their branches apart: %s", text.List(uncounted, maxNamed))
	}
	return nil
}

package guardcov

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/gocmd"
)

// maxPanics is how many times a package's tests are run again without one that panicked.
const maxPanics = 5

// A job is one call of Measure.
type job struct {
	Options
	tool gocmd.Tool
}

// test runs the tests, adds their counts to a profile, and their failures to a report.
func (j job) test(ctx context.Context, guarded []guardedPackage, counts profile, r *Report) error {
	patterns := j.Patterns
	if len(j.TestedBy) > 0 {
		patterns = j.TestedBy
	}
	const withTests = "-f={{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}"
	listed, err := j.tool.Output(ctx, slices.Concat([]string{"list", withTests}, gocmd.TagFlags(j.Tags), patterns)...)
	if err != nil {
		return err
	}
	// The flags leave out -json and -v, since the extra work of package testing would add to the
	// counts in bytes and strings.
	flags := []string{"-count=1", "-vet=off", "-covermode=atomic", "-run=" + j.Run}
	var covered []string
	for _, p := range guarded {
		covered = append(covered, p.PkgPath)
	}
	if covered != nil {
		flags = append(flags, "-coverpkg="+strings.Join(covered, ","))
	}
	var results []result
	if tested := strings.Fields(listed); len(tested) > 0 {
		results, err = j.testOnce(ctx, flags, tested, counts)
		if err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(results, result.ranTests) {
		where := strings.Join(patterns, " ")
		if j.Run != "" {
			return fmt.Errorf("no test in %s matches --run %s; if the test is in another package, name that with --tested-by", where, text.ShellWord(j.Run))
		} else if len(j.TestedBy) > 0 {
			return fmt.Errorf("--tested-by: there are no tests in %s", where)
		}
		r.note("there are no tests in %s; --tested-by takes those of other packages", where)
	}
	for _, res := range results {
		if err := j.rerunWithoutPanics(ctx, flags, res, counts, r); err != nil {
			return err
		}
	}
	return nil
}

// rerunWithoutPanics adds a package's failures to the report. A test that panics keeps the process
// from writing its profile, so the package is then run again without that test.
func (j job) rerunWithoutPanics(ctx context.Context, flags []string, res result, counts profile, r *Report) error {
	var skipped []string
	for res.failed {
		r.Failures += res.output
		if res.wroteProfile() {
			break
		}
		panicking := res.panicked()
		if panicking == "" || len(skipped) == maxPanics {
			r.note("the tests of %s panicked or exited, and so wrote no profile: their counts are missing; leave the cause out with --run", res.pkg)
			return nil
		}
		skipped = append(skipped, panicking)
		again, err := j.testOnce(ctx, slices.Concat(flags, []string{"-skip=^(" + strings.Join(skipped, "|") + ")$"}), []string{res.pkg}, counts)
		if err != nil {
			return err
		}
		res = again[0]
	}
	if skipped != nil {
		r.note("a test that panics writes no profile: the counts from %s are those of a run without %s", res.pkg, text.List(skipped, maxPanics))
	}
	return nil
}

// testOnce returns a result for each package, or an error if some could not be run.
func (j job) testOnce(ctx context.Context, flags, tested []string, counts profile) ([]result, error) {
	file := filepath.Join(j.tool.Scratch, "profile")
	out, problems, err := j.tool.Run(ctx, slices.Concat([]string{"test", "-coverprofile=" + file}, gocmd.TagFlags(j.Tags), flags, tested)...)
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return nil, fmt.Errorf("go test: %w", err)
	}
	results := resultsIn(out, tested)
	if len(results) < len(tested) {
		return nil, fmt.Errorf("go test could not run the tests; fix them, or take those of other packages with --tested-by:\n%s", strings.TrimSpace(cmp.Or(problems, out)))
	}
	return results, counts.add(file)
}

// A result is what go test printed of one package whose tests ran.
type result struct {
	pkg, output string
	failed      bool
}

var (
	// verdictLine matches the last line of a package's output. It does not match for a package that
	// failed to build, whose line has no time.
	verdictLine = regexp.MustCompile(`(?m)(ok  |FAIL)\t(\S+)\t\d.*\n`)
	// coverageLine is printed when the profile is written.
	coverageLine = regexp.MustCompile(`(?m)^coverage: (\d|\[no statements)`)
	failLine     = regexp.MustCompile(`(?m)^--- FAIL: ([\pL\pN_]+) `)
)

// resultsIn splits the output of go test, which takes packages in the order given.
func resultsIn(out string, tested []string) []result {
	var results []result
	from := 0
	for _, m := range verdictLine.FindAllStringSubmatchIndex(out, -1) {
		if pkg := out[m[4]:m[5]]; len(results) < len(tested) && pkg == tested[len(results)] {
			results = append(results, result{pkg, out[from:m[1]], out[m[2]:m[3]] == "FAIL"})
			from = m[1]
		}
	}
	return results
}

func (res result) ranTests() bool {
	return res.failed || !strings.HasSuffix(strings.TrimSpace(res.output), "[no tests to run]")
}

func (res result) wroteProfile() bool { return coverageLine.MatchString(res.output) }

// panicked returns the test that ended the process, or "". Package testing recovers its
// panic to print its name, which it cannot do for a goroutine that the test started.
func (res result) panicked() string {
	before, _, recovered := strings.Cut(res.output, " [recovered")
	failures := failLine.FindAllStringSubmatch(before, -1)
	if !recovered || failures == nil {
		return ""
	}
	return failures[len(failures)-1][1]
}

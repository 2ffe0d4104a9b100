package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/child"
	"github.com/gombat/gombat/internal/tool/suite"
)

// List runs the tests of a package that match a -run pattern, and returns their calls of mbt.Run in
// a fixed order. It overwrites the file scratch. A test that fails before any call is an error. If
// one fails later, its output is returned in failed. A call that cannot run, as with a malformed
// model, is listed with its Err.
func List(ctx context.Context, pkg *suite.Package, pattern, scratch string, log zerolog.Logger) (listings []wire.Listing, failed string, err error) {
	tests, patterns, err := selectTests(pkg.Tests, pattern)
	if err != nil || len(tests) == 0 {
		return nil, "", err
	}
	listings, failed, crashed, err := listTests(ctx, pkg, tests, patterns, scratch, log)
	// A test that ends the process hides those after it, and one with no call may be the
	// one that failed. Each of those gets a process of its own.
	recheck := failed != ""
	if crashed {
		listings, failed, recheck = nil, "", true
	}
	for i := 0; recheck && i < len(tests) && err == nil; i++ {
		if hasCall(listings, tests[i]) {
			continue
		}
		var own []wire.Listing
		var output string
		own, output, _, err = listTests(ctx, pkg, tests[i:i+1], patterns[i:i+1], scratch, log)
		if own == nil && output != "" && err == nil {
			err = fmt.Errorf("%s %s failed before any call of mbt.Run; fix it, or leave it out with --run:\n%s", pkg.ImportPath, tests[i], output)
		}
		listings, failed = append(listings, own...), strings.TrimSpace(failed+"\n"+output)
	}
	slices.SortFunc(listings, func(a, b wire.Listing) int {
		return cmp.Or(cmp.Compare(a.Call.Test, b.Call.Test), cmp.Compare(a.Call.Model, b.Call.Model), a.Call.Nth-b.Call.Nth)
	})
	return listings, failed, err
}

// hasCall reports whether a top-level test, or a subtest of it, is among some listings.
func hasCall(listings []wire.Listing, test string) bool {
	return slices.ContainsFunc(listings, func(l wire.Listing) bool { return strings.HasPrefix(l.Call.Test+"/", test+"/") })
}

func listTests(ctx context.Context, pkg *suite.Package, tests, patterns []string, scratch string, log zerolog.Logger) (listings []wire.Listing, failed string, crashed bool, err error) {
	cmd, output := command(ctx, pkg, strings.Join(patterns, "|"))
	if err := errors.Join(os.RemoveAll(scratch), setConfig(cmd, wire.Config{List: scratch})); err != nil {
		return nil, "", false, err
	}
	cleanup, err := child.Start(cmd)
	if err != nil {
		return nil, "", false, cmp.Or(ctx.Err(), err)
	}
	defer cleanup()
	defer remind(log, pkg, output, func() []string {
		soFar, _ := readListings(pkg, scratch) // its last line may be half written
		return slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return hasCall(soFar, test) })
	})()
	if err := cmd.Wait(); ctx.Err() != nil || cmd.ProcessState == nil {
		return nil, "", false, cmp.Or(ctx.Err(), err)
	}
	if !cmd.ProcessState.Success() {
		failed = cmp.Or(output.last(maxOutput), cmd.ProcessState.String())
	}
	listings, err = readListings(pkg, scratch)
	return listings, failed, !verdictLine.MatchString(output.String()), err
}

func readListings(pkg *suite.Package, path string) (listings []wire.Listing, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		var l wire.Listing
		err = decoder.Decode(&l)
		if l.Version != wire.Version {
			err = fmt.Errorf("%s uses another version of Gombat than this mbtrun; install the mbtrun of the version in its go.mod", pkg.ImportPath)
		}
		listings = append(listings, l)
	}
	return listings, err
}

// verdictLine is what package testing prints when it gets through all its tests.
var verdictLine = regexp.MustCompile(`(?m)(PASS|FAIL)$`)

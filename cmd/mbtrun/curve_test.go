//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/report"
)

// runOf runs a campaign of one of the fixture's tests.
func (s shops) runOf(t *testing.T, test string, tests int64, flags ...string) *campaign.Run {
	t.Helper()
	const out = "out"
	if err := os.RemoveAll(filepath.Join(s.dir, out)); err != nil {
		t.Fatal(err)
	}
	cmd := s.campaign(out, append(flags, "--run", "^"+test+"$", "--tests", fmt.Sprint(tests))...)
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() > failed {
		t.Fatalf("%v\n%s", err, output)
	}
	return mustLoad(t, filepath.Join(s.dir, out)).Runs[0]
}

// reported returns what a run says of itself, without the help of its history.
func reported(r *campaign.Run) report.Point {
	p := report.Point{Tests: r.Total().Tests, Percent: map[coverage.Metric]float64{}, Warnings: len(r.Warnings())}
	for _, metric := range runner.Metrics() {
		p.Percent[metric] = r.Coverage().Percent(metric)
	}
	return p
}

func testsOf(curve []report.Point) (tests []int64) {
	for _, p := range curve {
		tests = append(tests, p.Tests)
	}
	return tests
}

func TestCurveHasWhatShorterRunsReport(t *testing.T) {
	s := shops{prepare(t), t.TempDir()}
	t.Parallel()
	curve := s.runOf(t, "TestLottery", 1100).Curve()
	if want := []int64{1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1100}; !slices.Equal(testsOf(curve), want) {
		t.Fatalf("points at %v, want %v", testsOf(curve), want)
	}
	distinct := map[string]bool{}
	for _, got := range curve {
		if want := reported(s.runOf(t, "TestLottery", got.Tests)); !reflect.DeepEqual(got, want) {
			t.Errorf("the curve has %v, and a run of that length %v", got, want)
		}
		distinct[fmt.Sprint(got.Percent, got.Warnings)] = true
	}
	if len(distinct) < 8 {
		t.Errorf("the fixture's curve is too flat to show much: %v", curve)
	}
}

func TestCurveBeginsWithTraceFiles(t *testing.T) {
	s := shops{prepare(t), t.TempDir()}
	t.Parallel()
	curve := s.runOf(t, "TestFiles", 4).Curve()
	if want := []int64{2, 3, 4, 5, 6}; !slices.Equal(testsOf(curve), want) {
		t.Fatalf("points at %v, want %v", testsOf(curve), want)
	}
	if got := curve[0].Percent; got[coverage.Transitions] != 100 || got[coverage.Pairs] != 100.0/9 {
		t.Errorf("the two files cover %v, want all transitions and 1 of 9 pairs: a step that fails ends none", got)
	}
	if want := reported(s.runOf(t, "TestFiles", 1)); !reflect.DeepEqual(curve[1], want) {
		t.Errorf("the curve has %v, and a run of that length %v", curve[1], want)
	}
}

func TestCurveOfAShardCountsItsOwnTests(t *testing.T) {
	s := shops{prepare(t), t.TempDir()}
	t.Parallel()
	// The shard has every other one of the first 128 tests, then 256 to 511, and 1024 to the end.
	curve := s.runOf(t, "TestLottery", 1100, "--shard", "1/2").Curve()
	curve = slices.DeleteFunc(curve, func(p report.Point) bool { return p.Tests <= 64 })
	if want := []int64{64 + 300 - 256, 64 + 500 - 256, 64 + 256, 64 + 256 + 1100 - 1024}; !slices.Equal(testsOf(curve), want) {
		t.Fatalf("points at %v, want %v", testsOf(curve), want)
	}
	if want := reported(s.runOf(t, "TestLottery", 300, "--shard", "1/2")); !reflect.DeepEqual(curve[0], want) {
		t.Errorf("the curve has %v, and a shard of that length %v", curve[0], want)
	}
}

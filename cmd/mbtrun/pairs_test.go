//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// A feature is a model of the package ledger, whose bug needs what its name says.
type feature struct {
	model string
	// built is the folder from mbtrun build that it runs in.
	built string
	// varies says that Go orders its goroutines, so that counts differ from one campaign to the next.
	varies bool
	// omitted is what infer and observe must say that they went without.
	omitted []string
}

// TestPairsOfFeatures tries values, calls, faults and schedules with each feature that needs a process.
// The test of the same name in mbt has the rest. Each pair works, or says why it does not.
func TestPairsOfFeatures(t *testing.T) {
	env := prepare(t)
	t.Parallel()
	m := newLedgerModule(t, env)
	ordinary, instrumented := m.build(t), m.build(t, instrumentLedger...)
	oneClient := []string{"Only one client acted", "wherever a CallWhen was not ready"}
	features := []feature{
		{model: "values", built: ordinary},
		{model: "faults", built: ordinary, omitted: []string{"No fault fired"}},
		{model: "calls-synctest", built: ordinary, varies: true, omitted: oneClient},
		{model: "schedules", built: instrumented},
		{model: "calls-schedules", built: instrumented, omitted: oneClient},
	}
	for name, try := range map[string]func(*testing.T, ledgerModule, feature){
		"shards and resuming": tryShardsAndResuming, "Fuzz": tryFuzz, "infer and observe": tryStudies,
	} {
		for _, f := range features {
			t.Run(name+"/"+f.model, func(t *testing.T) {
				t.Parallel()
				try(t, m, f)
			})
		}
	}
	for name, try := range map[string]func(*testing.T){
		"schedules": func(t *testing.T) {
			m.mustWork(t, instrumented, nil, "schedules-children", "schedules-monitors", "schedules-variables", "schedules-property")
			m.mustWork(t, instrumented, []string{"--tests", "1500"}, "schedules-values", "schedules-faults")
		},
		"exhaustive": func(t *testing.T) { tryExhaustive(t, m, instrumented) },
		"crash":      func(t *testing.T) { m.mustWork(t, instrumented, []string{"--tests", "30"}, "schedules-crash") },
		"race":       func(t *testing.T) { tryRace(t, m) },
		"cover":      func(t *testing.T) { tryCover(t, m) },
		"workspace":  func(t *testing.T) { tryLayout(t, env, []string{"GOWORK="}, "work", "init", ".") },
		"vendor":     func(t *testing.T) { tryLayout(t, env, nil, "mod", "vendor") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			try(t)
		})
	}
}

var instrumentLedger = []string{"--instrument", "./ledger"}

// eachFeature has a model for each feature, for a build that is instrumented.
var eachFeature = []string{"values", "faults", "calls-synctest", "schedules"}

func tryShardsAndResuming(t *testing.T, m ledgerModule, f feature) {
	m, dir := m.of(withBugs(f.model)...), t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	m.run(t, 1, campaignOf(f.built, at("plain"), "--workers", "1")...)
	for _, shard := range []string{"0", "1"} { // a shard may be too short to meet the bug
		expect(t, m.command(campaignOf(f.built, at(shard), "--shard", shard+"/2")...), 0, 1)
	}
	m.run(t, 1, "mbtrun", "merge", "--out", at("merged"), at("0"), at("1"))
	held := startHeld(t, m.command(campaignOf(f.built, at("resumed"), "--workers", "1")...), 100)
	held.signal(syscall.SIGINT)
	held.release(t, true)
	held.wait(t, 130)
	m.run(t, 1, campaignOf(f.built, at("resumed"), "--resume")...)

	for _, name := range []string{"plain", "merged", "resumed"} {
		mustHaveFoundBugs(t, at(name), 1)
		require.EqualValues(t, 600, testsIn(mustLoad(t, at(name))), name)
		if !f.varies {
			require.Equal(t, resultsIn(t, at("plain")), resultsIn(t, at(name)), name)
		}
	}
	m.run(t, 1, "mbtrun", "replay", "--built", f.built, at("merged"))
	graph := m.run(t, 0, "mbtrun", "graph", "--campaign", at("merged"), "--run", "TestLedger/bug")
	require.Regexp(t, `add\W+[1-9]`, graph)
}

// tryFuzz runs the fixed inputs of Fuzz, since the fuzzer's own would not be the same each time.
func tryFuzz(t *testing.T, m ledgerModule, f feature) {
	m, binary := m.goTestOf(t, f.built)
	m.of(f.model).run(t, 0, binary, "-test.run=Fuzz")
	m = m.of(f.model + "-bug")
	m.run(t, 1, binary, "-test.run=Fuzz")
	// The first input stands for the trace files.
	require.Contains(t, m.run(t, 1, binary, "-test.run=Fuzz/seed#0$"), "trace: testdata/mbt/FuzzLedger/")
}

// tryStudies gives infer and observe a model with a saved failure, which needs the feature.
func tryStudies(t *testing.T, m ledgerModule, f feature) {
	model := f.model + "-observed-bug"
	m, built := m.of(model), filepath.Join(t.TempDir(), "built")
	require.NoError(t, os.CopyFS(built, os.DirFS(f.built)))
	ledgerModule{filepath.Join(built, "0-pairs"), m.env}.run(t, 1, filepath.Join(built, "0-pairs.test"), "-test.run=TestLedger")
	for _, command := range [][]string{{"infer", "--tests", "300"}, {"observe"}} {
		output := m.run(t, 0, slices.Concat([]string{"mbtrun"}, command, []string{"--built", built, "--out", t.TempDir()})...)
		for _, omitted := range f.omitted {
			require.Contains(t, output, omitted)
		}
		require.Equal(t, f.omitted != nil, strings.Contains(output, "they are not in the suite"), output)
		require.Equal(t, f.omitted == nil, strings.Contains(output, "fails "), output)
	}
	require.Contains(t, m.run(t, 0, "mbtrun", "graph", "--built", built), "add")
}

func tryExhaustive(t *testing.T, m ledgerModule, instrumented string) {
	m, binary := m.goTestOf(t, instrumented)
	for _, model := range []string{"schedules-exhaustive", "calls-schedules-exhaustive"} {
		output := m.of(model).run(t, 0, binary, "-test.run=TestLedger")
		require.Contains(t, output, "the exhaustive search was not complete: goroutines ran at the same time")
	}
}

func tryRace(t *testing.T, m ledgerModule) {
	if !slices.Contains(m.env, "CGO_ENABLED=1") {
		t.Skip("the race detector needs cgo")
	}
	built := m.build(t, append(instrumentLedger, "--race")...)
	goTest, binary := m.goTestOf(t, built)
	goTest.mustWorkUnderGoTest(t, binary, "values-faults")
	goTest.mustWorkUnderGoTest(t, binary, "calls")
	goTest.of("values-calls-faults-schedules-children-monitors-variables").with("MBT_TESTS=100").run(t, 0, binary, "-test.run=TestLedger")
	// A Fault is no synchronisation, and must not hide a race.
	output := goTest.of("calls-faults-schedules-unguarded-bug").run(t, 1, binary, "-test.run=TestLedger")
	require.Contains(t, output, "WARNING: DATA RACE")
	// Each replay of a race needs a new process, so only the saved schedule is waited for.
	m, out := m.of("schedules-race-bug"), t.TempDir()
	m.run(t, 1, campaignOf(built, out, "--tests", "30", "--shrink-time", "1s")...)
	output = m.run(t, 1, "mbtrun", "replay", "--built", built, out)
	require.Contains(t, output, "data race")
	require.Contains(t, output, "is preempted before")
}

func tryCover(t *testing.T, m ledgerModule) {
	overlay := strings.TrimSpace(m.run(t, 0, "mbtrun", "instrument", "./ledger", "./pairs"))
	binary := filepath.Join(t.TempDir(), "cover.test")
	m.run(t, 0, "go", "test", "-c", "-o", binary, "-vet=off", "-coverpkg=./ledger", "-overlay", overlay, "./pairs")
	goTest := ledgerModule{t.TempDir(), m.env}
	goTest.mustWorkUnderGoTest(t, binary, "values-calls-faults")
	require.Contains(t, goTest.of("schedules").run(t, 1, binary, "-test.run=TestLedger"), "go test -cover ignores the overlay")
	require.Contains(t, m.with("GOFLAGS=-cover").run(t, 2, "mbtrun", "instrument", "./ledger"), "GOFLAGS asks for -cover")
}

// tryLayout builds in a module of its own, after a go command has changed where its dependencies come from.
func tryLayout(t *testing.T, env, variables []string, goCommand ...string) {
	m := newLedgerModule(t, env).with(variables...)
	if m.command("go", "mod", "graph").Run() != nil {
		t.Skip("the module cache lacks the go.mod of some module in the graph")
	}
	m.run(t, 0, append([]string{"go"}, goCommand...)...)
	m.mustWork(t, m.build(t, instrumentLedger...), nil, eachFeature...)
}

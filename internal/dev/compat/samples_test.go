package compat

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/suite"
)

// The folders of files as users of the first release have them, from the module's root.
const (
	samples     = "internal/dev/compat/testdata/version1"
	checkpoints = "internal/tool/campaign/testdata/version1"
	scenarios   = "mbt/testdata/traces"
)

// samples2 has files of version 2: users' packages, campaign folders made from them, and trace files.
const samples2 = "internal/dev/compat/testdata/version2"

// listedAs gives a sample the path under which it was released. No line of a listing may change.
var listedAs = strings.NewReplacer("internal/dev/", "internal/", "internal/tool/", "internal/")

// A sample that is edited or made again shows only that the code reads what it now writes.
func TestListingOfSamplesThatMustNeverChange(t *testing.T) {
	t.Parallel()
	var sums []string
	for _, dir := range []string{samples, checkpoints, scenarios, samples2} {
		check(t, fs.WalkDir(os.DirFS(root), dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				sums = append(sums, fmt.Sprintf("%s %x", listedAs.Replace(path), sha256.Sum256([]byte(read(t, root, path)))))
			}
			return err
		}))
	}
	checkListing(t, "api/samples.sum", sums)
}

func TestCampaignFileKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	path := filepath.Join(root, samples, "every-key.yaml")
	line := func(n int) source.Pos { return source.Pos(fmt.Sprint(path, ":", n)) }
	var got campaign.Options
	check(t, got.ReadConfig(path))
	require.Equal(t, campaign.Options{
		Build: suite.Options{Dir: filepath.Dir(path), Patterns: []string{"./depot", "./more/..."}, Race: true, Tags: []string{"slow", "net"}},
		Run:   "^Test(Depot|Gate)$", Seed: new(uint64(1<<64 - 1)), Workers: 3, MemoryLimit: new(uint64(3 << 29)), Duration: 90 * time.Minute,
		All: campaign.ModelOptions{
			Overrides:      runner.Overrides{Tests: 1e6, Steps: 50, StepTimeout: new(time.Duration(0))},
			FailOnWarnings: new(true),
			MinCoverage: []runner.Goal{
				{Metric: coverage.States, Percent: 100}, {Metric: coverage.Transitions, Percent: 99.5},
				{Metric: coverage.Outcomes, Percent: 80}, {Metric: coverage.Pairs, Percent: 1}, {Metric: coverage.Guards, Percent: 90},
			},
		},
		Models: map[string]*campaign.ModelOptions{
			"depot": {
				Pos:            line(16),
				Overrides:      runner.Overrides{Tests: 500, Steps: 20, StepTimeout: new(2 * time.Second), Duration: 45 * time.Minute},
				FailOnWarnings: new(false),
				MinCoverage:    []runner.Goal{{Metric: coverage.Guards, Percent: 50}},
				Disable:        []runner.Name{{Text: "knock", Pos: line(23)}, {Text: "courier.deliver", Pos: line(23)}},
			},
			"gate": {Pos: line(24), Disable: []runner.Name{{Text: "force", Pos: line(25)}}},
		},
	}, got)
}

func TestAddedKeysOfACampaignFileKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	path := filepath.Join(root, samples, "added-keys.yaml")
	var got campaign.Options
	check(t, got.ReadConfig(path))
	require.Equal(t, campaign.Options{
		Build:  suite.Options{Instrument: []string{"./bank", "example.com/pool/..."}, InstrumentDir: filepath.Dir(path)},
		All:    campaign.ModelOptions{Overrides: runner.Overrides{ShrinkTime: 10 * time.Minute}},
		Models: map[string]*campaign.ModelOptions{"bank": {Pos: source.Pos(path + ":5"), Overrides: runner.Overrides{ShrinkTime: 30 * time.Second}}},
	}, got)
}

// Package trial runs one bug under Gombat, its plain random walk, rapid, gopter or
// Go's fuzzer, with the same budget and the same instruments.
//
// A subject is described once, as a [Spec], and adapted to each tool. The subject
// counts its own steps and replays on a [Meter], so no tool's account of itself is
// relied on.
package trial

import (
	"time"

	"github.com/gombat/gombat/mbt"
)

// TestSteps is the length of a test: the most for Gombat, the mean for rapid, and
// the exact length for gopter.
const TestSteps = 100

// A Bug is a subject with a known defect.
type Bug struct {
	Name string
	// Shortest is the fewest steps that show the defect.
	Shortest int
	// Model makes the model that Gombat runs.
	Model func(*Meter) mbt.Runnable
	// Machine is the subject as rapid and gopter run it; nil if they do not.
	Machine Machine
	// Disabled names the actions that lead to the subject's other bugs.
	Disabled []string
}

// A Budget limits the search for a failure. Shrinking comes on top, within each
// tool's default limit.
type Budget struct {
	Tests int           // of TestSteps steps each
	Time  time.Duration // 0 means no limit
	// NoShrinking ends a run at its first failure. The outcome's Replays and Length
	// then say nothing about the tool.
	NoShrinking bool
}

// A Tool searches for a bug, and shrinks the failure if it finds one.
type Tool struct {
	Name string
	// Runs reports whether the bug has a form for this tool.
	Runs func(Bug) bool
	// InChild says that the search runs in a child process, which looks the bug up by
	// its name among the planted and the real ones. It takes no seed, and does not shrink.
	InChild bool
	search  func(b Bug, seed uint64, m *Meter) error
}

// Tools are the tools that are compared, Gombat first. After running "fuzz", call [CleanUp].
var Tools = []Tool{
	{Name: "gombat", Runs: always, search: searchWithGombat()},
	{Name: "randomwalk", Runs: always, search: searchWithGombat(mbt.RandomWalk())},
	{Name: "rapid", Runs: hasMachine, search: searchWithRapid},
	{Name: "gopter", Runs: hasMachine, search: searchWithGopter},
	{Name: "fuzz", Runs: always, InChild: true, search: searchWithFuzzer},
}

func always(Bug) bool { return true }

func hasMachine(b Bug) bool { return b.Machine != nil }

// Run makes one run. An error means that the run says nothing about the bug: the
// tool refused the subject, or its verdict differs from the meter's. Runs must not
// overlap, because rapid's settings are global.
func (tool Tool) Run(b Bug, seed uint64, budget Budget) (Outcome, error) {
	m := NewMeter(budget)
	err := tool.search(b, seed, m)
	return m.Outcome(), err
}

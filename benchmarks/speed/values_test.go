//go:build unix

package speed

import (
	"flag"
	"fmt"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gombat/gombat/mbt"
)

// An item is the element of every slice that is drawn here.
type item struct {
	ID    int
	Name  string
	Price float64
	Gift  bool
}

const (
	maxItems, maxID, maxName, maxPrice = 50, 1_000_000, 12, 1000
	letters                            = "abcdefghijklmnopqrstuvwxyz"
)

// A yield counts what a property was given. The tools choose different lengths, so tests are no
// measure of their work.
type yield struct{ tests, items, nameBytes int }

func (y *yield) add(items []item) {
	y.tests++
	y.items += len(items)
	for i := range items {
		y.nameBytes += len(items[i].Name)
	}
}

// A contest is one way to draw slices, written for each tool.
type contest struct {
	name   string
	gombat func(*mbt.T) []item
	rapid  *rapid.Generator[[]item]
}

// contests gives both tools the same bounds, or by reflection none. rapid's generators are built
// once, outside its tests, except in the contest that is named inline.
func contests() []contest {
	ids, prices, flags := rapid.IntRange(0, maxID), rapid.Float64Range(0, maxPrice), rapid.Bool()
	names := rapid.StringOfN(rapid.RuneFrom([]rune(letters)), 0, maxName, -1)
	rapidItem := func(t *rapid.T) item {
		return item{ids.Draw(t, "id"), names.Draw(t, "name"), prices.Draw(t, "price"), flags.Draw(t, "gift")}
	}
	gombatItem := func(t *mbt.T) item {
		return item{t.Int("id", 0, maxID), t.String("name", letters, 0, maxName), t.Float64("price", 0, maxPrice), t.Bool("gift")}
	}
	inlineItem := func(t *rapid.T) item {
		return item{
			rapid.IntRange(0, maxID).Draw(t, "id"),
			rapid.StringOfN(rapid.RuneFrom([]rune(letters)), 0, maxName, -1).Draw(t, "name"),
			rapid.Float64Range(0, maxPrice).Draw(t, "price"),
			rapid.Bool().Draw(t, "gift"),
		}
	}
	return []contest{
		sliceContest("Slice", gombatItem, rapidItem),
		sliceContest("Slice, inline", gombatItem, inlineItem),
		sliceContest("Slice, two fields",
			func(t *mbt.T) item { return item{ID: t.Int("id", 0, maxID), Gift: t.Bool("gift")} },
			func(t *rapid.T) item { return item{ID: ids.Draw(t, "id"), Gift: flags.Draw(t, "gift")} }),
		{"Any", func(t *mbt.T) []item { return mbt.Any[[]item](t, "items") }, rapid.Make[[]item]()},
	}
}

func sliceContest(name string, gombatItem func(*mbt.T) item, rapidItem func(*rapid.T) item) contest {
	return contest{
		name,
		func(t *mbt.T) []item { return mbt.Slice(t, "items", 0, maxItems, gombatItem) },
		rapid.SliceOfN(rapid.Custom(rapidItem), 0, maxItems),
	}
}

func (c contest) runGombat(tb testing.TB, y *yield, tests int) {
	property := mbt.Property(c.name, func(t *mbt.T) { y.add(c.gombat(t)) })
	result, err := mbt.Explore(tb.Context(), property, mbt.Tests(tests), mbt.Workers(1))
	if err != nil || len(result.Failures) > 0 {
		tb.Fatal(err, result)
	}
}

func (c contest) runRapid(tb testing.TB, y *yield, tests int) {
	if err := flag.Set("rapid.checks", strconv.Itoa(tests)); err != nil {
		tb.Fatal(err)
	}
	rapid.Check(tb, func(t *rapid.T) { y.add(c.rapid.Draw(t, "items")) })
}

// BenchmarkValues runs b.N tests of each contest under each tool.
func BenchmarkValues(b *testing.B) {
	for _, c := range contests() {
		measure := func(tool string, run func(testing.TB, *yield, int)) {
			b.Run(c.name+"/"+tool, func(b *testing.B) {
				b.ReportAllocs()
				var y yield
				run(b, &y, b.N)
				b.ReportMetric(float64(y.items)/b.Elapsed().Seconds(), "elements/s")
			})
		}
		measure("Gombat", c.runGombat)
		measure("rapid", c.runRapid)
	}
}

// A cost is what a tool has drawn in some rounds, and what it has used for that.
type cost struct {
	yield
	cpu         time.Duration
	allocations uint64
}

func (c *cost) nsPerItem() float64 { return float64(c.cpu) / float64(c.items) }

// addRound runs some tests. It collects their garbage too, so that the other tool does not pay for it.
func (c *cost) addRound(t *testing.T, run func(testing.TB, *yield, int), tests int) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start, earlierTests := cpuTime(t), c.tests
	run(t, &c.yield, tests)
	runtime.GC()
	c.cpu += cpuTime(t) - start
	runtime.ReadMemStats(&after)
	c.allocations += after.Mallocs - before.Mallocs
	if c.tests-earlierTests != tests || c.items == 0 {
		t.Fatalf("%d tests were asked for; %d ran, and %d elements were drawn", tests, c.tests-earlierTests, c.items)
	}
}

func cpuTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// TestCompareValues measures processor time, which other work on the machine hardly changes. The
// tools take turns, so that they share what noise is left.
func TestCompareValues(t *testing.T) {
	// With a second processor, the garbage collector would fill its idle time, and that would count.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	rounds, gombatTests, rapidTests := 1, 50, 50
	if *compare {
		rounds, gombatTests, rapidTests = 15, 20_000, 5_000
		fmt.Println("| | ns an element | allocations an element | elements a test | bytes a name | elements a second, rapid = 1 |\n|---|--:|--:|--:|--:|--:|")
	}
	for _, c := range contests() {
		var ofGombat, ofRapid cost
		for range rounds {
			ofGombat.addRound(t, c.runGombat, gombatTests)
			ofRapid.addRound(t, c.runRapid, rapidTests)
		}
		if *compare {
			ofGombat.print(c.name+": Gombat", &ofRapid)
			ofRapid.print(c.name+": rapid", &ofRapid)
		}
	}
}

func (c *cost) print(name string, ofRapid *cost) {
	items := float64(c.items)
	fmt.Printf("| %s | %.0f | %.1f | %.1f | %.1f | %.1f |\n", name, c.nsPerItem(), float64(c.allocations)/items,
		items/float64(c.tests), float64(c.nameBytes)/items, ofRapid.nsPerItem()/c.nsPerItem())
}

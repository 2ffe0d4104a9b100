package codecov

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/tally"
)

// The types of this file are a part of summary.json, whose keys are public.

// A Summary is what the reports say of the code.
type Summary struct {
	Share
	Curve    []Point   `json:"curve"`
	Packages []Package `json:"packages"`
}

// A Share counts statements. Percent is rounded down, so that 100 means all.
type Share struct {
	Statements int64   `json:"statements"`
	Covered    int64   `json:"covered"`
	Percent    float64 `json:"percent"`
}

// A Point has the statements that the first tests of all runs have covered.
type Point struct {
	Tests   int64 `json:"tests"`
	Covered int64 `json:"covered"`
}

// A Package is one with instrumented code.
type Package struct {
	Path string `json:"package"`
	Share
	Functions int `json:"functions"`
	// NotEntered has the exported functions first, of which the methods of unexported types are the last. It is
	// otherwise in the order of the source.
	NotEntered []Missed `json:"notEntered"`
}

// Missed is a function that no test has entered.
type Missed struct {
	Name     string `json:"name"`
	Exported bool   `json:"exported"`
	Pos      string `json:"pos"`
}

// Summary sums the coverage up, given how many tests have run in each bucket. It is nil for an ordinary build.
func (c *Coverage) Summary(tests tally.Histogram) *Summary {
	if c.IsZero() {
		return nil
	}
	s := &Summary{}
	coveredIn := make([]int64, tally.LastBucket+1)
	for _, f := range c.Files {
		if len(s.Packages) == 0 || s.Packages[len(s.Packages)-1].Path != f.Package {
			s.Packages = append(s.Packages, Package{Path: f.Package, NotEntered: []Missed{}})
		}
		p := &s.Packages[len(s.Packages)-1]
		p.addFunctions(f)
		for i, b := range f.Blocks {
			n, reached := int64(b[statements]), f.Reached[i] != 0
			p.add(n, reached)
			s.add(n, reached)
			coveredIn[f.Reached[i]] += n
		}
	}
	for _, p := range s.Packages {
		slices.SortStableFunc(p.NotEntered, func(a, b Missed) int { return b.rank() - a.rank() })
	}
	s.Curve = curve(tests, coveredIn)
	return s
}

func (s *Share) add(statements int64, reached bool) {
	s.Statements += statements
	if reached {
		s.Covered += statements
	}
	s.Percent = 100
	if s.Covered < s.Statements {
		s.Percent = float64(1000*s.Covered/s.Statements) / 10
	}
}

func (p *Package) addFunctions(f *File) {
	p.Functions += len(f.Functions)
	for _, function := range f.Functions {
		if f.Reached[function.Entry] == 0 {
			exported := token.IsExported(function.Name[strings.LastIndex(function.Name, ".")+1:])
			p.NotEntered = append(p.NotEntered, Missed{function.Name, exported, fmt.Sprintf("%s:%d", f.Name, function.Line)})
		}
	}
}

// rank puts the exported methods of unexported types in the middle. Some are a package's API, behind an interface,
// but most only serve its own code.
func (m Missed) rank() int {
	switch {
	case !m.Exported:
		return 0
	case !token.IsExported(strings.TrimLeft(m.Name, "(*")):
		return 1
	}
	return 2
}

// curve has a point at the end of each bucket that has tests.
func curve(tests tally.Histogram, coveredIn []int64) []Point {
	points, sum := []Point{}, Point{}
	for bucket := int(tally.TraceFileBucket); bucket < min(len(tests), len(coveredIn)); bucket++ {
		sum.Tests, sum.Covered = sum.Tests+tests[bucket], sum.Covered+coveredIn[bucket]
		if tests[bucket] > 0 {
			points = append(points, sum)
		}
	}
	return points
}

// Functions returns the number of all functions, and of those that no test has entered.
func (s *Summary) Functions() (all, notEntered int) {
	for _, p := range s.Packages {
		all, notEntered = all+p.Functions, notEntered+len(p.NotEntered)
	}
	return all, notEntered
}

// ByUrgency returns the packages, those with the most exported functions that no test has entered first.
func (s *Summary) ByUrgency() []Package {
	exported := func(p Package) int {
		n, _ := slices.BinarySearchFunc(p.NotEntered, 0, func(m Missed, rank int) int { return rank - m.rank() })
		return n
	}
	return slices.SortedStableFunc(slices.Values(s.Packages), func(a, b Package) int {
		return cmp.Or(exported(b)-exported(a), len(b.NotEntered)-len(a.NotEntered))
	})
}

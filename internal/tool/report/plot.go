package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gombat/gombat/internal/engine/runner"
)

// The area within a plot's axes, in the units of its viewBox.
const plotLeft, plotRight, plotTop, plotBottom = 46.0, 440.0, 12.0, 162.0

// A plot shows figures against the number of tests, on a logarithmic axis.
type plot struct {
	Title  string
	X, Y   []tick
	Series []series
}

type tick struct {
	At    float64
	Label string
}

type series struct {
	Name, Class string
	Points      string // of a polyline
	EndX, EndY  float64
}

// plotsOf returns the plots of coverage and of warnings. Metrics with nothing to cover are left out.
func plotsOf(curve []Point, shares []share) []plot {
	if len(curve) < 2 {
		return nil
	}
	covered := newPlot("Coverage", curve, 100, 25, "%")
	for i, metric := range runner.Metrics() {
		if shares[i].All > 0 {
			covered.add(metricName(metric), string(metric), curve, 100, func(p Point) float64 { return p.Percent[metric] })
		}
	}
	most := slices.MaxFunc(curve, func(a, b Point) int { return a.Warnings - b.Warnings }).Warnings
	step := roundStep(most)
	top := max((most+step-1)/step, 1) * step
	warned := newPlot("Warnings", curve, top, step, "")
	warned.add("warnings", "warnings", curve, top, func(p Point) float64 { return float64(p.Warnings) })
	return []plot{covered, warned}
}

// roundStep returns the smallest step among 1, 2, 5, 10, 20, ... for which 5*step >= most.
func roundStep(most int) int {
	for decade := 1; ; decade *= 10 {
		for _, step := range []int{decade, 2 * decade, 5 * decade} {
			if 5*step >= most {
				return step
			}
		}
	}
}

func plotX(tests float64, curve []Point) float64 {
	return math.Round(plotLeft + (plotRight-plotLeft)*math.Log(tests)/math.Log(float64(curve[len(curve)-1].Tests)))
}

func plotY(value float64, top int) float64 {
	return math.Round(10*(plotBottom-(plotBottom-plotTop)*value/float64(top))) / 10
}

func newPlot(title string, curve []Point, top, step int, unit string) plot {
	p := plot{Title: title}
	for tests := 1.0; tests <= float64(curve[len(curve)-1].Tests); tests *= 10 {
		p.X = append(p.X, tick{plotX(tests, curve), strings.ReplaceAll(humanize.SI(tests, ""), " ", "")})
	}
	for value := 0; value <= top; value += step {
		p.Y = append(p.Y, tick{plotY(float64(value), top), fmt.Sprint(value, unit)})
	}
	return p
}

func (p *plot) add(name, class string, curve []Point, top int, value func(Point) float64) {
	s := series{Name: name, Class: class}
	for _, point := range curve {
		s.EndX, s.EndY = plotX(float64(point.Tests), curve), plotY(value(point), top)
		s.Points += fmt.Sprintf("%g,%g ", s.EndX, s.EndY)
	}
	p.Series = append(p.Series, s)
}

// A count is stable once the run has stableFactor times as many tests as when the count last changed.
const stableFactor = 10

// trend says since when the number of warnings has not changed, and what follows from that.
func trend(curve []Point) string {
	if len(curve) < 2 {
		return ""
	}
	i, last := len(curve)-1, curve[len(curve)-1]
	for i > 0 && curve[i-1].Warnings == last.Warnings {
		i--
	}
	since, all := humanize.Comma(curve[i].Tests), humanize.Comma(last.Tests)
	switch {
	case last.Warnings == 0 && i == 0:
		return "There was no warning at any point."
	case last.Warnings == 0:
		return fmt.Sprintf("There has been no warning since test %s of %s.", since, all)
	case i == len(curve)-1:
		return fmt.Sprintf("The number of warnings was still changing after test %s of %s. More tests may remove some.", humanize.Comma(curve[i-1].Tests), all)
	}
	text := fmt.Sprintf("The number of warnings has stayed at %d since test %s of %s. ", last.Warnings, since, all)
	if last.Tests/stableFactor >= curve[i].Tests && last.Tests >= stableFactor*stableFactor {
		return text + "More tests are unlikely to change it: look at the model."
	}
	return text + "That is not long: more tests may remove some."
}

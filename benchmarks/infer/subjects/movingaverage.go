package subjects

import (
	"errors"
	"math"

	"github.com/gombat/gombat/mbt"
)

const (
	peakFromZero   fault = iota // the search for the greatest sample starts at 0
	shrinkDropsOne              // a narrower window drops one sample at most
)

var errNoSamples = errors.New("no samples")

// A movingAverage gives statistics of the latest samples.
type movingAverage struct {
	fixes
	width   int
	samples []float64
	sum     float64
}

func (a *movingAverage) add(x float64) {
	a.samples = append(a.samples, x)
	a.sum += x
	a.trim()
}

func (a *movingAverage) resize(width int) {
	a.width = width
	a.trim()
}

func (a *movingAverage) trim() {
	for again := true; again && len(a.samples) > a.width; again = a.mends(shrinkDropsOne) {
		a.sum -= a.samples[0]
		a.samples = a.samples[1:]
	}
}

func (a *movingAverage) reset() { a.samples, a.sum = nil, 0 }

func (a *movingAverage) mean() (float64, error) {
	if len(a.samples) == 0 {
		return 0, errNoSamples
	}
	return a.sum / float64(len(a.samples)), nil
}

// extremes are the least and the greatest sample.
type extremes struct{ Min, Max float64 }

// extremes needs a sample.
func (a *movingAverage) extremes() extremes {
	e := extremes{Min: math.MaxFloat64}
	if a.mends(peakFromZero) {
		e.Max = -math.MaxFloat64
	}
	for _, x := range a.samples {
		e = extremes{min(e.Min, x), max(e.Max, x)}
	}
	return e
}

func movingAverageModel(fixed fixes, log *transcript) mbt.Runnable {
	width := func(t *mbt.T) int { return t.Int("width", 1, 8) }
	m := newModel("movingaverage", log, func(t *mbt.T) *movingAverage { return &movingAverage{fixes: fixed, width: width(t)} })
	observe(m, "width", func(a *movingAverage) int { return a.width })
	observe(m, "samples", func(a *movingAverage) []float64 { return a.samples })
	observe(m, "sum", func(a *movingAverage) float64 { return a.sum })
	m.Transition("add").Weight(3).Do(func(a *movingAverage, t *mbt.T) { a.add(t.Float64("x", -100, 100)) })
	m.Transition("resize").Do(func(a *movingAverage, t *mbt.T) { a.resize(width(t)) })
	m.Transition("reset").Do(func(a *movingAverage, _ *mbt.T) { a.reset() })
	m.Transition("mean").Catch(errNoSamples, "").Try(func(a *movingAverage, t *mbt.T) error {
		mean, err := a.mean()
		record(m, t, mean)
		return m.returned(err)
	})
	m.Transition("extremes").When("has samples", func(a *movingAverage) bool { return len(a.samples) > 0 }).
		Do(func(a *movingAverage, t *mbt.T) { record(m, t, a.extremes()) })
	return m.Model
}

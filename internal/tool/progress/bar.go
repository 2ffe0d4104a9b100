package progress

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/campaign"
)

const (
	barSteps = 1000
	// trimmings is the width of the percentage, the bar's edges and the spaces around them.
	trimmings = 10
	// fullText is the width that the figures usually need.
	fullText             = 61
	narrowBar, widestBar = 4, 40
	defaultWidth         = 80
)

// draw shows the bar on one line. A line that wraps could not be drawn over.
func (s *Screen) draw(p campaign.Progress, rate float64, left string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	width, _, _ := term.GetSize(int(s.out.Fd()))
	width = cmp.Or(width, defaultWidth)
	barWidth := min(max(width-trimmings-fullText, narrowBar), widestBar)
	if s.bar == nil || width != s.width {
		s.clear()
		s.width, s.bar = width, progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(s.out),
			progressbar.OptionSetWidth(barWidth), progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionUseANSICodes(true),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	s.bar.Describe(figures(p, rate, left, width-trimmings-barWidth))
	_ = s.bar.Set(min(int(p.Done*barSteps), barSteps-1)) // a full bar would stop drawing
}

// figures returns the most important ones that fit in a width.
func figures(p campaign.Progress, rate float64, left string, width int) string {
	parts := []string{
		text.Count(p.Failures, "failure"), left + " left", brief(float64(p.Tests)) + " tests",
		fmt.Sprintf("%.0f%% covered", math.Floor(p.Coverage)), brief(rate) + " steps/s",
	}
	for i := range slices.Backward(parts) {
		if message := strings.Join(parts[:i+1], ", "); len(message) <= width {
			return message
		}
	}
	return ""
}

// brief writes a number in three characters at most, and a prefix.
func brief(n float64) string {
	scaled, prefix := humanize.ComputeSI(math.Round(n))
	if scaled >= 10 {
		scaled = math.Floor(scaled)
	}
	return humanize.FtoaWithDigits(scaled, 1) + prefix
}

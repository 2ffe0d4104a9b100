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
	// decorationWidth is the width of the percentage, the bar's edges and the spaces around them.
	decorationWidth = 10
	// figuresWidth is the width that the figures usually need.
	figuresWidth         = 61
	narrowBar, widestBar = 4, 40
	defaultWidth         = 80
)

// draw shows the bar on one line. A line that wraps could not be drawn over.
func (s *Screen) draw(p campaign.Progress, rate float64, left string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	width, _, _ := term.GetSize(int(s.out.Fd()))
	width = cmp.Or(width, defaultWidth)
	barWidth := min(max(width-decorationWidth-figuresWidth, narrowBar), widestBar)
	if s.bar == nil || width != s.width {
		s.clear()
		s.width, s.bar = width, progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(s.out),
			progressbar.OptionSetWidth(barWidth), progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionUseANSICodes(true),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	s.bar.Describe(statusText(p, rate, left, width-decorationWidth-barWidth))
	_ = s.bar.Set(min(int(p.Done*barSteps), barSteps-1)) // a full bar would stop drawing
}

// statusText returns as many figures as fit in a width, the most important first.
func statusText(p campaign.Progress, rate float64, left string, width int) string {
	parts := []string{
		text.Count(p.Failures, "failure"), left + " left", withSIPrefix(float64(p.Tests)) + " tests",
	}
	if !p.OnlyProperties {
		parts = append(parts, fmt.Sprintf("%.0f%% covered", math.Floor(p.Coverage)), withSIPrefix(rate)+" steps/s")
	}
	for i := range slices.Backward(parts) {
		if message := strings.Join(parts[:i+1], ", "); len(message) <= width {
			return message
		}
	}
	return ""
}

// withSIPrefix writes a number in at most three characters, followed by an SI prefix.
func withSIPrefix(n float64) string {
	scaled, prefix := humanize.ComputeSI(math.Round(n))
	if scaled >= 10 {
		scaled = math.Floor(scaled)
	}
	return humanize.FtoaWithDigits(scaled, 1) + prefix
}

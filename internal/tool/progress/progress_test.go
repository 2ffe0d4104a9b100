package progress

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gombat/gombat/internal/tool/campaign"
)

func TestFiguresFitTheirWidth(t *testing.T) {
	p := campaign.Progress{Tests: 50_123, Failures: 2, Coverage: 99.9}
	for width, want := range map[int]string{
		80: "2 failures, 5s left, 50k tests, 99% covered, 1.4M steps/s",
		40: "2 failures, 5s left, 50k tests",
		10: "2 failures",
		-3: "",
	} {
		if got := statusText(p, 1.44e6, "5s", width); got != want {
			t.Errorf("in %d columns: %q, want %q", width, got, want)
		}
	}
}

func TestLogOfADayIsShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "log")
		file, err := os.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close() //nolint:errcheck // what was written is checked below
		const day = 24 * 60 * 60
		screen := New(file, true)
		for second := range int64(day) {
			screen.Progress(campaign.Progress{Steps: 100 * second, Done: float64(second) / day, Elapsed: time.Duration(second) * time.Second})
			time.Sleep(time.Second)
		}
		if _, err := file.Seek(0, 0); err != nil {
			t.Fatal(err)
		}
		lines := 0
		for decoder := json.NewDecoder(file); decoder.More(); lines++ {
			var line struct{ StepsPerSecond int }
			if err := decoder.Decode(&line); err != nil || line.StepsPerSecond != 100 {
				t.Fatalf("line %d has %+v (%v), want 100 steps a second", lines+1, line, err)
			}
		}
		if lines < 100 || lines > 200 {
			t.Errorf("%d lines, want one in about ten minutes", lines)
		}
	})
}

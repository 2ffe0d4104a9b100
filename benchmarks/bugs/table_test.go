package main

import (
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

func TestRowsCountMissesAndTakeMediansOfFinds(t *testing.T) {
	var out strings.Builder
	bug := trial.Bug{Name: "ring", Shortest: 7}
	printRow(&out, bug, "rapid", []trial.Outcome{
		{Found: true, Steps: 30, Time: 2 * time.Millisecond, Replays: 100, Length: 9},
		{Steps: 5000, Capped: true},
		{Found: true, Steps: 10, Time: time.Millisecond, Replays: 300, Length: 7},
	})
	printRow(&out, bug, "gopter", []trial.Outcome{{Steps: 5000}})
	want := "| ring (7) | rapid | 2/3, 1 capped | 20 | 1.50 ms | 1/2 | 200 |\n" +
		"| ring (7) | gopter | 0/1 | | | | |\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

package main

import (
	"strings"
	"testing"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

func TestTablesCountMissesWithAllTheirSteps(t *testing.T) {
	tools := []trial.Tool{{Name: "gombat"}, {Name: "rapid"}, {Name: "gopter"}}
	rows := []row{
		{trial.Bug{Name: "ring", Shortest: 7}, map[string]runs{
			"gombat": {{Found: true, Steps: 40, Replays: 100, Length: 9}, {Steps: 5000, Capped: true}, {Found: true, Steps: 10, Replays: 300, Length: 7}},
			"rapid":  {{Found: true, Steps: 20, Replays: 5, Length: 7}},
			"gopter": {{Steps: 5000}},
		}},
		{trial.Bug{Name: "tree", Shortest: 2}, map[string]runs{
			"gombat": {{Found: true, Steps: 10, Length: 2}},
			"rapid":  {{Found: true, Steps: 80, Length: 2}},
			"gopter": {{Found: true, Steps: 50, Length: 2}},
		}},
	}
	var out strings.Builder
	printSearchRow(&out, tools, rows[0])
	printSearchRow(&out, tools, row{trial.Bug{Name: "pool", Shortest: 3}, map[string]runs{"gombat": {{Found: true, Steps: 8}}}})
	printShrinking(&out, tools, rows)
	printSummary(&out, tools, rows)
	for _, want := range []string{
		"| ring (7) | 2/3, 40 (1 capped) | 1/1, 20 | 0/1, ≥5000 |",
		"| pool (3) | 1/1, 8 | | |",
		"| ring (7) | 1/2 in 200 | 1/1 in 5 | not found |",
		"| gombat | 20 | 1 of 4 |",
		"| rapid | 40 | 0 of 2 |",
		"| gopter | ≥500 | 1 of 2 |",
		"| ring | 40 | 20 (rapid) | 2.00 |",
		"| tree | 10 | 50 (gopter) | 0.20 |",
	} {
		if !strings.Contains(out.String(), want+"\n") {
			t.Errorf("no row %q in\n%s", want, &out)
		}
	}
}

package main

import (
	"slices"
	"testing"
)

func TestEveryOracleGetsTheSameCallsAndAcceptsTheCorrectList(t *testing.T) {
	const tests, steps = 300, 30
	var logs [3]callLog
	for i, o := range []oracle{unchecked, concrete, abstract} {
		failed, err := randomSuite(1, tests, steps).fails(o(func() *list { return newList(noFault, &logs[i]) }))
		if failed || err != nil {
			t.Fatalf("oracle %d: failed %t, error %v", i, failed, err)
		}
		if len(logs[i]) != tests*(1+steps) || !slices.Equal(logs[i], logs[0]) {
			t.Errorf("oracle %d made %d calls; want the same %d as the first", i, len(logs[i]), tests*(1+steps))
		}
	}
}

func TestSameMutantsDieAtThePapersSizes(t *testing.T) {
	for i, paper := range paperTable1 {
		onFields, onVariable, err := killedBothWays(randomSuite(i+1, paper.tests, shortTest))
		if err != nil || len(onFields) == 0 || !slices.Equal(onFields, onVariable) {
			t.Errorf("suite %d: killed %v on the fields and %v on the variable, error %v", i+1, onFields, onVariable, err)
		}
	}
}

func TestDefaultBudgetKillsAllButTheEquivalentMutant(t *testing.T) {
	var want []fault
	for _, m := range mutants {
		if !m.equivalent {
			want = append(want, m.fault)
		}
	}
	onFields, onVariable, err := killedBothWays(defaultSuite(1))
	if err != nil || !slices.Equal(onFields, want) || !slices.Equal(onVariable, want) {
		t.Errorf("killed %v on the fields and %v on the variable, error %v; want %v", onFields, onVariable, err, want)
	}
}

func TestAssertionLinesAreTheAddedAndChangedCode(t *testing.T) {
	const baseline = "package p\n\nfunc a() {\n\tcall()\n\tother()\n}\n"
	const source = "package p\n\nimport (\n\t\"x\"\n)\n\nfunc b() {\n\t// why\n\tsave()\n\n\tcall()\n\tcall()\n\tcheck(other())\n}\n"
	if got := assertionLines(source, baseline); got != 3 {
		t.Errorf("got %d lines, want 3: save, the second call, and check", got)
	}
}

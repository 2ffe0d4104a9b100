// Oracles repeats the experiment of Yoonsik Cheon, "Abstraction in Assertion-Based
// Test Oracles" (2007): does an oracle on a model variable find the same faults as
// one on the concrete fields, and at what cost? It prints the paper's two tables
// beside the paper's figures.
//
//	go run ./oracles
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"text/tabwriter"
	"time"
)

func main() {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, table := range []func(io.Writer) error{printKills, printMutants, printTimes} {
		if err := table(w); err != nil {
			log.Fatal(err)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "Lines of assertions: %d on the fields, %d on the variable (paper: %d and %d)\n",
		assertionLines(concreteSource, uncheckedSource), assertionLines(abstractSource, uncheckedSource),
		paperConcreteLines, paperAbstractLines)
	if err := w.Flush(); err != nil {
		log.Fatal(err)
	}
}

func printKills(w io.Writer) error {
	fmt.Fprintf(w, "Table 1. Mutants killed, of f = %d, by tests of %d calls: k1 on the fields, k2 on the variable\n", len(mutants), shortTest)
	fmt.Fprintln(w, "suite\ttests\tk1\tk2\tk1/f\tk2/f\tk2/k1\tsame mutants\tpaper k/f")
	var sum1, sum2 float64
	f := float64(len(mutants))
	for i, paper := range paperTable1 {
		dead1, dead2, err := killedBothWays(randomSuite(i+1, paper.tests, shortTest))
		if err != nil {
			return err
		}
		k1, k2 := float64(len(dead1)), float64(len(dead2))
		sum1, sum2 = sum1+k1, sum2+k2
		fmt.Fprintf(w, "%d\t%d\t%.0f\t%.0f\t%.2f\t%.2f\t%.2f\t%t\t%.2f\n",
			i+1, paper.tests, k1, k2, k1/f, k2/f, k2/k1, slices.Equal(dead1, dead2), float64(paper.killed)/f)
	}
	tried := f * float64(len(paperTable1))
	fmt.Fprintf(w, "mean\t\t\t\t%.2f\t%.2f\t%.2f\t\t%.2f\n", sum1/tried, sum2/tried, sum2/sum1, paperKillRate)
	return nil
}

func printMutants(w io.Writer) error {
	dead1, dead2, err := killedBothWays(defaultSuite(1))
	if err != nil {
		return err
	}
	fmt.Fprintln(w, "The mutants, under Gombat's default search and budget")
	fmt.Fprintln(w, "replaced\tchange\tequivalent\tkilled on the fields\ton the variable")
	for _, m := range mutants {
		fmt.Fprintf(w, "%s\t%s\t%t\t%t\t%t\n", m.kind, m.change, m.equivalent, slices.Contains(dead1, m.fault), slices.Contains(dead2, m.fault))
	}
	return nil
}

func killedBothWays(s suite) (onFields, onVariable []fault, err error) {
	onFields, err = s.killed(concrete)
	if err != nil {
		return nil, nil, err
	}
	onVariable, err = s.killed(abstract)
	return onFields, onVariable, err
}

// The paper's suites are so short that starting a run is a large part of their time,
// which hides the oracles' cost. One long suite shows it.
const (
	longTests, longSteps    = 1000, 100
	shortRounds, longRounds = 200, 40
)

func printTimes(w io.Writer) error {
	fmt.Fprintf(w, "Table 2. Least time in µs, of %d rounds (long: %d): t1 on the fields, t2 on the variable, t3 unchecked\n", shortRounds, longRounds)
	fmt.Fprintln(w, "suite\ttests × calls\tt1\tt2\tt3\tt2/t1\tt1/t3\tpaper t2/t1\tpaper t1/t3")
	var sumVariable, sumChecks float64
	for i, paper := range paperTable2 {
		t, err := randomSuite(i+1, paper.tests, shortTest).fastest(shortRounds, concrete, abstract, unchecked)
		if err != nil {
			return err
		}
		sumVariable, sumChecks = sumVariable+ratio(t[1], t[0]), sumChecks+ratio(t[0], t[2])
		fmt.Fprintf(w, "%d\t%d × %d\t%s\t%.2f\t%.2f\n", i+1, paper.tests, shortTest, timeColumns(t), paper.variable, paper.checks)
	}
	n := float64(len(paperTable2))
	fmt.Fprintf(w, "mean\t\t\t\t\t%.2f\t%.2f\t%.2f\t%.2f\n", sumVariable/n, sumChecks/n, paperVariableRatio, paperChecksRatio)

	t, err := randomSuite(1, longTests, longSteps).fastest(longRounds, concrete, abstract, unchecked)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "long\t%d × %d\t%s\n", longTests, longSteps, timeColumns(t))
	return nil
}

func timeColumns(t []time.Duration) string {
	return fmt.Sprintf("%d\t%d\t%d\t%.2f\t%.2f", t[0].Microseconds(), t[1].Microseconds(), t[2].Microseconds(), ratio(t[1], t[0]), ratio(t[0], t[2]))
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

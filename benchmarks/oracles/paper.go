package main

// The figures that the paper prints. Nothing here is measured.

// paperTable1 has the mutants killed, of 10: the same number with either oracle.
var paperTable1 = []struct{ tests, killed int }{{32, 8}, {36, 8}, {38, 6}, {53, 9}, {65, 8}}

// paperTable2 has t2/t1 and t1/t3.
var paperTable2 = []struct {
	tests            int
	variable, checks float64
}{{68, 1.00, 10.05}, {86, 1.04, 12.05}, {92, 1.06, 7.33}, {113, 1.00, 6.40}, {127, 0.97, 8.50}}

const (
	paperKillRate      = 0.78
	paperVariableRatio = 1.01
	paperChecksRatio   = 8.87
	paperConcreteLines = 48
	paperAbstractLines = 38
)

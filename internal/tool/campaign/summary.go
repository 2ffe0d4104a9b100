package campaign

import (
	"math"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/tool/codecov"
)

// The types of this file are the format of summary.json, whose keys are public.

const summaryVersion = 1

type summary struct {
	Version  int              `json:"version"`
	Complete bool             `json:"complete"`
	Shard    string           `json:"shard,omitzero"`
	Missing  []int            `json:"missing,omitempty"`
	Runs     []runSummary     `json:"runs"`
	Code     *codecov.Summary `json:"code,omitzero"`
}

type runSummary struct {
	Package  string                      `json:"package"`
	Test     string                      `json:"test"`
	Model    string                      `json:"model"`
	Seed     uint64                      `json:"seed,string"`
	Tests    int64                       `json:"tests"`
	Steps    int64                       `json:"steps"`
	Failures []failureSummary            `json:"failures"`
	Warnings []warningSummary            `json:"warnings"`
	Coverage map[coverage.Metric]float64 `json:"coverage"`
	Unmet    []string                    `json:"unmet,omitempty"`
	Skipped  *string                     `json:"skipped,omitzero"`
	GaveUp   string                      `json:"gaveUp,omitzero"`
	// SkippedTests is how many of Tests were skipped by their Setup.
	SkippedTests int64 `json:"skippedTests,omitzero"`
	// NotCounted lists the metrics whose coverage is 0 because the model is too large to count them.
	NotCounted []coverage.Metric `json:"notCounted,omitempty"`
	// UncheckedTests is how many of Tests ended with calls that had too many orders to be checked.
	UncheckedTests int64 `json:"uncheckedTests,omitzero"`
	// Faults says how often each has fired.
	Faults   []faultSummary   `json:"faults,omitempty"`
	Overlaps []overlapSummary `json:"overlaps,omitempty"`
}

type faultSummary struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
}

type overlapSummary struct {
	Transitions []string `json:"transitions"`
	Count       int64    `json:"count"`
}

type failureSummary struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Pos     string `json:"pos,omitzero"`
	Count   int64  `json:"count"`
	Steps   int    `json:"steps"`
	File    string `json:"file,omitzero"`
	Flaky   bool   `json:"flaky,omitzero"`
	Stack   string `json:"stack,omitzero"`
	Output  string `json:"output,omitzero"`
	// Others are further ways to reach the same bug.
	Others []waySummary `json:"others,omitempty"`
}

type waySummary struct {
	Message string `json:"message"`
	Steps   int    `json:"steps"`
	File    string `json:"file,omitzero"`
}

type warningSummary struct {
	Kind       coverage.Kind `json:"kind"`
	Model      string        `json:"model"`
	State      string        `json:"state,omitzero"`
	Transition string        `json:"transition,omitzero"`
	Guard      string        `json:"guard,omitzero"`
	Pos        string        `json:"pos"`
	Message    string        `json:"message"`
}

func summaryOf(s *State) summary {
	out := summary{Version: summaryVersion, Complete: s.Complete, Missing: s.Missing, Code: s.codeSummary()}
	if s.isOneShard() {
		out.Shard = s.Shard.String()
	}
	for _, r := range s.Runs {
		total, report := r.Total(), r.Coverage()
		run := runSummary{
			Package: r.Package, Test: r.Test, Model: r.Model, Seed: *r.Settings.Seed, Tests: total.Tests, Steps: total.Steps,
			Failures: []failureSummary{}, Warnings: []warningSummary{}, Coverage: map[coverage.Metric]float64{},
			Unmet: s.Unmet(r), GaveUp: r.GaveUp, SkippedTests: total.Skips, UncheckedTests: total.Unchecked,
		}
		for _, item := range report.Items(coverage.Faults) {
			run.Faults = append(run.Faults, faultSummary{item.Fault, item.Count})
		}
		for _, item := range report.Items(coverage.OverlappingPairs) {
			run.Overlaps = append(run.Overlaps, overlapSummary{[]string{item.Transition, item.Next}, item.Count})
		}
		if !r.allCounts().HasAllPairs() {
			run.NotCounted = []coverage.Metric{coverage.Pairs}
		}
		if total.Skipped() {
			run.Skipped = &total.Skip.Message
		}
		for _, f := range r.Failures() {
			var others []waySummary
			for _, way := range f.Others {
				others = append(others, waySummary{way.Message, way.Trace.Taken(), way.File})
			}
			run.Failures = append(run.Failures, failureSummary{
				Kind: string(f.Kind), Message: f.Message, Pos: string(f.Pos), Count: f.Count, Steps: f.Trace.Taken(),
				File: f.File, Flaky: f.Flaky != "", Stack: f.Stack, Output: f.Output, Others: others,
			})
		}
		for _, w := range r.Warnings() {
			run.Warnings = append(run.Warnings, warningSummary{w.Kind, w.Model, w.State, w.Transition, w.Guard, w.Pos, w.Message})
		}
		for _, metric := range runner.Metrics() {
			run.Coverage[metric] = math.Floor(report.Percent(metric)*10) / 10
		}
		out.Runs = append(out.Runs, run)
	}
	return out
}

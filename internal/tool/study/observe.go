package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/report"
	"github.com/gombat/gombat/internal/tool/suite"
)

// ObserveOptions are the flags of mbtrun observe. Of the campaign's options, it uses Out, Seed and
// Flags.Steps.
type ObserveOptions struct {
	*campaign.Options
	MaxStates, MaxArgs int
	// Generated is how many generated tests to add to the suite, or 0 for the default.
	Generated int
	// Combine names the variables of one more machine.
	Combine                             []string
	OnlyState, OnlyTransition, OnlyTest *regexp.Regexp
}

// Observe extracts a model's observer abstractions, writes them into a folder, and returns
// a summary for the terminal.
func Observe(ctx context.Context, single *campaign.SingleRun, o *ObserveOptions, log zerolog.Logger) (summary string, err error) {
	s := &observer{ObserveOptions: o, single: single, log: log}
	var leftOut string
	s.files, leftOut = sequentialFiles(single.Files)
	if leftOut != "" {
		s.note(leftOut)
	}
	s.Explorer = observe.NewExplorer(s.limits(), s.probe)
	observation, err := s.observe(ctx)
	if err != nil {
		return "", err
	}
	if err := writeObservation(ctx, o.Out, observation); err != nil {
		return "", err
	}
	return summariseObservation(observation, o.Out), nil
}

// An observer is one call of Observe.
type observer struct {
	*ObserveOptions
	*observe.Explorer
	single        *campaign.SingleRun
	files         []*trace.Trace // those that can be in the suite
	log           zerolog.Logger
	lastProgress  time.Time // when the log last showed progress
	journaledLeft int       // how many more requests are to be run with a journal
	caveats       []string
}

func (s *observer) limits() observe.Limits {
	steps := s.single.Settings.Steps
	if s.Flags.Steps == 0 {
		enough := observe.DefaultSteps
		for _, t := range s.files {
			enough = max(enough, t.Len()+1)
		}
		steps = min(steps, enough)
	}
	return observe.Limits{Steps: steps, States: cmp.Or(s.MaxStates, observe.DefaultStates), Args: cmp.Or(s.MaxArgs, observe.DefaultArgs)}
}

func (s *observer) observe(ctx context.Context) (*report.Observation, error) {
	models, err := s.single.Worker.Models(ctx)
	if err != nil {
		return nil, err
	} else if models.OfProperty() {
		return nil, errors.New("a property has nothing to observe; choose a model that has variables")
	}
	suite, machines, err := s.explore(ctx)
	if err != nil {
		return nil, err
	}
	replay, err := s.replayCommand()
	if err != nil {
		return nil, err
	}
	states, steps := s.Size()
	o := &report.Observation{
		Package: s.single.Package, Test: s.single.Test, Model: s.single.Model, Caveats: append(s.Caveats(), s.caveats...), Replay: replay,
		Explored: fmt.Sprintf("From %s: %s, of which %d explored, and %s.", suite, text.Count(states, "concrete state"), s.Finished(), text.Count(steps, "concrete step")),
	}
	for i, file := range machineFiles(machines) {
		drawn, err := report.Draw(machines[i], machineTitle(machines[i]), file)
		err = cmp.Or(ctx.Err(), err)
		if err != nil {
			return nil, err
		}
		o.Machines = append(o.Machines, drawn)
	}
	return o, nil
}

// explore runs the suite, augments it and shrinks the witnesses. It returns a description of the
// suite, and the machines.
func (s *observer) explore(ctx context.Context) (suite string, machines []*observe.Machine, err error) {
	suite, err = s.runSuite(ctx)
	if err != nil {
		return "", nil, err
	}
	// A child that Children does not declare, and no trace file launches, may yet have variables.
	if len(s.Variables()) > 0 || len(s.files) > 0 {
		if err := s.Augment(ctx); err != nil {
			return "", nil, err
		}
	}
	machines, err = s.machines()
	if err != nil {
		return "", nil, err
	}
	left, err := s.ShrinkWitnesses(ctx, machines)
	if err != nil {
		return "", nil, err
	} else if left > 0 {
		s.note(fmt.Sprintf("The witnesses of %s far from the start were not shrunk, and may not be the shortest; filters help.", text.Count(left, "edge")))
	}
	return suite, machines, nil
}

// runSuite runs the suite, and returns a description of it.
func (s *observer) runSuite(ctx context.Context) (suite string, err error) {
	files, generated := s.files, s.Generated
	// A saved failure is not a suite.
	if !slices.ContainsFunc(files, func(t *trace.Trace) bool { return t.Failure == "" }) {
		generated = cmp.Or(generated, observe.DefaultTests)
	}
	var names []string
	if s.OnlyTest != nil {
		files = nil
		for _, t := range s.files {
			names = append(names, filepath.Base(t.File))
			if s.OnlyTest.MatchString(filepath.Base(t.File)) {
				files = append(files, t)
			}
		}
	}
	err = s.RunSuite(ctx, len(files), func(i int) observe.Case { return observe.Case{Test: files[i]} }, func(int) bool { return true })
	filesRun := s.Tests
	if filesRun == 0 && len(s.Skips) > 0 {
		generated = cmp.Or(generated, observe.DefaultTests)
	}
	if err == nil {
		err = s.RunSuite(ctx, generated, func(i int) observe.Case { return observe.Case{Number: int64(i)} }, func(i int) bool {
			return s.OnlyTest == nil || s.OnlyTest.MatchString(fmt.Sprint("test ", i+1))
		})
	}
	if err == nil && s.Tests == 0 && len(s.Skips) > 0 {
		return "", fmt.Errorf("there is nothing to observe: Setup skips every test of the suite: %s", s.Skips[0])
	}
	if err == nil && s.Tests == 0 {
		if generated > 0 {
			names = slices.Insert(names, 0, fmt.Sprintf(`"test 1" to "test %d"`, generated))
		}
		err = fmt.Errorf("--only-test %q matches no test of the suite; it has: %s", s.OnlyTest, text.List(names, 8))
	}
	var parts []string
	if filesRun > 0 {
		parts = append(parts, text.Count(filesRun, "trace file"))
	}
	if s.Tests > filesRun {
		parts = append(parts, fmt.Sprintf("%s (seed %d)", text.Count(s.Tests-filesRun, "generated test"), *s.Seed))
	}
	return strings.Join(parts, " and "), err
}

// machines returns the exception machine, that of each variable, and that of the chosen set.
func (s *observer) machines() ([]*observe.Machine, error) {
	if len(s.Variables()) == 0 {
		return nil, fmt.Errorf("model %q has no variables, so there is nothing to observe; declare what can be seen of its state, as in\n\t"+
			`mbt.Observe(m, "empty", func(s *state) bool { return s.sut.Len() == 0 })`, s.single.Model)
	}
	machines := []*observe.Machine{s.Machine()}
	for _, v := range s.Variables() {
		machines = append(machines, s.Machine(v))
	}
	var set []observe.Variable
	for _, name := range s.Combine {
		if v, err := s.Find(name); err != nil {
			return nil, fmt.Errorf("--combine: %w", err)
		} else if !slices.Contains(set, v) {
			set = append(set, v)
		}
	}
	if len(set) > 1 {
		machines = append(machines, s.Machine(set...))
		if len(machines[len(machines)-1].States) == 0 {
			return nil, errors.New("--combine: no instance has all of these variables; take those of one model, and of the models that launch it")
		}
	}
	return machines, s.filter(machines)
}

func (s *observer) filter(machines []*observe.Machine) error {
	var states, transitions []string
	stateMatched, transitionMatched := s.OnlyState == nil, s.OnlyTransition == nil
	for _, m := range machines {
		for _, e := range m.Edges {
			if e.From.Kind == observe.Start && m.Variables != nil {
				states = append(states, fmt.Sprintf("%q", e.To))
			} else if e.From.Kind != observe.Start && m.Variables == nil {
				transitions = append(transitions, fmt.Sprintf("%q", e.Transition))
			}
		}
		stateMatched = s.OnlyState != nil && m.KeepStates(s.OnlyState) || stateMatched
		transitionMatched = s.OnlyTransition != nil && m.KeepTransitions(s.OnlyTransition) || transitionMatched
	}
	if !stateMatched {
		return fmt.Errorf("--only-state %q matches no state; some are: %s", s.OnlyState, text.List(states, 8))
	}
	if !transitionMatched {
		slices.Sort(transitions)
		return fmt.Errorf("--only-transition %q matches no edge; the transitions are: %s", s.OnlyTransition, text.List(slices.Compact(transitions), 20))
	}
	return nil
}

func (s *observer) note(caveat string) {
	if !slices.Contains(s.caveats, caveat) {
		s.caveats = append(s.caveats, caveat)
	}
}

// replayCommand returns a function that gives the command for a witness. The page is read on other
// machines, so the command builds from source, and names no path outside the page's folder.
func (s *observer) replayCommand() (func(file string) string, error) {
	race, tags, instrumented := s.Build.Race, s.Build.Tags, []string(nil)
	if s.Built != "" {
		built, err := suite.Open(s.Built)
		if err != nil {
			return nil, err
		}
		race, tags, instrumented = built.Race, built.Tags, built.Instrumented
	}
	command := "mbtrun replay --run " + text.ShellWord(text.RunPattern(s.single.Test))
	if race {
		command += " --race"
	}
	if len(tags) > 0 {
		command += " --tags " + text.ShellWord(strings.Join(tags, ","))
	}
	if len(instrumented) > 0 {
		command += " --instrument " + text.ShellWord(strings.Join(instrumented, ","))
	}
	return func(file string) string {
		return command + " " + text.ShellWord(file) + " " + text.ShellWord(s.single.Package)
	}, nil
}

func machineTitle(m *observe.Machine) string {
	return cmp.Or(strings.Join(m.Variables, "+"), "exceptions")
}

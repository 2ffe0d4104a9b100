package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
)

// resumeAs makes a stored state ready to go on, if it is the same campaign as a fresh one.
func (s *State) resumeAs(fresh *State) error {
	if d := s.difference(fresh); d != "" {
		return errors.New("it was made from " + d)
	}
	if s.Shard != fresh.Shard {
		return fmt.Errorf("it holds shard %v, not %v", s.Shard, fresh.Shard)
	}
	for i, r := range s.Runs {
		r.schedule = fresh.Runs[i].schedule
		r.Roots = r.Plus(fresh.Runs[i].Roots)
	}
	return nil
}

// difference describes the first way in which two campaigns differ, other than in shard and
// progress, or returns "".
func (s *State) difference(o *State) string {
	if d := cmp.Or(differ("other settings: --race", s.Race, o.Race), differ("other settings: --tags", s.Tags, o.Tags),
		differ("other settings: --instrument", s.Instrumented, o.Instrumented)); d != "" {
		return d
	}
	// A checkpoint of the first release has no Env, and differs in its code in any case.
	if s.Env != nil && o.Env != nil && !slices.Equal(s.Env, o.Env) {
		return "other settings of the go command: " + s.EnvBeyond(o.Env) + ", not " + o.EnvBeyond(s.Env)
	}
	if s.Code != o.Code {
		return "other code: the packages, a source file, a dependency or the Go version has changed"
	}
	if !slices.EqualFunc(s.Runs, o.Runs, func(a, b *Run) bool { return a.Name() == b.Name() }) {
		return "other settings: it has other runs; is --run the same?"
	}
	if !s.CodeCoverage.SameCode(&o.CodeCoverage) {
		return "other code: an instrumented package has changed"
	}
	d := cmp.Or(differ("duration", s.Duration, o.Duration), differ("memory limit", s.MemoryLimit, o.MemoryLimit), differ("number of shards", s.Shard.Count, o.Shard.Count))
	for i, r := range s.Runs {
		d = cmp.Or(d, r.Settings.difference(&o.Runs[i].Settings, r.Model))
	}
	if d != "" {
		d = "other settings: " + d
	}
	return d
}

// EnvBeyond lists the go command's settings that are not among some others.
func (s *State) EnvBeyond(others []string) string {
	return text.List(slices.DeleteFunc(slices.Clone(s.Env), func(setting string) bool { return slices.Contains(others, setting) }), len(s.Env))
}

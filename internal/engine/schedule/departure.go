package schedule

import (
	"fmt"
	"path"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
)

// A Site is an operation and its position, as in "Lock /src/cache.go:31". It is one string so that
// rewritten code can pass it as a constant.
type Site string

// Operation returns the name of what the code does there.
func (s Site) Operation() string {
	operation, _, _ := strings.Cut(string(s), " ")
	return operation
}

// Pos returns the position.
func (s Site) Pos() source.Pos {
	_, pos, _ := strings.Cut(string(s), " ")
	return source.Pos(pos)
}

// Line returns the position without its folder, which is the same on every machine.
func (s Site) Line() string { return path.Base(string(s.Pos())) }

func (s Site) String() string {
	if s == "" {
		return ""
	}
	return s.Operation() + " at " + s.Line()
}

// A Name identifies a goroutine within its test. The zero Name is the walk, which runs Setup and the
// actions. With an Nth of 0, it is the call of a step. Otherwise it is the Nth goroutine that was
// started during a step, from 1.
type Name struct {
	Step int `json:"step,omitzero"`
	Nth  int `json:"nth,omitzero"`
}

// IsCall reports whether the goroutine runs the call of its step.
func (n Name) IsCall() bool { return n.Step > 0 && n.Nth == 0 }

// String returns the name as a trace file has it: "0" for the walk, "3" for a call, or "3.1".
func (n Name) String() string {
	if n.Nth == 0 {
		return fmt.Sprint(n.Step)
	}
	return fmt.Sprintf("%d.%d", n.Step, n.Nth)
}

// Goroutine names a goroutine of the SUT in a message. A property has no steps to tell.
func (n Name) Goroutine(ofProperty bool) string {
	if ofProperty && n.Step > 0 {
		return fmt.Sprint("goroutine ", n.Nth)
	}
	return "goroutine " + n.String()
}

// A Departure is a decision other than the usual one. It belongs to a step: that of its goroutine if
// this is a call, and otherwise the step that began last.
type Departure struct {
	// Goroutine has come to its Point-th stop or choice in that step, from 1.
	Goroutine Name `json:"goroutine"`
	Point     int  `json:"point"`
	// At describes the site there. A replay uses it only to notice that the code has changed.
	At    string `json:"at,omitzero"`
	Kind  Kind   `json:"kind,omitzero"`
	To    Name   `json:"to,omitzero"`
	Value int    `json:"value,omitzero"`
	// Preempts says that Goroutine could have gone on. A replay ignores it.
	Preempts bool `json:"preempts,omitzero"`
}

// A Kind says what a Departure does.
type Kind uint8

// The kinds of departure.
const (
	Run    Kind = iota // goroutine To gets the turn
	Clock              // time passes until the next timer, although a goroutine could run
	Choose             // Value decides a select, the order of a map or a random number
	Await              // the walk waits for the call To before it begins the next step
	Kinds              // the number of kinds
)

// An Event is something that a timeline shows of a goroutine.
type Event struct {
	Time      int64  `json:"time"`
	Goroutine Name   `json:"goroutine"`
	Text      string `json:"text"`
	// StartedAt is the line of the go statement, for a goroutine of the SUT.
	StartedAt string `json:"startedAt,omitzero"`
	// Resumes marks an event that only says that the goroutine goes on.
	Resumes bool `json:"resumes,omitzero"`
}

// A Record is what a test's scheduler has done.
type Record struct {
	// Departures and Events are by step. There are events only if the Config has a Tick.
	Departures [][]Departure
	Events     [][]Event
	// HadChoice says that some decision could have gone another way.
	HadChoice bool
	// Divergence says where the test first left the departures of its plan, or is "".
	Divergence string
}

// depart records a decision at the latest point of a goroutine.
func (s *Scheduler) depart(g *Goroutine, d Departure) {
	d.Goroutine, d.Point, d.At = g.name, g.points, string(g.site)
	s.record.Departures[g.step] = append(s.record.Departures[g.step], d)
	if s.cfg.Departed != nil {
		s.cfg.Departed(g.step, d)
	}
}

const goesOn = "runs"

// note records an event, unless the test has failed before it.
func (s *Scheduler) note(g *Goroutine, format string, args ...any) {
	if s.cfg.Tick != nil && !s.cfg.Failed() {
		e := Event{Time: s.cfg.Tick(), Goroutine: g.name, Text: fmt.Sprintf(format, args...), Resumes: format == goesOn}
		if g.startedAt != "" {
			e.StartedAt = g.startedAt.Line()
		}
		s.record.Events[s.stepOf(g)] = append(s.record.Events[s.stepOf(g)], e)
	}
}

// noteSwitch records that the turn passes from the last goroutine to another, or to none.
func (s *Scheduler) noteSwitch(next *Goroutine) {
	last := s.shown
	if s.cfg.Tick == nil || last == next {
		return
	}
	s.shown = next
	switch {
	case last == nil || last.state == awaiting:
	case last.state == ended && last.name.IsCall() && last.interrupted:
		s.note(last, "returns")
	case last.state == ended && last.name.Nth > 0 && !last.watched:
		s.note(last, "ends")
	case last.state == ended:
	case last.state == runnable && !last.yields:
		s.note(last, "is preempted before %v", last.site)
		last.interrupted = true
	default:
		s.note(last, "%s", last.doing())
		last.interrupted = true
	}
	if next != nil && next.state != awaiting && (next.interrupted || next.name.Nth > 0 && !next.watched) {
		s.note(next, goesOn)
		next.interrupted = next.name.IsCall()
	}
}

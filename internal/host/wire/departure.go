package wire

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"

	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A departure is a decision of the scheduler, as a journal has it.
type departure struct {
	// Numbers are the step, the goroutine's step and number, the point, the kind, the step and number of the
	// goroutine that is to run, and the value.
	Numbers  [8]int
	Preempts bool
	At       []byte
}

// AppendDeparture adds a decision of the scheduler. To the race detector, the scheduler comes after all that
// the SUT has done, so whoever synchronised with it could race with none of that. This therefore hides the
// journal's lock, and does without packages fmt and json, whose pools of buffers synchronise too.
func (j *Journal) AppendDeparture(step int, d schedule.Departure) (err error) {
	line := []byte(`{"Departed":{"Numbers":[`)
	for _, n := range [...]int{step, d.Goroutine.Step, d.Goroutine.Nth, d.Point, int(d.Kind), d.To.Step, d.To.Nth, d.Value} {
		line = append(strconv.AppendInt(line, int64(n), 10), ',')
	}
	line = strconv.AppendBool(append(line[:len(line)-1], `],"Preempts":`...), d.Preempts)
	line = base64.StdEncoding.AppendEncode(append(line, `,"At":"`...), []byte(d.At))
	line = append(line, "\"}}\n"...)
	schedule.Unsynchronised(func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		err = j.write(line)
	})
	return err
}

// addSchedule gives a journaled test its departures. There is no record of when its goroutines ran, from
// which a timeline could be drawn, so notes tell of its overlaps and preemptions.
func addSchedule(t *trace.Trace, departures []*departure, instrumented []string) {
	for _, s := range t.Steps {
		if s.Overlaps {
			s.Notes, t.Instrumented = slices.Insert(s.Notes, 0, "begins without waiting for the steps before it"), instrumented
		}
	}
	for _, entry := range departures {
		n := entry.Numbers
		if n[0] < 0 || n[0] > t.Len() {
			continue
		}
		s, d := t.Steps[n[0]], schedule.Departure{
			Goroutine: schedule.Name{Step: n[1], Nth: n[2]}, Point: n[3], Kind: schedule.Kind(n[4]),
			To: schedule.Name{Step: n[5], Nth: n[6]}, Value: n[7], Preempts: entry.Preempts, At: schedule.Site(entry.At).String(),
		}
		s.Schedule, t.Instrumented = append(s.Schedule, d), instrumented
		if d.Preempts && d.Goroutine.Nth > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("%s is preempted before %s", d.Goroutine.Goroutine(t.Property), d.At))
		} else if d.Preempts {
			s.Notes = append(s.Notes, "is preempted before "+d.At)
		}
	}
}

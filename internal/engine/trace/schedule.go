package trace

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gombat/gombat/internal/base/yamlfile"
	"github.com/gombat/gombat/internal/engine/schedule"
)

// CountDepartures returns the length of the trace's schedule, and how many of its departures are preemptions.
func (t *Trace) CountDepartures() (all, preemptions int) {
	for _, s := range t.Steps {
		all += len(s.Schedule)
		for _, d := range s.Schedule {
			if d.Preempts {
				preemptions++
			}
		}
	}
	return all, preemptions
}

// WithDepartures returns the trace with only those of its departures that keep accepts. They are numbered from 0.
func (t *Trace) WithDepartures(keep func(number int, d *schedule.Departure) bool) *Trace {
	out, number := *t, 0
	out.Steps = slices.Clone(t.Steps)
	for i, s := range t.Steps {
		if len(s.Schedule) == 0 {
			continue
		}
		out.Steps[i] = new(*s)
		out.Steps[i].Schedule = nil
		for _, d := range s.Schedule {
			if keep(number, &d) {
				out.Steps[i].Schedule = append(out.Steps[i].Schedule, d)
			}
			number++
		}
	}
	return &out
}

// renumberSchedule follows steps that have moved, and drops the departures of those that are gone. For each
// old index, moved has the new one plus 1, or 0.
func (t *Trace) renumberSchedule(moved []int32) {
	if all, _ := t.CountDepartures(); all == 0 {
		return
	}
	renumber := func(n *schedule.Name) bool {
		if n.Step >= len(moved) {
			return false
		}
		n.Step = int(moved[n.Step]) - 1
		return n.Step >= 0
	}
	*t = *t.WithDepartures(func(_ int, d *schedule.Departure) bool { return renumber(&d.Goroutine) && renumber(&d.To) })
}

// scheduleNode writes a departure on each line.
func scheduleNode(departures []schedule.Departure) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, d := range departures {
		item := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		list.Content = append(list.Content, item)
		if d.Kind == schedule.Await {
			put(item, "await", plain(d.To.String()))
			continue
		}
		put(item, "goroutine", plain(d.Goroutine.String()))
		put(item, "point", plain(strconv.Itoa(d.Point)))
		if d.At != "" {
			put(item, "at", scalar(d.At))
		}
		switch d.Kind {
		case schedule.Clock:
			put(item, "run", plain("clock"))
		case schedule.Choose:
			put(item, "choose", plain(strconv.Itoa(d.Value)))
		default:
			put(item, "run", plain(d.To.String()))
		}
	}
	return list
}

var departureKeys = []string{"goroutine", "point", "at", "run", "choose", "await"}

func decodeSchedule(f *yamlfile.File, n *yaml.Node) (departures []schedule.Departure) {
	for _, item := range f.Items(n) {
		var d schedule.Departure
		actions := 0
		for _, e := range f.Entries(item, "an entry of a schedule", departureKeys...) {
			switch e.Name {
			case "goroutine":
				d.Goroutine = decodeName(f, e)
			case "point":
				d.Point = decodeCount(f, e.Value, e.Name, 1, math.MaxInt32)
			case "at":
				d.At = f.Text(e.Value, e.Name)
			case "choose":
				d.Kind, d.Value, actions = schedule.Choose, decodeCount(f, e.Value, e.Name, 0, math.MaxInt32), actions+1
			case "await":
				d.Kind, d.To, actions = schedule.Await, decodeName(f, e), actions+1
			case "run":
				d.Kind, actions = schedule.Clock, actions+1
				if f.Text(e.Value, e.Name) != "clock" {
					d.Kind, d.To = schedule.Run, decodeName(f, e)
				}
			}
		}
		if actions != 1 || d.Point == 0 && d.Kind != schedule.Await {
			f.Fail(item, `an entry of a schedule needs "goroutine", "point" and either "run" or "choose"; or else "await" alone`)
		}
		departures = append(departures, d)
	}
	return departures
}

func decodeName(f *yamlfile.File, e yamlfile.Entry) schedule.Name {
	given := f.Text(e.Value, e.Name)
	first, second, hasSecond := strings.Cut(given, ".")
	step, err := strconv.ParseUint(first, 10, 31)
	nth, nthErr := strconv.ParseUint(second, 10, 31)
	if err != nil || hasSecond && nthErr != nil {
		f.Fail(e.Value, "%s: %q names no goroutine; write 0 for the actions, 3 for the call of step 3, or 3.1 for the first that was started in it", e.Name, given)
	}
	return schedule.Name{Step: int(step), Nth: int(nth)}
}

package shrink

import (
	"iter"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/trace"
)

// Most candidates pass, so the next ones can be foreseen, and idle workers can replay them early.
// The shrinker still asks for the same replays in the same order, and so ends with the same trace.

// A Prefetch is called before a replay, with the candidates that follow it if they all pass.
type Prefetch func(upcoming iter.Seq[*trace.Trace])

// A forecast finds the upcoming candidates. It runs another shrinker from the start, on the answers
// that the real one has had.
type forecast struct {
	rerun    func(Subject)
	rejected []uint64
	answers  []answer
	began    time.Time
	spent    time.Duration
	slow     int // how many replays in a row have been slow, up to slowInARow
}

// Starting replays early pays once slowInARow of them have each taken over slowReplay.
const slowReplay, slowInARow = time.Millisecond, 4

// record adds the answer of a replay that took some time.
func (f *forecast) record(a answer, took time.Duration) {
	f.answers = append(f.answers, a)
	if f.slow < slowInARow {
		f.slow++
		if took < slowReplay {
			f.slow = 0
		}
	}
}

type answer struct {
	actual *trace.Trace
	failed bool
}

// prefetch calls the subject's Prefetch, unless that has taken too much of the time.
func (f *forecast) prefetch(subject Subject) {
	const timeShare = 4
	now := time.Now()
	if f.slow < slowInARow || f.spent > now.Sub(f.began)/timeShare {
		return
	}
	subject.Prefetch(func(yield func(*trace.Trace) bool) {
		asked, stopped := 0, false
		subject.Prefetch, subject.Rejected = nil, new(slices.Clone(f.rejected))
		subject.Spent = func() bool { return stopped }
		subject.Replay = func(t *trace.Trace) (*trace.Trace, bool) {
			asked++
			if asked <= len(f.answers) {
				return f.answers[asked-1].actual, f.answers[asked-1].failed
			}
			stopped = asked > len(f.answers)+1 && !yield(t)
			return nil, false
		}
		f.rerun(subject)
	})
	f.spent += time.Since(now)
}

// A Lookahead keeps the replays that were started early. R is the result of one.
type Lookahead[R any] struct {
	// Idle reports whether a worker is idle. Start has that one replay a trace, and send the result.
	Idle    func() bool
	Start   func(t *trace.Trace, result chan<- R)
	started map[uint64]chan R
}

// Prefetch starts as many of the upcoming replays as there are idle workers.
func (l *Lookahead[R]) Prefetch(upcoming iter.Seq[*trace.Trace]) {
	const farthest = 32 // a forecast of more is hardly ever right
	if l.started == nil {
		l.started = map[uint64]chan R{}
	}
	if !l.Idle() {
		return
	}
	distance := 0
	for t := range upcoming {
		if key := fingerprint(t); l.started[key] == nil {
			l.started[key] = make(chan R, 1)
			l.Start(t, l.started[key])
		}
		distance++
		if distance == farthest || !l.Idle() {
			return
		}
	}
}

// Take returns the channel of a replay that has been started, once, and otherwise nil.
func (l *Lookahead[R]) Take(t *trace.Trace) <-chan R {
	if len(l.started) == 0 {
		return nil
	}
	key := fingerprint(t)
	defer delete(l.started, key)
	return l.started[key]
}

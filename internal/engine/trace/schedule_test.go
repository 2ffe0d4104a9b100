package trace

import (
	"strings"
	"testing"
)

const scheduled = `version: 2
model: m
tries: 7
instrumented: [example.com/a, example.com/b]
schedule:
  - {goroutine: 0, point: 1, choose: 5}
steps:
  - do: a # step 1
    client: 0
    held: true
    schedule:
      - {goroutine: 1, point: 2, at: 'Lock at a.go:3', run: 3.10}
      - {goroutine: 1, point: 3, run: 2}
  - do: b # step 2
    client: 1
    overlaps: true
  - do: c # step 3
    client: 0
    faults: {write: [1, 3]}
    schedule:
      - {goroutine: 3.1, point: 1, run: clock}
      - {await: 3}
`

func decodeScheduled(t *testing.T) *Trace {
	t.Helper()
	read, err := Decode("t.yaml", []byte(scheduled))
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestAScheduleIsWrittenAsItWasRead(t *testing.T) {
	if data, err := decodeScheduled(t).Encode(); err != nil || string(data) != scheduled {
		t.Errorf("got %v and\n%s", err, data)
	}
}

func TestDeparturesFollowTheirStepsAndGoWithThem(t *testing.T) {
	data, err := decodeScheduled(t).Rearranged([]int{0, 1, 3}).Encode()
	for _, want := range []string{"run: 2.10}\n  - do: c", "goroutine: 2.1,", "await: 2"} {
		if err != nil || !strings.Contains(string(data), want) {
			t.Errorf("want %q, got %v and\n%s", want, err, data)
		}
	}
}

func TestAMistakeInAScheduleIsNamedWithItsLine(t *testing.T) {
	for _, mistake := range []struct{ old, new, want string }{
		{"run: 2}", "run: second}", `t.yaml:13: run: "second" names no goroutine`},
		{"point: 3, ", "", `t.yaml:13: an entry of a schedule needs`},
		{"run: 2}", "run: 2, choose: 1}", `t.yaml:13: an entry of a schedule needs`},
		{"point: 3", "point: 0", `t.yaml:13: point: "0" is not`},
		{"version: 2", "version: 1", `needs "version: 2"`},
	} {
		_, err := Decode("t.yaml", []byte(strings.Replace(scheduled, mistake.old, mistake.new, 1)))
		if err == nil || !strings.Contains(err.Error(), mistake.want) {
			t.Errorf("with %q: got %v, want %q", mistake.new, err, mistake.want)
		}
	}
}

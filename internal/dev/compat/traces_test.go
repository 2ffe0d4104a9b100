package compat

import (
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/mbt"
)

func TestNestedValuesKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	type point struct{ X, Y int }
	type record struct {
		Floats     []float64
		Complex    complex128
		When       time.Time
		Nil, Empty []int
		Word       *string
		Bytes      []byte
		ByPoint    map[point]int
		ToNil      **int
	}
	number := func(t *mbt.T) int { return t.Int("n", 0, 9) }
	drawPoint := func(t *mbt.T) point { return point{t.Int("X", 0, 9), t.Int("Y", 0, 9)} }
	entry := func(t *mbt.T) (string, int) { return t.Text("size", 0, 9), t.Int("count", 0, 9) }
	var drawn []any
	var r record
	property := mbt.Property("values", func(t *mbt.T) {
		drawn = []any{
			t.Text("text", 0, 9), t.Matching("code", `x\d`), t.Duration("wait", 0, time.Hour),
			mbt.Pick(t, "mode", []string{"read", "append"}), mbt.Shuffle(t, "order", []string{"a", "b", "c"}),
			mbt.Draw(t, "point", drawPoint), mbt.Slice(t, "points", 0, 9, drawPoint),
			mbt.Map(t, "sizes", 0, 9, entry), mbt.Map(t, "entries", 0, 9, entry),
			mbt.Slice(t, "xs", 0, 9, number), mbt.Slice(t, "xs", 0, 9, number),
		}
		r = mbt.Any[record](t, "any")
	})
	file, err := mbt.ReadTrace(filepath.Join(root, samples2, "traces", "values.yaml"))
	check(t, err)
	result, err := mbt.Explore(t.Context(), property, mbt.Replay(file))
	check(t, err)
	require.Empty(t, result.Failures)
	require.Equal(t, []any{
		"é\x00", "x7", 90 * time.Second, "append", []string{"c", "a", "b"}, point{1, 2}, []point{{1, 2}, {3, 4}},
		map[string]int{"small": 2}, map[string]int{"large": 3}, []int{1, 2}, []int{3},
	}, drawn)

	require.Len(t, r.Floats, 3)
	require.True(t, r.Floats[0] == 0 && math.Signbit(r.Floats[0]) && math.IsNaN(r.Floats[1]) && math.IsInf(r.Floats[2], 1), "%v", r.Floats)
	require.Equal(t, "2025-01-02T03:04:05.5+01:00", r.When.Format(time.RFC3339Nano))
	r.Floats, r.When = nil, time.Time{}
	require.Equal(t, record{
		Complex: 1 + 2i, Empty: []int{}, Word: new("null"), Bytes: []byte{0xff, 0}, ByPoint: map[point]int{{1, 2}: 3}, ToNil: new(*int),
	}, r)
}

func TestCallsFaultsAndSchedulesKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	file, err := trace.Read(filepath.Join(root, samples2, "traces", "calls.yaml"))
	check(t, err)
	require.Equal(t, 40, file.Tries)
	require.Equal(t, []string{"example.com/user/cache"}, file.Instrumented)
	require.Len(t, file.Steps, 4)
	setup, get, put, end := file.Steps[0], file.Steps[1], file.Steps[2], file.Steps[3]
	require.Equal(t, []schedule.Departure{{Point: 1, At: "Go at cache.go:10", Kind: schedule.Run, To: schedule.Name{Nth: 1}}}, setup.Schedule)

	require.Equal(t, []any{1, true, false}, []any{get.By.Client, get.Held, get.Overlaps})
	require.Equal(t, []schedule.Departure{
		{Goroutine: schedule.Name{Step: 1}, Point: 2, Kind: schedule.Clock},
		{Goroutine: schedule.Name{Step: 1, Nth: 2}, Point: 3, Kind: schedule.Choose, Value: 4},
	}, get.Schedule)

	require.Equal(t, []any{0, false, true}, []any{put.By.Client, put.Held, put.Overlaps})
	require.ElementsMatch(t, []trace.Fault{{Name: "read", Nth: 1}, {Name: "read", Nth: 3}, {Name: "write", Nth: 2}}, put.Faults)
	require.Equal(t, []schedule.Departure{{Kind: schedule.Await, To: schedule.Name{Step: 1}}}, put.Schedule)
	require.Equal(t, []any{true, "drain"}, []any{end.AtEnd, end.Transition})
}

package campaign

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/dev/mangle"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/codecov"
	"github.com/gombat/gombat/internal/tool/suite"
)

func TestOnceIsCreditedToTheFirstTestWhateverItsProcessRanBefore(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a test binary")
	}
	once := []string{"./testdata/once"}
	space, s, err := openWorkspace(t.Context(), &Options{Build: suite.Options{Patterns: once, Instrument: once}}, zerolog.Nop())
	require.NoError(t, err)
	defer func() { require.NoError(t, space.Close()) }()
	c, r := &coordinator{Observer: Observer{Log: zerolog.Nop()}, state: s}, s.Runs[0]
	w := space.Worker(r)
	defer w.Close(t.Context())
	for _, test := range []int64{50, 0} {
		require.NoError(t, c.search(t.Context(), w, r, &span{Span: wire.Span{First: search.BatchOf(test), Count: 1, Stride: 1}}, time.Minute))
		require.Equal(t, []tally.Bucket{tally.BucketOf(test)}, s.CodeCoverage.Files[0].Reached)
	}
	require.NoError(t, c.search(t.Context(), w, r, &span{Span: wire.Span{First: search.BatchOf(1), Count: 1, Stride: 1}}, time.Minute))
	reply, _, err := w.Call(t.Context(), wire.Request{Search: &wire.Search{Span: wire.Span{First: search.BatchOf(2), Count: 1, Stride: 1}, HardLimit: time.Minute}})
	require.NoError(t, err)
	require.Empty(t, reply.Searched.Reached, "a process reports a counter once")
}

func FuzzCodeCoverage(f *testing.F) {
	valid := `{"files":[{"package":"p","name":"a.go","blocks":[[0,1,2,3,4,1],[2,5,1,6,1,2]],"functions":[{"name":"F","line":1,"entry":1}],"reached":"AgA="}]}`
	mangle.Fuzz(f, []byte(valid), func(t *testing.T, data []byte) {
		var code codecov.Coverage
		if json.Unmarshal(data, &code) != nil {
			return
		}
		s, err := Load(finished)
		require.NoError(t, err)
		s.CodeCoverage = code
		if s.check() == nil {
			s.CodeCoverage.Add([]wire.Reached{{Bucket: 3, Counters: []uint32{1, 7}}})
			s.CodeCoverage.Profile()
			reportOn(t, s)
		} else if string(data) == valid {
			t.Fatal(s.check())
		}
	})
}

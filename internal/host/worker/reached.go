package worker

import (
	"sync/atomic"

	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/host/wire"
)

var filesListed atomic.Bool

// filesToList returns the instrumented files for the first listing of the process, since they may take megabytes.
func filesToList() []string {
	if filesListed.Swap(true) {
		return nil
	}
	return probe.Files()
}

// noteReached credits a bucket with the counters that the process has passed for the first time since the last call.
func (s *server) noteReached(bucket tally.Bucket) {
	if counters := probe.NewlyReached(); counters != nil {
		s.reached = append(s.reached, wire.Reached{Bucket: bucket, Counters: counters})
	}
}

// takeReached returns what has been noted since the last reply.
func (s *server) takeReached() []wire.Reached {
	reached := s.reached
	s.reached = nil
	return reached
}

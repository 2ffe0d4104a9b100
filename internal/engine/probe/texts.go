package probe

import (
	"strings"
	"unsafe"
)

const (
	maxText = 256
	// textPerTest bounds the bytes that one test copies, in a build with the race detector.
	textPerTest = 1 << 18
)

// A textStore copies texts. In a build with the race detector, it uses memory that was allocated before the test.
type textStore struct {
	free []byte
	// left does not depend on earlier tests, as the length of free does.
	left int
}

func (s *textStore) refill() {
	s.left = textPerTest
	if len(s.free) < s.left {
		s.free = make([]byte, 2*textPerTest)
	}
}

//go:norace
func (s *textStore) hasRoom(n int) bool { return !raceEnabled || n <= s.left }

//go:norace
func (s *textStore) copy(text string) string {
	if !raceEnabled || text == "" {
		return strings.Clone(text)
	}
	for i := range len(text) { // the built-in copy would tell the race detector
		s.free[i] = text[i]
	}
	copied := unsafe.String(&s.free[0], len(text))
	s.free, s.left = s.free[len(text):], s.left-len(text)
	return copied
}

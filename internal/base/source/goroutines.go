package source

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// maxDump bounds the text of all stacks. The runtime cuts what does not fit.
const maxDump = 8 << 20

// A Goroutine is one entry of a stack dump.
type Goroutine struct {
	ID     int
	Parent int    // the goroutine that started it, or 0
	Status string // "running", "chan receive", ...
	Bubble int    // the number of its synctest bubble, or 0
	Stack  Stack
}

var (
	headerLine = regexp.MustCompile(`^goroutine (\d+) .*?\[([^,\]]*)`)
	bubbleNote = regexp.MustCompile(`synctest bubble (\d+)`)
	parentLine = regexp.MustCompile(`^created by .* in goroutine (\d+)$`)
	fileLine   = regexp.MustCompile(`^\t(.*:\d+)(?: |$)`)
)

// GoroutineID returns the number under which the calling goroutine appears in
// a dump.
func GoroutineID() int {
	var buf [64]byte
	id, _ := strconv.Atoi(strings.Fields(string(buf[:runtime.Stack(buf[:], false)]))[1])
	return id
}

// GoroutineAndBubble returns the numbers of the calling goroutine and of its synctest bubble, which is 0
// if it has none.
func GoroutineAndBubble() (id, bubble int) {
	var buf [128]byte
	header, _, _ := strings.Cut(string(buf[:runtime.Stack(buf[:], false)]), "\n")
	id, _ = strconv.Atoi(strings.Fields(header)[1])
	if note := bubbleNote.FindStringSubmatch(header); note != nil {
		bubble, _ = strconv.Atoi(note[1])
	}
	return id, bubble
}

// InBubble reports whether the calling goroutine belongs to a synctest bubble.
func InBubble() bool {
	_, bubble := GoroutineAndBubble()
	return bubble != 0
}

// Goroutines returns the stacks of all goroutines, without the frames of Gombat
// and the runtime.
func Goroutines() []Goroutine {
	buf := make([]byte, maxDump)
	return Self.ParseDump(string(buf[:runtime.Stack(buf, true)]))
}

// ParseDump reads stacks in the form in which the runtime prints them.
func (l *Layout) ParseDump(dump string) []Goroutine {
	var all []Goroutine
	var function string
	for line := range strings.SplitSeq(dump, "\n") {
		if m := headerLine.FindStringSubmatch(line); m != nil {
			id, _ := strconv.Atoi(m[1])
			all = append(all, Goroutine{ID: id, Status: m[2]})
			if note := bubbleNote.FindStringSubmatch(line); note != nil {
				all[len(all)-1].Bubble, _ = strconv.Atoi(note[1])
			}
			continue
		}
		if len(all) == 0 {
			continue
		}
		g := &all[len(all)-1]
		if m := fileLine.FindStringSubmatch(line); m != nil && function != "" {
			g.Stack = l.Append(g.Stack, function, Pos(m[1]))
		}
		function = ""
		if m := parentLine.FindStringSubmatch(line); m != nil {
			g.Parent, _ = strconv.Atoi(m[1])
		} else if args := strings.LastIndex(line, "("); args > 0 && line[0] != '\t' {
			function = line[:args]
		}
	}
	return all
}

package trace

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Answers gives the recorded choices of one step to the draws that the step makes when it runs
// again. Every replay uses it: that of a file, of a shrinker's candidate, and of a prefix that the
// search goes back to. A draw gets the first unused choice of its name within the same value; the
// elements of a list go by their order.
//
// The choices may be as a test has drawn them, or as a person writes them; see docs/formats.md.
type Answers struct {
	given []Choice
	used  []bool
	// scopes has one for the step, and one for each value that is being drawn, the innermost last.
	scopes    []scope
	baseDepth uint16 // that of the draws which scopes[0] serves
	key       Choice // of the entry that was last begun
}

// A scope is the given choices that can answer the parts of one value.
type scope struct {
	how matching
	// next is the first part that has not been used, and end the index after the last.
	next, end int
	// whole is the index of a group that has given no part yet, and may stand for its own only
	// part. Otherwise it is -1.
	whole  int
	line   int32            // where the value begins in a file, or 0
	byName map[string][]int // the unused parts; made when a large scope is asked out of order
	asked  map[string]int   // how often each name has been missed
}

// A matching says how draws are matched to the parts in a scope.
type matching uint8

const (
	byName    matching = iota
	inOrder            // the elements of a list, or a single value
	asEntries          // a mapping whose keys and values are those of a map
	keyFirst           // one entry of such a mapping, before its key has been drawn
)

// indexFrom is the size of a scope from which a search by name gets an index.
const indexFrom = 32

// Reset begins with other choices. baseDepth is the depth of the draws that they are for.
func (a *Answers) Reset(given []Choice, baseDepth uint16) {
	a.given, a.baseDepth = given, baseDepth
	a.used = append(a.used[:0], make([]bool, len(given))...)
	a.scopes = append(a.scopes[:0], scope{end: len(given), whole: -1})
}

// ResetToValue is Reset for a single value, which answers the next draw whatever its name.
func (a *Answers) ResetToValue(v Value, baseDepth uint16) {
	a.Reset(v, baseDepth)
	a.scopes[0].how = inOrder
}

// Unused returns the first value that no draw has taken, or nil.
func (a *Answers) Unused() Value {
	if i := slices.Index(a.used, false); i >= 0 {
		return a.given[i:End(a.given, i)]
	}
	return nil
}

// Remaining returns the unused choices that could have answered the latest draw c.
func (a *Answers) Remaining(c *Choice) (remaining []*Choice) {
	s := &a.scopes[c.Depth-a.baseDepth]
	for i := s.next; i < s.end; i = End(a.given, i) {
		if !a.used[i] {
			remaining = append(remaining, &a.given[i])
		}
	}
	return remaining
}

// Line returns where the value that the latest draw c is a part of begins in a file, or 0.
func (a *Answers) Line(c *Choice) int { return int(a.scopes[c.Depth-a.baseDepth].line) }

// Answer sets the value of c from the choice that is given for it, and returns that choice. If
// there is none, it returns nil and leaves c as it is. The value may be out of range, and an
// element of a pool is left for the caller to find. It must be called for every draw in turn.
func (a *Answers) Answer(c *Choice) (given *Choice, err error) {
	level := int(c.Depth - a.baseDepth)
	for len(a.scopes) <= level { // a value that was not given has no parts to give
		a.scopes = append(a.scopes, scope{whole: -1})
	}
	a.scopes = a.scopes[:level+1]
	s := &a.scopes[level]
	switch {
	case s.how == keyFirst:
		s.how, a.key = inOrder, Choice{Text: a.given[s.next].Name, Line: a.given[s.next].Line}
		if c.HasParts() {
			return &a.key, errSingleValue
		}
		return &a.key, c.Parse(a.key.Text)
	case s.how == asEntries && s.next < s.end:
		entry := scope{how: keyFirst, next: s.next, end: End(a.given, s.next), whole: -1}
		s.next = entry.end
		a.scopes = append(a.scopes, entry)
		return &a.given[entry.next], nil
	}
	i := a.take(s, c)
	if i < 0 {
		return nil, nil
	}
	given = &a.given[i]
	a.used[i] = true
	switch {
	case c.HasParts():
		err = a.enter(c, i)
	case given.Kind == c.Kind && c.InText():
		c.Text = given.Text
	case given.Kind == c.Kind:
		c.Num, c.Origin = given.Num, given.Origin
	case given.Kind == Pick && c.Kind == Pooled:
		c.Num = given.Num
	case given.Kind == List && c.Kind == Permutation:
		var positions []string
		for k, end := i+1, End(a.given, i); k < end; k++ {
			a.used[k], positions = true, append(positions, a.given[k].Literal())
		}
		c.Text = strings.Join(positions, ",")
	case given.HasParts() && given.Text == "": // null is a text too
		err = errors.New("it is not a single value")
	default:
		err = c.Parse(given.Literal())
	}
	return given, err
}

var errSingleValue = errors.New("it is a single value")

// enter begins the parts of a value c, which is answered by the choice at index i.
func (a *Answers) enter(c *Choice, i int) (err error) {
	given, end := &a.given[i], End(a.given, i)
	parts := scope{how: inOrder, next: i + 1, end: end, whole: -1, line: given.Line}
	switch {
	case c.Kind == Group && given.Kind == Group:
		parts.how = byName
		if c.Name == "" && end > i+1 {
			parts.whole = i
		}
	case c.Kind == Map && given.Kind == Group:
		parts.how = asEntries
	case c.Kind == Group, c.Kind == Optional && given.Kind != Optional:
		parts.next = i // the given value is c's only part
	case c.Kind == given.Kind, c.Kind == Map && given.Kind == List:
	case given.HasParts():
		parts.next, err = end, errors.New("it is not a list")
	default:
		err = errSingleValue
	}
	c.Num = 0
	for k := parts.next; k < end && c.Kind != Group; k = End(a.given, k) {
		c.Num++
	}
	a.scopes = append(a.scopes, parts)
	return err
}

// take returns the index of the choice that answers c, or -1.
func (a *Answers) take(s *scope, c *Choice) int {
	if s.how != byName {
		if s.next == s.end {
			return -1
		}
		i := s.next
		s.next = End(a.given, i)
		return i
	}
	whole := s.whole
	s.whole = -1
	i := a.find(s, c.Name)
	switch {
	case i >= 0:
	case whole >= 0 && c.HasParts() && c.Kind != List:
		s.next = s.end
		return whole
	default:
		return a.findRepeated(s, c)
	}
	// A list where a single value is drawn holds the values of a name that is drawn several times.
	if a.given[i].Kind == List && !c.HasParts() && c.Kind != Permutation && End(a.given, i) > i+1 {
		a.used[i] = true
		a.index(s)
		var items []int
		for k := range Values(a.given[i+1 : End(a.given, i)]) {
			items = append(items, i+1+k)
		}
		s.byName[c.Name] = append(items[1:], s.byName[c.Name]...)
		return items[0]
	}
	return i
}

// findRepeated looks for "name#2", "name#3" and so on, which a file has for a nested value that
// is drawn several times.
func (a *Answers) findRepeated(s *scope, c *Choice) int {
	if s.next == s.end {
		return -1
	}
	if s.asked == nil {
		s.asked = map[string]int{}
	}
	s.asked[c.Name]++
	return a.find(s, repeatedName(c.Name, s.asked[c.Name]+1))
}

func repeatedName(name string, nth int) string { return name + "#" + strconv.Itoa(nth) }

// find returns the first unused part with a name, or -1.
func (a *Answers) find(s *scope, name string) int {
	for s.next < s.end && a.used[s.next] {
		s.next = End(a.given, s.next)
	}
	if s.byName == nil {
		for i := s.next; i < s.end; i = End(a.given, i) {
			if !a.used[i] && a.given[i].Name == name {
				return i
			}
			if i-s.next > indexFrom {
				a.index(s)
				break
			}
		}
	}
	unused := s.byName[name]
	if len(unused) == 0 {
		return -1
	}
	s.byName[name] = unused[1:]
	return unused[0]
}

func (a *Answers) index(s *scope) {
	if s.byName != nil {
		return
	}
	s.byName = map[string][]int{}
	for i := s.next; i < s.end; i = End(a.given, i) {
		if !a.used[i] {
			s.byName[a.given[i].Name] = append(s.byName[a.given[i].Name], i)
		}
	}
}

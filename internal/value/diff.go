package value

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

const (
	contextElements = 3  // shown on either side of a difference in a slice
	contextBytes    = 24 // and in a string
	contextLines    = 20 // of a text that is compared line by line
	maxDiffDepth    = 32 // ends the descent on cyclic values
)

// A Difference shows two unequal values. Small ones appear whole; large ones
// are cut around the first place where they differ.
type Difference struct {
	// Path leads to the part that is shown, as in ".users[3]". It is empty for
	// the values themselves.
	Path string
	A, B string
	// At is the first index or offset at which two sequences differ, if that is
	// not plain to see.
	At string
	// Lines is a unified diff from B to A, if both are texts of several lines.
	Lines string
}

// Diff describes how a differs from b.
func Diff[V any](a, b V) Difference { return diff("", reflected(a), reflected(b), maxDiffDepth) }

// Describe writes the difference of something called name, with a label for
// each side, such as "got" and "want".
func (d Difference) Describe(name, a, b string) string {
	s := fmt.Sprintf("%s%s: %s %s, %s %s", name, d.Path, a, d.A, b, d.B)
	if d.At != "" {
		s += "; first difference at " + d.At
	}
	if len(s) > width {
		pad := max(len(a), len(b))
		s = fmt.Sprintf("%s%s differs", name, d.Path)
		if d.At != "" {
			s += " at " + d.At
		}
		s += fmt.Sprintf(":\n%*s %s\n%*s %s", pad, a, d.A, pad, b, d.B)
	}
	if d.Lines != "" {
		s += fmt.Sprintf("\n--- %s\n+++ %s\n%s", b, a, d.Lines)
	}
	return s
}

func diff(path string, a, b reflect.Value, depth int) Difference {
	x, wholeA := render(a)
	y, wholeB := render(b)
	d := Difference{Path: path, A: x, B: y}
	readable := wholeA && wholeB && x != y
	if depth == 0 || factsOf(a.Type()).equal.IsValid() && !isBytes(a) {
		return d
	}
	switch kind := a.Kind(); {
	case kind == reflect.String:
		d.text(a.String(), b.String(), readable)
	case isBytes(a):
		d.text(string(a.Bytes()), string(b.Bytes()), readable)
	case kind == reflect.Slice, kind == reflect.Array:
		return d.sequences(a, b, readable, depth)
	case readable:
	case kind == reflect.Struct:
		for i := range a.NumField() {
			if !new(comparer).equal(field(a, i), field(b, i)) {
				return diff(path+"."+a.Type().Field(i).Name, field(a, i), field(b, i), depth-1)
			}
		}
	case kind == reflect.Map:
		return d.maps(a, b, depth)
	case kind != reflect.Pointer && kind != reflect.Interface, a.IsNil(), b.IsNil():
	case a.Elem().Type() == b.Elem().Type():
		if !new(comparer).equal(a, b) {
			return diff(path, addressable(a.Elem()), addressable(b.Elem()), depth-1)
		}
		fallthrough
	default:
		d.A, d.B = fmt.Sprintf("%s(%s)", a.Elem().Type(), x), fmt.Sprintf("%s(%s)", b.Elem().Type(), y)
	}
	return d
}

func (d Difference) sequences(a, b reflect.Value, readable bool, depth int) Difference {
	i := new(comparer).commonPrefix(a, b)
	if max(a.Len(), b.Len()) > 2*contextElements {
		d.At = fmt.Sprintf("index %d", i)
	}
	if readable {
		return d
	}
	x, wholeA := window(a, i)
	y, wholeB := window(b, i)
	if (!wholeA || !wholeB || x == y) && i < min(a.Len(), b.Len()) {
		return diff(fmt.Sprintf("%s[%d]", d.Path, i), a.Index(i), b.Index(i), depth-1)
	}
	d.A, d.B, d.At = x, y, fmt.Sprintf("index %d", i)
	return d
}

// window renders the elements of a sequence around index i.
func window(v reflect.Value, i int) (s string, whole bool) {
	from, to := max(0, i-contextElements), min(v.Len(), i+contextElements+1)
	opening, closing := "[", "]"
	if from > 0 {
		opening = "[…, "
	}
	if to < v.Len() {
		closing = ", …]"
	}
	var r renderer
	r.list(opening, closing, to-from, func(k int) { r.value(v.Index(from + k)) })
	return fmt.Sprintf("%s (len %d)", r.String(), v.Len()), !r.cut
}

func (d Difference) maps(a, b reflect.Value, depth int) Difference {
	const absent = "no entry"
	for _, e := range append(sortedEntries(a), sortedEntries(b)...) {
		x, y := a.MapIndex(e.key), b.MapIndex(e.key)
		if x.IsValid() && y.IsValid() && new(comparer).equal(addressable(x), addressable(y)) {
			continue
		}
		key, _ := render(e.key)
		path := d.Path + "[" + key + "]"
		if x.IsValid() && y.IsValid() {
			return diff(path, addressable(x), addressable(y), depth-1)
		}
		present, _ := render(e.elem)
		if x.IsValid() {
			return Difference{Path: path, A: present, B: absent}
		}
		return Difference{Path: path, A: absent, B: present}
	}
	return d
}

func (d *Difference) text(a, b string, readable bool) {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	if max(len(a), len(b)) > contextBytes {
		d.At = fmt.Sprintf("byte %d", i)
	}
	if !readable {
		d.A, d.B = excerpt(a, i), excerpt(b, i)
	}
	if strings.Count(a, "\n") > 1 && strings.Count(b, "\n") > 1 && utf8.ValidString(a) && utf8.ValidString(b) {
		const header = "--- \n+++ \n"
		lines := strings.TrimPrefix(udiff.Unified("", "", linesAround(b, i), linesAround(a, i)), header)
		// The hunk header counts lines of the excerpts, which would mislead.
		_, lines, _ = strings.Cut(lines, "\n")
		d.Lines = strings.TrimSuffix(lines, "\n")
	}
}

func excerpt(s string, i int) string {
	from, to := runeStart(s, max(0, i-contextBytes)), runeStart(s, i+contextBytes)
	shown := strconv.Quote(s[from:to])
	if from > 0 {
		shown = "…" + shown
	}
	if to < len(s) {
		shown += "…"
	}
	return fmt.Sprintf("%s (%d bytes)", shown, len(s))
}

// linesAround returns the lines of s from a little before offset i on, each cut
// to a readable length.
func linesAround(s string, i int) string {
	first := max(0, strings.Count(s[:i], "\n")-contextElements)
	var out strings.Builder
	n := 0
	for line := range strings.SplitSeq(s, "\n") {
		if n++; n > first+contextLines {
			break
		} else if n > first {
			out.WriteString(line[:runeStart(line, width)] + "\n")
		}
	}
	return out.String()
}

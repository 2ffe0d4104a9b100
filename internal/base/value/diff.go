package value

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

const (
	contextElements = 3  // shown on either side of a difference in a slice
	contextBytes    = 24 // and in a string
	contextLines    = 20 // of a text that is compared line by line
	pathEnds        = 6  // shown at either end of a long path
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
func Diff[V any](a, b V) Difference { return diff(locate(reflected(a), reflected(b), rules{})) }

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

// diff shows the outermost pair on the way in which the difference can be seen.
func diff(way []pair) Difference {
	var path []string
	for i := 0; ; i++ {
		if way[i].via != "" {
			path = append(path, way[i].via)
		}
		d, visible := way[i].show()
		if !visible && i+1 < len(way) {
			continue
		}
		if left := len(path) - 2*pathEnds; left > 1 {
			path = slices.Replace(path, pathEnds, pathEnds+left, fmt.Sprintf("…(%d more)…", left))
		}
		d.Path = strings.Join(path, "")
		return d
	}
}

func (p pair) show() (d Difference, visible bool) {
	a, b := p.a, p.b
	x, wholeA := renderEntry(a)
	y, wholeB := renderEntry(b)
	d, visible = Difference{A: x, B: y}, wholeA && wholeB && x != y
	switch kind := a.Kind(); {
	case !a.IsValid() || !b.IsValid():
	case isBytes(a) && !factsOf(a.Type()).equal.IsValid():
		d.text(string(a.Bytes()), string(b.Bytes()), visible)
	case factsOf(a.Type()).equal.IsValid():
	case kind == reflect.String:
		d.text(a.String(), b.String(), visible)
	case kind == reflect.Slice, kind == reflect.Array:
		if !visible || max(a.Len(), b.Len()) > 2*contextElements {
			d.At = fmt.Sprintf("index %d", p.index)
		}
		if !visible {
			d.A, wholeA = window(a, p.index)
			d.B, wholeB = window(b, p.index)
			visible = wholeA && wholeB && d.A != d.B
		}
	case kind == reflect.Interface && !visible:
		d.A, d.B = typed(a, x), typed(b, y)
	}
	return d, visible
}

// typed adds to the text of an interface the type that it holds.
func typed(v reflect.Value, text string) string {
	if v.IsNil() {
		return text
	}
	return fmt.Sprintf("%s(%s)", v.Elem().Type(), text)
}

func renderEntry(v reflect.Value) (s string, whole bool) {
	if !v.IsValid() {
		return "no entry", true
	}
	return render(v)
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

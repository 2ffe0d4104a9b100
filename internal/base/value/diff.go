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
	// loneWidth is the room for an element that only one side has. With nothing to compare
	// it to, there is no telling which of its fields matters.
	loneWidth = 5 * maxWidth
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

	// innermost is the smallest part that differs, if A and B show more than that.
	// Its path continues from Path.
	innermost *Difference
	// resized is the outermost list on Path whose two lengths differ, if there is one.
	resized *lengths
}

type lengths struct {
	path string
	a, b int
}

// Diff describes how a differs from b.
func Diff[V any](a, b V) Difference { return diff(locate(reflected(a), reflected(b), rules{})) }

// Describe writes the difference of something called name, with a label for
// each side, such as "got" and "want". The first line says what differs by itself,
// because it is saved as the failure's headline.
func (d Difference) Describe(name, a, b string) string {
	s := fmt.Sprintf("%s%s: %s %s, %s %s", name, d.Path, a, d.A, b, d.B)
	if d.At != "" {
		s += "; first difference at " + d.At
	}
	var sides string
	if inner := d.innermost; inner != nil && len(s) > maxWidth {
		s = name + d.Path + " differs"
		if d.At != "" {
			s += " at " + d.At
		}
		if inner.Path != "" {
			s += " in " + inner.Path
		}
		s += fmt.Sprintf(": %s %s, %s %s", a, inner.A, b, inner.B)
		pad := max(len(a), len(b))
		sides = fmt.Sprintf("\n%*s %s\n%*s %s", pad, a, d.A, pad, b, d.B)
	}
	if l := d.resized; l != nil {
		s += fmt.Sprintf("; len(%s%s): %s %d, %s %d", name, l.path, a, l.a, b, l.b)
	}
	s += sides
	if d.Lines != "" {
		s += fmt.Sprintf("\n--- %s\n+++ %s\n%s", b, a, d.Lines)
	}
	return s
}

// diff shows the outermost of the nested pairs in which their difference can be seen.
func diff(pairs []pair) Difference {
	last := len(pairs) - 1
	innermost, _ := pairs[last].show()
	// If the values that differ read the same, whatever tells the pairs around them apart is beside the point.
	lookAlike := pairs[last].lookAlike()
	if lookAlike {
		innermost = pairs[last].tellApart(innermost)
	}
	d, shown := innermost, last
	for i := 0; i < last && !lookAlike; i++ {
		if outer, visible := pairs[i].show(); visible {
			d, shown = outer, i
			break
		}
	}
	d.Path = pathOf(pairs[:shown+1])
	if below := pairs[shown+1:]; len(below) > 0 {
		if d.At != "" && pairs[shown].isList() {
			below = below[1:] // At has the index.
		}
		innermost.Path = pathOf(below)
		d.innermost = &innermost
	}
	for i, p := range pairs[:shown] {
		if p.isList() && p.a.Len() != p.b.Len() {
			d.resized = &lengths{pathOf(pairs[:i+1]), p.a.Len(), p.b.Len()}
			break
		}
	}
	return d
}

// pathOf joins the selectors of nested pairs, and leaves out the middle of a long path.
func pathOf(pairs []pair) string {
	var path []string
	for _, p := range pairs {
		if p.selector != "" {
			path = append(path, p.selector)
		}
	}
	if left := len(path) - 2*pathEnds; left > 1 {
		path = slices.Replace(path, pathEnds, pathEnds+left, fmt.Sprintf("…(%d more)…", left))
	}
	return strings.Join(path, "")
}

// isList reports whether a pair is two slices or arrays that were compared element by element.
func (p pair) isList() bool {
	return !p.leaf && (p.a.Kind() == reflect.Slice || p.a.Kind() == reflect.Array)
}

// show renders a pair, and reports whether the result is sure to show the difference.
func (p pair) show() (d Difference, visible bool) {
	a, b := p.a, p.b
	switch {
	case !a.IsValid():
		return Difference{A: p.absent, B: renderLone(b)}, true
	case !b.IsValid():
		return Difference{A: renderLone(a), B: p.absent}, true
	}
	x, wholeA := render(a)
	y, wholeB := render(b)
	d, visible = Difference{A: x, B: y}, wholeA && wholeB && x != y
	switch kind := a.Kind(); {
	case visible && factsOf(a.Type()).equal.IsValid():
	case isBytes(a):
		d.text(string(a.Bytes()), string(b.Bytes()), visible)
	case kind == reflect.String:
		d.text(a.String(), b.String(), visible)
	case p.isList():
		if !visible || max(a.Len(), b.Len()) > 2*contextElements {
			d.At = fmt.Sprintf("index %d", p.index)
		}
		if !visible {
			x, wholeA = window(a, p.index)
			y, wholeB = window(b, p.index)
			d.A, d.B = fmt.Sprintf("%s (len %d)", x, a.Len()), fmt.Sprintf("%s (len %d)", y, b.Len())
			visible = wholeA && wholeB && x != y
		}
	case kind == reflect.Interface && !visible:
		d.A, d.B = typed(a, x), typed(b, y)
	}
	return d, visible
}

// lookAlike reports whether a pair is two unequal values that are rendered alike, and not
// only because they are cut.
func (p pair) lookAlike() bool {
	if !p.leaf || !p.a.IsValid() || !p.b.IsValid() {
		return false
	}
	x, wholeA := render(p.a)
	y, wholeB := render(p.b)
	d, _ := p.show()
	return d.A == d.B || x == y && wholeA && wholeB
}

// tellApart adds to the sides of d whatever it takes to make them read differently.
func (p pair) tellApart(d Difference) Difference {
	if d.A != d.B {
		return d
	}
	if x, y := number(p.a), number(p.b); x != y {
		d.A, d.B = fmt.Sprintf("%s (%v)", d.A, x), fmt.Sprintf("%s (%v)", d.B, y)
	} else {
		d.A += " (a different one)"
	}
	return d
}

// number returns a number or a bool as a predeclared type, which has no String method.
// For other values it returns nil.
func number(v reflect.Value) any {
	switch {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return v.Float()
	case v.CanComplex():
		return v.Complex()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	}
	return nil
}

// typed adds to the text of an interface the type that it holds.
func typed(v reflect.Value, text string) string {
	if v.IsNil() {
		return text
	}
	return fmt.Sprintf("%s(%s)", v.Elem().Type(), text)
}

func renderLone(v reflect.Value) string {
	r := renderer{limit: loneWidth}
	r.value(v)
	return r.String()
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
	r := renderer{limit: maxWidth}
	r.list(opening, closing, to-from, func(k int) { r.value(v.Index(from + k)) })
	return r.String(), !r.cut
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
		n++
		if n > first+contextLines {
			break
		}
		if n > first {
			out.WriteString(line[:runeStart(line, maxWidth)] + "\n")
		}
	}
	return out.String()
}

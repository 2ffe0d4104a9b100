package value

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxWidth is about the longest rendering. What lies beyond is left out.
const maxWidth = 120

// Render writes a value on one line of bounded length, without addresses.
func Render[V any](v V) string {
	s, _ := render(reflected(v))
	return s
}

// IsConstant reports whether a value is shown whole by Render, and has nothing that could be changed
// through a copy of it. An error counts as constant.
func IsConstant(v any) bool {
	_, isError := v.(error)
	_, whole := render(reflected(v))
	return whole && (isError || v != nil && !HoldsAddress(reflect.TypeOf(v)))
}

// HoldsAddress reports whether a value of a type can hold an address, other than that of a string's bytes.
func HoldsAddress(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return HoldsAddress(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if HoldsAddress(field.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128 && t.Kind() != reflect.String || t.Kind() == reflect.Uintptr
}

// render also reports whether all of the value is shown.
func render(v reflect.Value) (s string, whole bool) {
	r := renderer{limit: maxWidth}
	r.value(v)
	return r.String(), !r.cut
}

// A renderer writes values until its text passes a limit.
type renderer struct {
	strings.Builder
	limit    int         // the length after which the rest is left out
	cut      bool        // something has been left out
	counted  bool        // a list has said how many of its items are left out
	followed []reference // the pointers being followed, to notice a cycle
}

func (r *renderer) value(v reflect.Value) {
	if r.Len() > r.limit {
		r.ellipsis()
		return
	}
	if k := v.Kind(); (k == reflect.Pointer || k == reflect.Interface || k == reflect.Func || k == reflect.Chan) && v.IsNil() {
		r.WriteString("nil")
		return
	}
	if s, ok := ownText(v); ok {
		r.text(s, false)
		return
	}
	if Conceals(v.Type()) {
		r.value(Contents(v))
		return
	}
	switch v.Kind() {
	case reflect.String:
		r.text(v.String(), true)
	case reflect.Interface:
		r.value(Addressable(v.Elem()))
	case reflect.Pointer:
		r.pointer(v)
	case reflect.Struct:
		r.list("{", "}", v.NumField(), func(i int) {
			r.WriteString(v.Type().Field(i).Name + ": ")
			r.value(field(v, i))
		})
	case reflect.Slice, reflect.Array:
		if isBytes(v) {
			r.text(string(v.Bytes()), true)
			return
		}
		r.list("[", "]", v.Len(), func(i int) { r.value(v.Index(i)) })
	case reflect.Map:
		entries := sortedEntries(v)
		r.list("{", "}", len(entries), func(i int) {
			r.value(entries[i].key)
			r.WriteString(": ")
			r.value(entries[i].elem)
		})
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		r.WriteString(v.Type().String())
	default:
		fmt.Fprint(r, v)
	}
}

func (r *renderer) pointer(v reflect.Value) {
	if slices.Contains(r.followed, referenceOf(v)) {
		r.ellipsis()
		return
	}
	r.followed = append(r.followed, referenceOf(v))
	r.WriteString("&")
	r.value(v.Elem())
	r.followed = r.followed[:len(r.followed)-1]
}

func (r *renderer) list(opening, closing string, n int, item func(int)) {
	r.WriteString(opening)
	for i := 0; i < n && !r.counted; i++ {
		if i > 0 {
			r.WriteString(", ")
		}
		if r.Len() > r.limit {
			r.ellipsis()
			fmt.Fprintf(r, " %d more", n-i)
			r.counted = true
			break
		}
		item(i)
	}
	r.WriteString(closing)
}

func (r *renderer) text(s string, quote bool) {
	shown := s[:runeStart(s, maxWidth)]
	if quote || !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(c rune) bool { return !strconv.IsPrint(c) }) {
		r.WriteString(strconv.Quote(shown))
	} else {
		r.WriteString(shown)
	}
	if len(shown) < len(s) {
		r.ellipsis()
		fmt.Fprintf(r, " (%d bytes)", len(s))
	}
}

func (r *renderer) ellipsis() {
	r.WriteString("…")
	r.cut = true
}

// runeStart returns the last offset up to i at which s can be cut.
func runeStart(s string, i int) int {
	if i >= len(s) {
		return len(s)
	}
	for back := 1; back < utf8.UTFMax && i > 0 && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}

// ownText returns the text of an error or a Stringer. Package fmt
// survives a panic in either.
func ownText(v reflect.Value) (string, bool) {
	if v.Kind() == reflect.Interface {
		return "", false // what it holds may be a nil pointer
	}
	if v.Kind() != reflect.Pointer && v.CanAddr() {
		v = v.Addr() // for the methods of both receivers
	}
	switch x := v.Interface().(type) {
	case error, fmt.Stringer:
		return fmt.Sprint(x), true
	}
	return "", false
}

func isBytes(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]()
}

type entry struct {
	key, elem reflect.Value
	label     string // orders keys that are not integers
}

func sortedEntries(m reflect.Value) []entry {
	entries := make([]entry, 0, m.Len())
	for key, elem := range m.Seq2() {
		entries = append(entries, entry{key: Addressable(key), elem: Addressable(elem)})
		// A key may lead back to the map; its hash orders it without following far.
		e := &entries[len(entries)-1]
		if f := factsOf(key.Type()); f.shallow || f.errorPointer {
			e.label, _ = render(e.key)
		} else {
			e.label = strconv.FormatUint(hash(key, maxHashDepth, true), 16)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.key.CanInt() {
			return cmp.Compare(a.key.Int(), b.key.Int())
		}
		if a.key.CanUint() {
			return cmp.Compare(a.key.Uint(), b.key.Uint())
		}
		return cmp.Compare(a.label, b.label)
	})
	return entries
}

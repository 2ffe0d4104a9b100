package value

import (
	"reflect"
	"runtime/debug"
	"strings"
	"sync"
	"unsafe"
)

// maxDigestParts and maxDigestBytes bound the work of one digest: how many values are entered,
// and how much of one block of memory is read.
const maxDigestParts, maxDigestBytes = 512, 4096

// A Digest summarises the memory of a value and of what it refers to. It serves only to see
// whether that memory is written to between two moments, so addresses count too.
type Digest struct {
	// Encapsulated covers whatever lies in or behind a struct that has exported methods or a
	// lock. Open covers the rest.
	Open, Encapsulated uint64
}

// DigestOf returns the digest of the value of a type at an address. Other goroutines may be
// writing to it, so it reads unseen by the race detector, and takes only the length of a map.
func DigestOf(t reflect.Type, p unsafe.Pointer) (digest Digest) {
	// A slice whose header is read while it is written may seem longer than it is.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	d := digester{digest: &digest, left: maxDigestParts}
	d.add(t, p, &digest.Open)
	return digest
}

type digester struct {
	digest *Digest
	left   int
}

func (d *digester) add(t reflect.Type, p unsafe.Pointer, sum *uint64) {
	if d.left == 0 {
		return
	}
	d.left--
	switch t.Kind() {
	case reflect.Struct:
		layout := structLayoutOf(t)
		if layout.encapsulated {
			sum = &d.digest.Encapsulated
		}
		for _, f := range layout.fields {
			d.add(f.Type, unsafe.Add(p, f.Offset), sum)
		}
	case reflect.Array:
		d.addElements(t.Elem(), p, t.Len(), sum)
	case reflect.Slice:
		s := quietLoad[sliceHeader](p)
		*sum = Mix(Mix(*sum, uint64(uintptr(s.data))), uint64(s.len))
		d.addElements(t.Elem(), s.data, s.len, sum)
	case reflect.Pointer:
		addBytes(p, t.Size(), sum)
		if target := quietLoad[unsafe.Pointer](p); target != nil {
			d.add(t.Elem(), target, sum)
		}
	case reflect.Interface:
		addBytes(p, t.Size(), sum)
		words := quietLoad[[2]unsafe.Pointer](p)
		if held := reflect.NewAt(t, unsafe.Pointer(&words)).Elem().Elem(); held.Kind() == reflect.Pointer && !held.IsNil() {
			d.add(held.Type().Elem(), held.UnsafePointer(), sum)
		}
	case reflect.Map:
		addBytes(p, t.Size(), sum)
		*sum = Mix(*sum, uint64(quietMapLen(p)))
	case reflect.Chan: // a timer or another goroutine may send at any time
		d.digest.Encapsulated = Mix(d.digest.Encapsulated, uint64(len(quietLoad[chan struct{}](p))))
	default:
		addBytes(p, t.Size(), sum)
	}
}

func (d *digester) addElements(elem reflect.Type, p unsafe.Pointer, n int, sum *uint64) {
	if factsOf(elem).bitwise {
		addBytes(p, uintptr(n)*elem.Size(), sum)
		return
	}
	for i := range min(n, maxHashElements) {
		d.add(elem, unsafe.Add(p, uintptr(i)*elem.Size()), sum)
	}
}

//go:norace
func addBytes(p unsafe.Pointer, size uintptr, sum *uint64) {
	h := *sum
	for i := range min(size, maxDigestBytes) {
		h = (h ^ uint64(*(*byte)(unsafe.Add(p, i)))) * 0x100000001b3
	}
	*sum = h
}

//go:norace
func quietLoad[V any](p unsafe.Pointer) V { return *(*V)(p) }

//go:norace
func quietMapLen(p unsafe.Pointer) int { return len(*(*map[int]int)(p)) }

// A structLayout lists the fields of a struct that a digest reads.
type structLayout struct {
	fields       []reflect.StructField
	encapsulated bool
}

var structLayouts sync.Map // by type

func structLayoutOf(t reflect.Type) *structLayout {
	if layout, known := structLayouts.Load(t); known {
		return layout.(*structLayout)
	}
	layout := &structLayout{encapsulated: reflect.PointerTo(t).NumMethod() > 0}
	// The structs of these packages lead to the runtime's own memory, or are written by it.
	switch pkg := t.PkgPath(); {
	case pkg == "sync", pkg == "time", pkg == "os", pkg == "net", pkg == "reflect", pkg == "testing", strings.HasPrefix(pkg, "internal/"):
	default:
		for f := range t.Fields() {
			held := f.Type
			if held.Kind() == reflect.Pointer {
				held = held.Elem()
			}
			layout.encapsulated = layout.encapsulated || held.PkgPath() == "sync"
			layout.fields = append(layout.fields, f)
		}
	}
	structLayouts.Store(t, layout)
	return layout
}

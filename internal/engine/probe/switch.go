package probe

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// The constant cases of a switch statement are passed as one string, which costs nothing while they are not
// recorded. Each is two bytes for its length, and then a text or the eight bytes of a number.

// AppendTextCase adds a string to the constants of a switch.
func AppendTextCase(cases []byte, text string) []byte {
	text = text[:min(len(text), maxText)]
	return append(binary.BigEndian.AppendUint16(cases, uint16(len(text))), text...)
}

// AppendNumberCase adds a number to the constants of a switch, in the form of Comparison.B.
func AppendNumberCase(cases []byte, bits uint64) []byte {
	return AppendTextCase(cases, string(binary.BigEndian.AppendUint64(nil, bits)))
}

// Switch records a tag against each constant case. Those have the sites that follow s.
//
//go:norace
func Switch[T any](p *Probe, s Site, tag T, cases string) {
	if !p.takesComparisons() {
		return
	}
	if o, ok := read(reflect.TypeFor[T](), unsafe.Pointer(&tag)); ok {
		p.recorder.addSwitch(s, o, cases)
	}
}

//go:norace
func (r *Recorder) addSwitch(s Site, tag operand, cases string) {
	if text := tag.text[:min(len(tag.text), maxText)]; r.texts.hasRoom(len(text)) {
		r.tag = switchTag{s, operand{tag.kind, tag.size, tag.bits, r.texts.copy(text)}}
	}
	for cases != "" {
		end := 2 + int(cases[0])<<8 + int(cases[1])
		constant := operand{text: cases[2:end]}
		if tag.kind != Text {
			constant = operand{bits: binary.BigEndian.Uint64([]byte(constant.text))}
		}
		s, cases = s+SiteStep, cases[end:]
		r.add(s|ConstantRight, tag, constant)
	}
}

// A switchTag is the value that the switch at a site has been given.
type switchTag struct {
	site Site
	operand
}

// Case records a case that is no constant against the tag of the switch at a site. It records nothing if
// evaluating the cases has run another switch.
//
//go:norace
func Case[T any](p *Probe, s, ofSwitch Site, value T) {
	r := p.recorder
	if !p.takesComparisons() || r.tag.site != ofSwitch {
		return
	}
	if o, ok := read(reflect.TypeFor[T](), unsafe.Pointer(&value)); ok {
		r.add(s, r.tag.operand, o)
	}
}

// Package mangle fuzzes readers of JSON. Only tests import it.
//
// A fuzzer that changes bytes seldom gets past the syntax. This one replaces whole values of
// a valid document, so that it reaches the code that relies on what they say.
package mangle

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
)

// A span is where one JSON value stands in a document.
type span struct {
	path       string // its keys, and "[]" for any element of a list
	start, end int
}

// badValues has the replacements that the seed corpus tries for a value, by the value's first byte.
var badValues = map[byte][]string{
	'{': {"null", "{}"},
	'[': {"[]", "[null]"},
	'"': {`"/../\u0000"`},
	't': {"false"},
	'f': {"true"},
}

var badNumbers = []string{"-2", "250", "9223372036854775807"}

// Fuzz calls read with copies of a document in which up to two values are replaced by any
// bytes. The whole document counts as one of the values. The seed corpus replaces the first
// value at each path with a few bad ones.
func Fuzz(f *testing.F, document []byte, read func(t *testing.T, data []byte)) {
	values := spansOf(f, document)
	const none = math.MaxUint16
	f.Add(uint16(0), string(document), uint16(none), "")
	seen := map[string]bool{}
	for i, v := range values {
		replacements, ok := badValues[document[v.start]]
		if !ok {
			replacements = badNumbers
		}
		for _, text := range replacements {
			if !seen[v.path] {
				f.Add(uint16(i), text, uint16(none), "0")
			}
		}
		seen[v.path] = true
	}
	f.Fuzz(func(t *testing.T, i uint16, first string, j uint16, second string) {
		a, b := values[int(i)%len(values)], values[int(j)%len(values)]
		if j == none || b.start < a.end && a.start < b.end {
			b, second = span{start: a.end, end: a.end}, ""
		} else if b.start < a.start {
			a, b, first, second = b, a, second, first
		}
		t.Logf("%s = %.200q, %s = %.200q", a.path, first, b.path, second)
		read(t, slices.Concat(document[:a.start], []byte(first), document[a.end:b.start], []byte(second), document[b.end:]))
	})
}

func spansOf(f *testing.F, document []byte) (values []span) {
	decoder := json.NewDecoder(bytes.NewReader(document))
	next := func() json.Token {
		token, err := decoder.Token()
		if err != nil {
			f.Fatal(err)
		}
		return token
	}
	var visit func(path string)
	visit = func(path string) {
		i, rest := len(values), bytes.TrimLeft(document[decoder.InputOffset():], ",: \n")
		values = append(values, span{path: strings.TrimPrefix(path, "."), start: len(document) - len(rest)})
		if opening, nests := next().(json.Delim); nests {
			for decoder.More() {
				if opening == '[' {
					visit(path + "[]")
				} else {
					visit(path + "." + next().(string))
				}
			}
			next()
		}
		values[i].end = int(decoder.InputOffset())
	}
	visit("")
	return values
}

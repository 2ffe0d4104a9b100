package yamlfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"gopkg.in/yaml.v3"
)

func utf16Of(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func countNodes(n *yaml.Node) int {
	count := 1
	for _, child := range n.Content {
		count += countNodes(child)
	}
	return count
}

func FuzzTheScannerCountsWhatTheParserBuilds(f *testing.F) {
	for _, text := range []string{
		"a: 1\nb:\n- c\n- d: [1, 2, {e: f}]\n  g:\n  - - h\n    -\ni: j\n",
		"a: it's, [not] a list # nor, [this]\nb: [c, d]\n",
		"a: \"x, \\\" [y]\n  z\"\nb: 'x, '' [y\\'\nc: [d, e]\n",
		"a: |\n  - x, \"y\n\n  [z\nb: >-2\n    '\nc:\n- |\n \"\n- [d, e]\n",
		"a: one\n  \"two, - [three\nb: [c\n \"d, e]\n",
		"[a: b, ? c, ? d : e, {f, g: , ? h : i}, \"j\":k, l:m, n#o, [], -p,]\n",
		"? a\n: b\n? [c]\n? - d\n: - e\n[f, g]: h\n",
		"&x a: &y [*x, !!str , !t,[ b]\n!!binary c: *y\n",
		"a: 1\r\nb: # c\r- d #\u0085- e #\u2028- f #\u2029- g",
		"\ufeffa:\n- b\n",
		utf16Of(binary.LittleEndian, "a: [\u2c2c, \u2222, b]\nc:\n- d"),
		utf16Of(binary.BigEndian, "a: [\u2c2c, \u2222, b]\nc:\n- d"),
	} {
		if err := yaml.Unmarshal([]byte(text), new(yaml.Node)); err != nil {
			f.Fatalf("%q: %v", text, err)
		}
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newScanner(data, nil)
		if s.scan() != nil {
			return
		}
		// The scanner counts document markers, and the parser is not sound on a second byte order mark.
		for _, marker := range []string{"---", "...", "\ufeff"} {
			if bytes.Contains(s.text, []byte(marker)) {
				return
			}
		}
		var doc yaml.Node
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		if decoder.Decode(&doc) != nil || !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
			return
		}
		if want := countNodes(doc.Content[0]); s.nodes != want {
			t.Errorf("%q: counted %d nodes, want %d", data, s.nodes, want)
		}
	})
}

func TestFilesWithTooManyNodesAreRefused(t *testing.T) {
	single := &Layout{}
	layout := &Layout{Keys: map[string]*Layout{
		"numbers": {Items: single},
		"names":   {AnyKey: single},
		"records": {Items: &Layout{Keys: map[string]*Layout{"id": single}}},
	}}
	many := func(text string) string { return strings.Repeat(text, maxUnexpected+1) }
	var names strings.Builder
	for i := range maxUnexpected {
		fmt.Fprintf(&names, " n%d: 1\n", i)
	}
	const unexpected, deep = "limit of 500000 keys and values", "depth limit of 100"
	for name, c := range map[string]struct{ text, want string }{
		"flow list":          {"records: [" + many("a,") + "]", "f:1: the file has more than the " + unexpected},
		"block list":         {"records:\n" + many("- a\n"), unexpected},
		"empty items":        {"records:\n" + many("-\n"), unexpected},
		"empty mappings":     {"records:\n" + many("- {}\n"), unexpected},
		"unknown keys":       {"records:\n" + many("- a: b\n"), unexpected},
		"lists in a list":    {"numbers: [" + many("[a],") + "]", unexpected},
		"block mapping":      {names.String(), unexpected},
		"a repeated key":     {"names:\n" + many(" a: b\n"), unexpected},
		"keys alone":         {"names: {" + many("a,b,") + "}", unexpected},
		"documents":          {many("---\n"), unexpected},
		"comments":           {"names:\n a: b\n" + many("#\n #\n"), unexpected},
		"directives":         {strings.Repeat("%TAG ! !\n", 2000), unexpected},
		"UTF-16":             {utf16Of(binary.LittleEndian, many("- a\n")), unexpected},
		"expected, too many": {"numbers: [" + strings.Repeat("1,", maxNodes) + "]", "limit of 5600000 keys and values"},
		"deep flow":          {strings.Repeat("[{a: ", 51), deep},
		"deep block":         {"\n" + strings.Repeat("- ? ", 51), "f:2: lists and mappings are nested beyond the " + deep},
	} {
		if _, err := Parse("f", []byte(c.text), layout); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
	for name, text := range map[string]string{
		"flow list":     "numbers: [" + many("1, ") + "]",
		"block list":    "records:\n" + many("- id: 1 # one\n"),
		"JSON":          `{"records": [` + many(`{"id": 1},`) + "]}",
		"any keys":      "names:\n" + names.String(),
		"commas, plain": "a: " + many("a, "),
		"commas, block": "a: |\n" + many(" - a,\n"),
		"100 levels":    strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth),
	} {
		if err := checkSize("f", []byte(text), layout); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

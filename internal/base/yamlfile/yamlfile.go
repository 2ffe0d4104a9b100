// Package yamlfile reads the YAML files that users write, as nodes, so that every
// mistake can be given its line and the parser converts no number.
package yamlfile

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gombat/gombat/internal/base/text"
)

// A File is a parsed file. It remembers the first mistake that is found in it, so
// that a reader can go on and check once; after a mistake, its methods return
// nothing.
type File struct {
	Path string
	Root *yaml.Node
	Err  error
	// Advice, if set, returns advice on an unknown key, or "". The argument what names the mapping.
	Advice func(what, key string) string
}

var errorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// Read parses a file of one document and at most limit bytes. The layout may be nil for a
// format whose files are small.
func Read(path string, limit int, layout *Layout) (*File, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close() //nolint:errcheck // it is only read
	data, err := io.ReadAll(io.LimitReader(in, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, limit>>20)
	}
	return Parse(path, data, layout)
}

// Parse is Read for a text in memory.
func Parse(path string, data []byte, layout *Layout) (*File, error) {
	if err := checkSize(path, data, layout); err != nil {
		return nil, err
	}
	f := &File{Path: path}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			place, message := path, err.Error()
			if m := errorLine.FindStringSubmatch(message); m != nil {
				message = message[len(m[0]):]
				if m[1] != "" {
					place += ":" + m[1]
				}
			}
			return nil, fmt.Errorf("%s: not valid YAML: %s%s", place, message, syntaxAdvice(message, data))
		}
		if root := doc.Content[0]; !Empty(root) && f.Root != nil {
			return nil, fmt.Errorf("%s:%d: a second document begins; give it a file of its own", path, root.Line)
		} else if !Empty(root) {
			f.Root = root
		}
	}
	if f.Root == nil {
		return nil, fmt.Errorf("%s: the file is empty", path)
	}
	if alias := new(aliasMeter).excess(f.Root); alias != nil {
		return nil, fmt.Errorf("%s:%d: the file's aliases expand to too much", path, alias.Line)
	}
	return f, nil
}

// syntaxAdvice explains the parser's messages for the commonest mistakes.
func syntaxAdvice(message string, data []byte) string {
	before, _, noBreakSpace := bytes.Cut(data, []byte(":\u00a0"))
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("```")):
		return " (remove the ``` lines around the text)"
	case noBreakSpace:
		return fmt.Sprintf(" (on line %d a no-break space follows the colon; type a plain one)", 1+bytes.Count(before, []byte("\n")))
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		return " (indent with spaces, not tabs, and quote a value that begins with a symbol)"
	case strings.Contains(message, "mapping values are not allowed"):
		return " (look for too deep an indentation, a second colon, or a colon without its space in the line before)"
	case strings.Contains(message, "UTF-8"):
		return " (save the file as UTF-8)"
	case strings.Contains(message, "did not find expected"): // The parser gives the line where the list or mapping began.
		return " (look at the indentation and the brackets from this line on)"
	}
	return ""
}

// Empty reports whether nothing is written where a value could be.
func Empty(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" && n.Value == "" }

// Fail records a mistake at a node.
func (f *File) Fail(n *yaml.Node, format string, args ...any) {
	if f.Err == nil {
		f.Err = fmt.Errorf("%s:%d: %s", f.Path, n.Line, fmt.Sprintf(format, args...))
	}
}

// resolve returns the node that an alias stands for, or the node itself.
func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// An Entry is a key of a mapping, and its value.
type Entry struct {
	Name       string
	Key, Value *yaml.Node
}

// Entries reads a mapping. The argument what names it in messages. If keys are given, no
// others are allowed.
func (f *File) Entries(n *yaml.Node, what string, keys ...string) []Entry {
	n = resolve(n)
	if n.Kind != yaml.MappingNode && !Empty(n) {
		f.Fail(n, "%s must be a mapping of the form \"key: value\"%s", what, keyList(keys))
	}
	var entries []Entry
	lines := map[string]int{}
	for i := 0; i+1 < len(n.Content) && f.Err == nil; i += 2 {
		key := n.Content[i]
		name := f.Text(key, "a key")
		if line, twice := lines[name]; twice {
			f.Fail(key, "key %q is given twice in %s, first on line %d", name, what, line)
		} else if keys != nil && !slices.Contains(keys, name) {
			f.Fail(key, "unknown key %q in %s%s%s", name, what, f.advise(what, name, keys), keyList(keys))
		}
		lines[name] = key.Line
		entries = append(entries, Entry{name, key, resolve(n.Content[i+1])})
	}
	if f.Err != nil {
		return nil
	}
	return entries
}

func (f *File) advise(what, key string, keys []string) string {
	if f.Advice != nil {
		if advice := f.Advice(what, key); advice != "" {
			return "; " + advice
		}
	}
	return text.Hint(key, keys)
}

func keyList(keys []string) string {
	if keys == nil {
		return ""
	}
	return " (the keys are " + strings.Join(keys, ", ") + ")"
}

// Items reads a list, or a single value as a list of one.
func (f *File) Items(n *yaml.Node) []*yaml.Node {
	if f.Err != nil {
		return nil
	}
	n = resolve(n)
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	return n.Content
}

// Text reads a single value as it is written, whatever type YAML would give it.
func (f *File) Text(n *yaml.Node, what string) string {
	n = resolve(n)
	switch {
	case Empty(n):
		f.Fail(n, "%s has no value", what)
	case n.Kind != yaml.ScalarNode:
		f.Fail(n, "%s must be a single value", what)
	case n.Tag == "!!binary":
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(n.Value), ""))
		if err != nil {
			f.Fail(n, "%s is marked !!binary but is not base64", what)
		}
		return string(data)
	}
	return n.Value
}

// CheckVersion refuses a file without a version, or with one above the newest
// known, and returns the version. Call it first: a newer file may have keys that mean nothing yet.
func (f *File) CheckVersion(newest int) int {
	for _, e := range f.Entries(f.Root, "the file") {
		if e.Name != "version" {
			continue
		}
		written := f.Text(e.Value, "version")
		version, err := strconv.Atoi(written)
		if err != nil || version < 1 {
			f.Fail(e.Value, `version %q is not a version; write "version: 1"`, written)
		} else if version > newest {
			f.Fail(e.Value, "the file has version %d, and this Gombat reads up to version %d; upgrade Gombat", version, newest)
		}
		return version
	}
	f.Fail(f.Root, `the file has no version; begin it with "version: 1"`)
	return 0
}

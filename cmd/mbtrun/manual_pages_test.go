//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const repository = "../.."

// A page is a Markdown file of the manual.
type page struct {
	name   string // relative to the repository
	prose  string // all but the blocks
	blocks []block
}

// A block is a fenced block of a page.
type block struct {
	pos, language, text string
}

var fence = regexp.MustCompile("^(\\s*)```+\\s*(\\S*)")

// manual reads the pages at the top, those in docs/, and those of the benchmarks.
func manual(t *testing.T) []page {
	t.Helper()
	var pages []page
	for _, pattern := range []string{"*.md", "docs/*.md", "benchmarks/*.md", "benchmarks/*/*.md", "benchmarks/*/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(repository, pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("found no page like %s: %v", pattern, err)
		}
		for _, path := range paths {
			pages = append(pages, readPage(t, path))
		}
	}
	return pages
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	p := page{name: strings.TrimPrefix(path, repository+"/")}
	var open *block
	var indent string
	for i, line := range strings.SplitAfter(readText(t, path), "\n") {
		switch m := fence.FindStringSubmatch(line); {
		case m != nil && open == nil:
			open, indent = &block{pos: fmt.Sprintf("%s:%d", p.name, i+1), language: m[2]}, m[1]
		case m != nil:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.text += strings.TrimPrefix(line, indent)
		default:
			p.prose += line
		}
	}
	if open != nil {
		t.Fatalf("%s: the block is not closed", open.pos)
	}
	return p
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// squeeze drops indentation, alignment and blank lines, and ends each line with a newline.
func squeeze(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			out.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	return out.String()
}

var (
	codeSpan     = regexp.MustCompile("`[^`]+`")
	link         = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestManualLinks(t *testing.T) {
	t.Parallel()
	indexed := map[string]bool{"README.md": true}
	pages := manual(t)
	for _, p := range pages {
		for _, m := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			target, anchor := p.name, m[2]
			if strings.Contains(m[1], ":") {
				continue
			} else if m[1] != "" {
				target = filepath.Join(filepath.Dir(p.name), m[1])
			}
			indexed[target] = indexed[target] || p.name == indexOf(target)
			path := filepath.Join(repository, target)
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s links to %s, which does not exist", p.name, target)
			} else if anchor != "" && !hasAnchor(readPage(t, path), anchor) {
				t.Errorf("%s links to #%s, but %s has no such heading", p.name, anchor, target)
			}
		}
	}
	for _, p := range pages {
		if !indexed[p.name] {
			t.Errorf("%s does not link to %s", indexOf(p.name), p.name)
		}
	}
}

// indexOf returns the page that must link to another.
func indexOf(name string) string {
	const benchmarks = "benchmarks/README.md"
	if strings.HasPrefix(name, "benchmarks/") && name != benchmarks {
		return benchmarks
	}
	return "README.md"
}

// hasAnchor names headings as GitHub does.
func hasAnchor(p page, anchor string) bool {
	for _, m := range heading.FindAllStringSubmatch(p.prose, -1) {
		if strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

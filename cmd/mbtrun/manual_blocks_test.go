//go:build unix

package main

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/mbt"
)

// TestManualBlocks holds each block to the rule of its language, in CONTRIBUTING.md.
func TestManualBlocks(t *testing.T) {
	t.Parallel()
	sources, outputs := compiled(t)
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			switch b.language {
			case "go":
				if b.file() == "" && !excerpt(b.text, goGap, sources) {
					t.Errorf("%s: no Go file has these lines; copy them from one, or add them to docs/examples", b.pos)
				}
			case "text":
				if !excerpt(b.text, textGap, outputs) {
					t.Errorf("%s: no Example has these lines in its Output", b.pos)
				}
			case "yaml":
				if err := readYAML(t, b.text); err != nil {
					t.Errorf("%s: %v", b.pos, err)
				}
			case "", "sh", "console", "diff":
			default:
				t.Errorf("%s: nothing checks a block of %q; see CONTRIBUTING.md", b.pos, b.language)
			}
		}
	}
}

var (
	exampleOutput = regexp.MustCompile(`(?m)^// Output:(.*\n(?://.*\n)*)`)
	commentMark   = regexp.MustCompile(`(?m)^//`)
	goGap         = regexp.MustCompile(`(?m)^\s*(//.*)?\n`)
	textGap       = regexp.MustCompile(`(?m)^\s*…\n`)
)

// compiled returns the Go files that CI compiles, and the outputs of their Examples, squeezed.
func compiled(t *testing.T) (sources, outputs []string) {
	err := filepath.WalkDir(repository, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && path != repository && (d.Name() == "testdata" || strings.ContainsAny(d.Name()[:1], "._")):
			return fs.SkipDir
		case filepath.Ext(path) == ".go":
			source := squeeze(readText(t, path))
			sources = append(sources, source)
			if strings.Contains(source, "\nfunc Example") {
				for _, m := range exampleOutput.FindAllStringSubmatch(source, -1) {
					outputs = append(outputs, squeeze(commentMark.ReplaceAllString(m[1], "")))
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources, outputs
}

// excerpt reports whether one of the originals has all the lines between the gaps, in order.
func excerpt(text string, gap *regexp.Regexp, originals []string) bool {
	runs := gap.Split(text, -1)
	return slices.ContainsFunc(originals, func(rest string) bool {
		for _, run := range runs {
			var found bool
			_, rest, found = strings.Cut("\n"+rest, "\n"+squeeze(run))
			if !found {
				return false
			}
		}
		return true
	})
}

var foreignYAML = regexp.MustCompile(`^# \S+\.ya?ml\n`)

// readYAML gives a block to the reader of trace files, or to that of campaign files.
func readYAML(t *testing.T, text string) error {
	var keys map[string]any
	if err := yaml.Unmarshal([]byte(text), &keys); err != nil || keys["version"] == nil && foreignYAML.MatchString(text) {
		return err
	}
	path := filepath.Join(t.TempDir(), "block.yaml")
	writeText(t, path, text)
	if keys["model"] != nil {
		_, err := mbt.ReadTrace(path)
		return err
	}
	return new(campaign.Options).ReadConfig(path)
}

// commandLine finds mbtrun where a shell or a YAML value would begin a command.
var commandLine = regexp.MustCompile("(?m)(?:^|[`(/]|[$&;:] |\\b(?:do|tool) )mbtrun +([a-z]+)([^`;&|>#)\n]*)")

// TestManualCommands has mbtrun parse each of its command lines; with --help it does no more.
func TestManualCommands(t *testing.T) {
	t.Parallel()
	env := prepare(t)
	seen := map[string]bool{}
	for _, p := range manual(t) {
		texts := codeSpan.FindAllString(strings.ReplaceAll(p.prose, "\n", " "), -1)
		for _, b := range p.blocks {
			texts = append(texts, strings.ReplaceAll(b.text, "\\\n", " "))
		}
		for _, m := range commandLine.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
			words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(m[2]))
			line := strings.Join(append([]string{m[1]}, words...), " ")
			if seen[line] {
				continue
			}
			seen[line] = true
			cmd := exec.Command("mbtrun", append([]string{m[1], "--help"}, words...)...)
			cmd.Dir, cmd.Env = t.TempDir(), env
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s: mbtrun %s: %v\n%s", p.name, line, err, out)
			}
		}
	}
	if len(seen) == 0 {
		t.Error("found no command line")
	}
}

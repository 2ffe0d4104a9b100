package study

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/console"
	"github.com/gombat/gombat/internal/host/store"
)

// The names in infer's folder.
const (
	invariantsName = "invariants.txt"
	checksName     = "invariants.go.txt" // as a .go file, it would break the build of a module around it
	selectedName   = "selected"
)

// maxReasons is how many of a test's reasons the summary shows; its file has them all.
const maxReasons = 3

// file returns the path of the i-th selected test within the folder.
func (in *inference) file(i int) string {
	return fmt.Sprintf("%s/%0*d-%s.yaml", selectedName, max(2, len(fmt.Sprint(len(in.Selected)))), i+1, store.Stem(in.Selected[i].Trace))
}

// reasons says why a test was selected, a line each.
func (in *inference) reasons(s infer.Selected) []string {
	var lines []string
	if f := s.Failure; f != nil {
		lines = append(lines, fmt.Sprintf("fails at %s: %s", f.Pos.Short(), f.Headline()))
	}
	if in.request.Technique == infer.Structural && s.Reasons != nil {
		return append(lines, "reaches code that the suite does not: "+text.List(s.Reasons, 8))
	}
	for _, reason := range s.Reasons {
		lines = append(lines, "violates "+reason)
	}
	for _, reason := range s.Also {
		lines = append(lines, "a test with the same cause violates "+reason)
	}
	return lines
}

func (in *inference) write(dir string) error {
	files := map[string][]byte{}
	for i, s := range in.Selected {
		if s.Failure != nil {
			s.Trace.Failure = s.Failure.Headline()
		}
		data, err := s.Trace.Encode()
		if err != nil {
			return err
		}
		steps := strings.Split(strings.TrimRight(console.Steps(s.Trace), "\n"), "\n")
		comment := slices.Concat([]string{fmt.Sprintf("Selected by mbtrun infer in round %d.", s.Round)}, in.reasons(s), steps)
		files[in.file(i)] = append(trace.Comment(comment...), data...)
	}
	if in.request.Technique != infer.Structural {
		files[invariantsName], files[checksName] = []byte(in.invariants()), []byte(in.checks())
	}
	if err := replaceOutput(dir, "infer", files); err != nil {
		return err
	}
	return os.MkdirAll(filepath.Join(dir, selectedName), 0o777)
}

func (in *inference) suite() string {
	var parts []string
	files := len(in.request.Suite) - len(in.SkippedFiles)
	if files > 0 {
		parts = append(parts, text.Count(files, "trace file"))
	}
	if in.SuiteGenerated {
		parts = append(parts, text.Count(max(in.SuiteTests-files, 0), "generated test"))
	}
	if in.OfProperty {
		return strings.Join(parts, " and ")
	}
	return fmt.Sprintf("%s (%s)", strings.Join(parts, " and "), text.Count(in.SuiteSteps, "step"))
}

func (in *inference) summary(dir string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s selected of %d generated, in %s\n", text.Line(in.single.Model), text.Count(len(in.Selected), "test"), in.Generated, text.Count(in.Rounds, "round"))
	for i, s := range in.Selected {
		reasons := in.reasons(s)
		if n := len(reasons) - maxReasons; n > 1 {
			reasons = append(reasons[:maxReasons], fmt.Sprintf("and %d more, which the file lists", n))
		}
		fmt.Fprintf(&out, "\n%s\n", text.Line(filepath.Join(dir, in.file(i))))
		for _, reason := range reasons {
			fmt.Fprintf(&out, "  %s\n", text.Line(reason))
		}
		out.WriteString(console.Steps(s.Trace))
	}
	out.WriteString("\n")
	for _, line := range in.notes(dir) {
		out.WriteString(text.Line(line) + "\n")
	}
	return out.String()
}

// notes returns the lines that end the summary: what the selection is based on, and what to do next.
func (in *inference) notes(dir string) []string {
	var notes []string
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	var properties, outgrown, values int
	for _, section := range in.Sections {
		values += len(slices.DeleteFunc(slices.Clone(section.Values), func(v infer.Value) bool { return v.Source < infer.After }))
		for _, p := range section.Properties {
			properties++
			if p.Outgrown {
				outgrown++
			}
		}
	}
	testdata := source.Pos(store.Dir(in.single.Worker.Target.Package.Dir, in.single.Test)).Short()
	inferred := in.request.Technique != infer.Structural
	note(inferred, "Properties inferred from %s: %d. See %s, or %s for them as Go.", in.suite(), properties, filepath.Join(dir, invariantsName), checksName)
	note(outgrown > 0, "Outgrown among them: %d. Those only reflected the suite's own inputs, and selected no test; --all selects for those too.", outgrown)
	note(inferred && values == 0 && in.OfProperty, "The property records no results, so only its failures can be seen; add mbt.Record.")
	note(inferred && values == 0 && !in.OfProperty, "The model has no variables and records no results, so only panics and errors can be seen; add mbt.Observe or mbt.Record.")
	note(in.SuiteGenerated && in.request.GeneratedSuiteTests == 0, "What the suite does is taken for right. Trace files in %s, other than saved failures, would take the place of its generated tests.", testdata)
	note(in.Failing != nil, "These files of the suite fail, and count only up to there: %s.", text.List(in.Failing, 4))
	note(in.SkippedFiles != nil, "Setup skips these files, so they are not in the suite: %s.", text.List(in.SkippedFiles, 4))
	note(in.leftOut != "", "%s", in.leftOut)
	notes = append(notes, in.Omitted...)
	note(in.Skipped > 0, "Setup skipped %d of the generated tests.", in.Skipped)
	note(in.Unvisited != nil && in.OfProperty, "No test of the suite runs to its end, so nothing is known of the property. --suite N adds generated tests.")
	note(in.Unvisited != nil && !in.OfProperty, "The suite never completes these transitions, so nothing is known of them: %s. --suite N adds generated tests.", text.List(in.Unvisited, 8))
	for _, h := range in.request.Avoid {
		note(true, "To keep the process alive, no test took %q as step %d or later.", h.Transition, h.From)
	}
	note(in.TimedOut, "Time ran out after %v; --duration allows more.", in.request.Time)
	note(in.Truncated, "More tests violate properties than are selected; a larger suite (--suite N) would make fewer of them new.")
	note(in.Selected != nil, "To keep a test, move it into %s.", testdata)
	return notes
}

// heading names a section.
func (in *inference) heading(s infer.Section) string {
	name := s.Transition
	switch root := s.Model == in.single.Model; {
	case s.Start && root:
		name = "setup"
	case s.Start:
		name = "launch of " + s.Model
	case name == "":
		name = "model " + s.Model
	case !root:
		name = s.Model + "." + name
	}
	return text.Line(name)
}

// invariants writes the properties as a table for each section. The outgrown ones are listed
// separately at the end.
func (in *inference) invariants() string {
	var kept, outgrown strings.Builder
	for _, s := range in.Sections {
		heading := fmt.Sprintf("\n%s (%s)\n", in.heading(s), text.Count(s.Samples, "sample"))
		properties := slices.Clone(s.Properties)
		slices.SortStableFunc(properties, func(a, b infer.Property) int { return cmp.Compare(a.Stage, b.Stage) })
		var lines, dropped strings.Builder
		var unchanged []string
		for _, p := range properties {
			line := fmt.Sprintf("  %-8s  %s", [...]string{"always", "requires", "ensures"}[p.Stage], text.Line(p.Text))
			if p.Outgrown {
				dropped.WriteString(line + "\n")
				continue
			}
			if p.Unchanged != "" && p.ViolatedBy == nil {
				unchanged = append(unchanged, text.Line(p.Unchanged))
				continue
			}
			var files []string
			for _, i := range p.ViolatedBy {
				files = append(files, filepath.Base(in.file(i)))
			}
			if files != nil {
				line += "    // violated by " + text.List(files, 4)
			}
			lines.WriteString(line + "\n")
		}
		if unchanged != nil {
			fmt.Fprintf(&lines, "  %-8s  %s\n", "keeps", strings.Join(unchanged, ", "))
		}
		if lines.Len() > 0 {
			kept.WriteString(heading + lines.String())
		}
		if dropped.Len() > 0 {
			outgrown.WriteString(heading + dropped.String())
		}
	}
	message := fmt.Sprintf("What holds of %s throughout %s.\n%s", text.Line(in.single.Model), in.suite(), &kept)
	if outgrown.Len() > 0 {
		message += "\n\nOutgrown: these held in the suite too, but other inputs break them as a matter of course.\n" + outgrown.String()
	}
	return message
}

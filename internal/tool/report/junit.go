package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/base/text"
)

// These limit the bytes of a text in junit.xml. GitLab refuses a file of 30 MB.
const maxJUnitMessage, maxJUnitText = 1 << 10, 256 << 10

// A TestCase is one row of a CI server's table. Servers follow it from build to build by
// its Package and Name, and drop a second one that has the same.
type TestCase struct {
	Package, Name string
	Time          time.Duration
	// At most one of these is set: servers read no more.
	Failure, Error, Skipped *Problem
	Output                  string
}

// A Problem is why a test case did not pass. GitLab shows only its Details, so these have
// to stand alone.
type Problem struct {
	Type, Message string
	Details       []string
}

// These types keep to junit-10.xsd, by which Jenkins's xUnit plugin checks a file.
type (
	junitFile struct {
		XMLName xml.Name `xml:"testsuites"`
		junitSum
		Suites []*junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitSum
		Skipped int         `xml:"skipped,attr"`
		Cases   []junitCase `xml:"testcase"`
	}
	junitSum struct {
		Name     string  `xml:"name,attr"`
		Tests    int     `xml:"tests,attr"`
		Failures int     `xml:"failures,attr"`
		Errors   int     `xml:"errors,attr"`
		Time     seconds `xml:"time,attr"`
	}
	junitCase struct {
		Class   string        `xml:"classname,attr"`
		Name    string        `xml:"name,attr"`
		Time    seconds       `xml:"time,attr"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Skipped *junitProblem `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitProblem struct {
		Type    string `xml:"type,attr,omitempty"`
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

// JUnit writes test cases as JUnit XML, with a suite for each package. elapsed is wall-clock time,
// which is less than the sum of their times if they ran in parallel.
func JUnit(cases []TestCase, elapsed time.Duration) ([]byte, error) {
	file := junitFile{junitSum: junitSum{Name: "mbtrun"}}
	for _, c := range cases {
		class := text.Line(c.Package)
		i := slices.IndexFunc(file.Suites, func(s *junitSuite) bool { return s.Name == class })
		if i < 0 {
			i, file.Suites = len(file.Suites), append(file.Suites, &junitSuite{junitSum: junitSum{Name: class}})
		}
		suite := file.Suites[i]
		suite.Cases = append(suite.Cases, junitCase{
			Class: class, Name: text.Line(c.Name), Time: seconds(c.Time), Output: junitText(c.Output, maxJUnitText),
			Failure: c.Failure.element(), Error: c.Error.element(), Skipped: c.Skipped.element(),
		})
		file.count(&c)
		suite.count(&c)
		if c.Skipped != nil {
			suite.Skipped++
		}
	}
	file.Time = seconds(elapsed)
	data, err := xml.MarshalIndent(file, "", "  ")
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), err
}

func (s *junitSum) count(c *TestCase) {
	s.Tests, s.Time = s.Tests+1, s.Time+seconds(c.Time)
	if c.Failure != nil {
		s.Failures++
	} else if c.Error != nil {
		s.Errors++
	}
}

func (p *Problem) element() *junitProblem {
	if p == nil {
		return nil
	}
	var details []string
	for _, d := range p.Details {
		details = append(details, junitText(d, maxJUnitText/len(p.Details)))
	}
	message := junitText(text.Line(p.Message), maxJUnitMessage)
	return &junitProblem{Type: text.Line(p.Type), Message: message, Text: cmp.Or(strings.Join(details, "\n"), message)}
}

// junitText spells out the control characters that XML cannot hold, and leaves out the
// middle of a text that is too long: its end may be the command that replays a failure.
func junitText(s string, most int) string {
	s = text.Printable(s)
	if len(s) > most {
		s = strings.ToValidUTF8(fmt.Sprintf("%s … %d bytes … %s", s[:most/2], len(s)-most, s[len(s)-most/2:]), "")
	}
	// GitLab would take this for a file to attach.
	return strings.ReplaceAll(s, "[[ATTACHMENT|", `[[ATTACHMENT\|`)
}

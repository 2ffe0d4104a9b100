package report

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"
)

func TestJUnitLayout(t *testing.T) {
	got, err := JUnit([]TestCase{
		{Package: "a", Name: "passes", Time: 1500 * time.Millisecond, Output: "warning"},
		{Package: "b", Name: "is cut short", Error: &Problem{Type: "incomplete", Message: "interrupted"}},
		{Package: "a", Name: "fails", Time: time.Hour, Failure: &Problem{"panic", "boom", []string{"one", "two"}}},
		{Package: "a", Name: "skips", Skipped: &Problem{Message: "no database"}},
	}, 2*time.Second)
	const want = xml.Header + `<testsuites name="mbtrun" tests="4" failures="1" errors="1" time="2.000">
  <testsuite name="a" tests="3" failures="1" errors="0" time="3601.500" skipped="1">
    <testcase classname="a" name="passes" time="1.500">
      <system-out>warning</system-out>
    </testcase>
    <testcase classname="a" name="fails" time="3600.000">
      <failure type="panic" message="boom">one&#xA;two</failure>
    </testcase>
    <testcase classname="a" name="skips" time="0.000">
      <skipped message="no database">no database</skipped>
    </testcase>
  </testsuite>
  <testsuite name="b" tests="1" failures="0" errors="1" time="0.000" skipped="0">
    <testcase classname="b" name="is cut short" time="0.000">
      <error type="incomplete" message="interrupted">interrupted</error>
    </testcase>
  </testsuite>
</testsuites>
`
	if err != nil || string(got) != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

// readBack writes a case with a text in every place, and returns what a parser finds there.
func readBack(t *testing.T, text string) (attributes, contents []string) {
	t.Helper()
	data, err := JUnit([]TestCase{{Package: text, Name: text, Output: text, Failure: &Problem{text, text, []string{text}}}}, 0)
	var file struct {
		Case struct {
			Class   string       `xml:"classname,attr"`
			Name    string       `xml:"name,attr"`
			Failure junitProblem `xml:"failure"`
			Output  string       `xml:"system-out"`
		} `xml:"testsuite>testcase"`
	}
	if err == nil {
		err = xml.Unmarshal(data, &file) // it refuses the characters that XML 1.0 does
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	c := file.Case
	return []string{c.Failure.Message, c.Class, c.Name, c.Failure.Type}, []string{c.Failure.Text, c.Output}
}

func TestJUnitKeepsTextAsText(t *testing.T) {
	for text, want := range map[string]string{
		`</failure><a b="c">&amp;'`: `</failure><a b="c">&amp;'`,
		"<![CDATA[ ]]> <!-- ?>":     "<![CDATA[ ]]> <!-- ?>",
		"\x00\x1b[31m\r\u0085":      `\x00\x1b[31m\r\u0085`,
		"\xff\xed\xa0\x80":          `\xff\xed\xa0\x80`,
		"\uFFFE\uFFFF":              "\uFFFD\uFFFD",
		"待ち行列\t🙂":                   "待ち行列\t🙂",
	} {
		attributes, contents := readBack(t, text)
		for _, got := range append(attributes, contents...) {
			if got != want {
				t.Errorf("%q came back as %q, want %q", text, got, want)
			}
		}
	}
	if attributes, contents := readBack(t, "a\n[[ATTACHMENT|b]]"); attributes[0] != `a\n[[ATTACHMENT\|b]]` || contents[1] != "a\n[[ATTACHMENT\\|b]]" {
		t.Errorf("got %q and %q, want a message of one line, and no attachment", attributes, contents)
	}
}

func TestJUnitKeepsBothEndsOfALongText(t *testing.T) {
	attributes, contents := readBack(t, "first"+strings.Repeat("語", maxJUnitText)+"last")
	for got, most := range map[string]int{attributes[0]: maxJUnitMessage, contents[0]: maxJUnitText} {
		if len(got) > most+50 || !strings.HasPrefix(got, "first語") || !strings.HasSuffix(got, "語last") || strings.Contains(got, "\uFFFD") {
			t.Errorf("got %d bytes, want about %d with both ends and whole characters", len(got), most)
		}
	}
}

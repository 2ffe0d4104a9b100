package report

import (
	"strings"
	"testing"

	"github.com/gombat/gombat/internal/tool/codecov"
)

func TestNamesOfCodeStayText(t *testing.T) {
	code := &codecov.Summary{Packages: []codecov.Package{{Path: "<x>", NotEntered: []codecov.Missed{{Name: "<x>", Pos: "<x>"}}}}}
	page, err := HTML(t.Context(), &Campaign{Code: code})
	if err != nil || strings.Contains(string(page), "<x>") || strings.Count(string(page), "&lt;x&gt;") != 4 {
		t.Errorf("%v\n%s", err, page)
	}
}

func TestPackagesComeBeforeTheLongListOfFunctions(t *testing.T) {
	code := &codecov.Summary{Packages: []codecov.Package{{Path: "p", NotEntered: []codecov.Missed{{Name: "Open", Exported: true}}}}}
	page, err := HTML(t.Context(), &Campaign{Code: code})
	_, after, _ := strings.Cut(string(page), "<h3>Packages</h3>")
	if err != nil || !strings.Contains(after, "<h3>Functions that no test entered</h3>") {
		t.Errorf("%v\n%s", err, page)
	}
}

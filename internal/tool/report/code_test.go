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

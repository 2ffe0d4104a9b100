package suite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCandidates(t *testing.T) {
	const plain = "\nfunc TestPlain(t *testing.T) { t.Log(strings.ToUpper(name)) }"
	users := map[string]string{"example.com/kit/v2": "models"}
	for name, c := range map[string]struct{ source, want string }{
		"direct":       {`import "MBT"; func TestA() { mbt.Run() }; func TestB() { mbt.Explore() }`, "TestA"},
		"renamed":      {`import m "MBT"; func TestA() { m.Run() }`, "TestA"},
		"dot":          {`import . "MBT"; func TestA() { Run() }`, "TestA TestPlain"},
		"chain":        {`import "MBT"; var run = mbt.Run; func check() { run() }; func TestA() { check() }`, "TestA"},
		"other name":   {`import "example.com/kit/v2"; func TestA() { models.Check() }`, "TestA"},
		"suite method": {`import "MBT"; type S int; func (*S) TestM() { mbt.Run() }; func TestA() { suite.Run(new(S)) }`, "TestA"},
		"init":         {`import "MBT"; func init() { hook = mbt.Run }`, "TestPlain"},
		"TestMain":     {`import "example.com/kit/v2"; func TestMain(m *testing.M) { m.Run() }`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := &listed{Dir: t.TempDir(), TestGoFiles: []string{"a_test.go"}}
			source := "package a; " + strings.ReplaceAll(c.source, "MBT", mbtPath) + plain
			if err := os.WriteFile(filepath.Join(p.Dir, "a_test.go"), []byte(source), 0o666); err != nil {
				t.Fatal(err)
			}
			if got, err := candidates(p, users); err != nil || strings.Join(got, " ") != c.want {
				t.Errorf("got %v, %v; want %s", got, err, c.want)
			}
		})
	}
}

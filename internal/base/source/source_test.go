package source

import (
	"os"
	"slices"
	"testing"
)

func TestFramesAreClassifiedInEveryKindOfBuild(t *testing.T) {
	cached := "/go/pkg/mod/" + modulePath + "@v1.0.0/"
	vendored := "/home/vendor/app/vendor/" + modulePath + "/"
	for layout, files := range map[Layout]map[string]Origin{
		{Gombat: cached, Standard: "/goroot/src/", Main: "app"}: {
			cached + "mbt/t.go:1":                         Hidden,
			cached + "coverage/text.go:1":                 Hidden,
			cached + "models/netio/end.go:1":              Dependency,
			"/goroot/src/strings/strings.go:1":            Standard,
			"/go/pkg/mod/example.com/lib@v1.2.3/lib.go:1": Dependency,
			"/home/me@vpn/app/vendor/shop.go:1":           User,
			"/home/me/sibling/lib.go:1":                   User,
		},
		{Gombat: vendored, Standard: "/goroot/src/", Main: "app"}: {
			vendored + "internal/engine/walk/step.go:1":        Hidden,
			"/home/vendor/app/vendor/example.com/lib/lib.go:1": Dependency,
			"/home/vendor/app/app.go:1":                        User,
		},
		{Gombat: modulePath + "@v1.0.0/", Main: "container/app"}: {
			modulePath + "@v1.0.0/mbt/t.go:1":   Hidden,
			"net/http/server.go:10":             Standard,
			"vendor/golang.org/x/net/a.go:10":   Standard,
			"container/list/list.go:10":         Standard,
			"example.com/lib@v1.0.0/lib.go:10":  Dependency,
			"container/app/queue/queue.go:10":   User,
			"sibling/lib.go:10":                 User,
			"replaced@v0.0.0/lib.go:10":         User,
			"./named_on_the_command_line.go:10": User,
			"generated.y:10":                    User,
		},
	} {
		for file, want := range files {
			if got := layout.Classify("p.f", file); got != want {
				t.Errorf("%s: got origin %d, want %d", file, got, want)
			}
		}
	}
}

func TestEveryFolderOfTheStandardLibraryIsListed(t *testing.T) {
	if Self.Standard == "" {
		t.Skip("under -trimpath the standard library cannot be found")
	}
	entries, err := os.ReadDir(Self.Standard)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range entries {
		if e.IsDir() && e.Name() != "cmd" && e.Name() != "testdata" && !slices.Contains(standardFolders, e.Name()) {
			t.Errorf("add %q to standardFolders", e.Name())
		}
	}
}

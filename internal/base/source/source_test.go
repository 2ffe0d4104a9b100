package source

import "testing"

func TestStandardLibraryIsKnownUnderTrimpath(t *testing.T) {
	modules := []string{"app", "example.com/lib"}
	for pos, want := range map[Pos]bool{
		"strings/strings.go:10":            true,
		"net/http/server.go:10":            true,
		"vendor/golang.org/x/net/a.go:10":  true,
		"app/queue/queue.go:10":            false,
		"example.com/lib@v1.0.0/lib.go:10": false,
		"replaced@v0.0.0/lib.go:10":        false,
		"./named_on_the_command_line.go:1": false,
		"/home/user/generated.y:10":        false,
		"generated.y:10":                   false,
	} {
		if got := trimmedStandard(pos, modules); got != want {
			t.Errorf("%s: got %v, want %v", pos, got, want)
		}
	}
}

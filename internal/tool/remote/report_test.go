package remote

import (
	"strings"
	"testing"
)

func TestLastReport(t *testing.T) {
	const stack = "\ngoroutine 7 [running]:\nmain.f()\n\t/src/f.go:3 +0x1\n"
	for name, c := range map[string]struct {
		before, report string
		status         int
	}{
		"unfinished line":  {"so far", "panic: boom\n" + stack, 2},
		"logged panic":     {"recovered from panic: old\n", "panic: boom\n" + stack, 2},
		"logged stack":     {"panic: old\n" + stack, "fatal error: concurrent map writes\n" + stack + stack, 2},
		"panic in a panic": {"", "panic: first\n\tpanic: second\n" + stack, 2},
		"quoted panic":     {"", "panic: child: panic: boom\n" + stack, 2},
		"nil pointer":      {"", "panic: runtime error\n[signal SIGSEGV: segmentation violation code=0x1]\n" + stack, 2},
		"C code":           {"", "SIGSEGV: segmentation violation\nPC=0x1 m=0\n" + stack, -1},
		"race":             {"panic: old\n" + stack, "WARNING: DATA RACE\nWrite at 0x1\n", 66},
		"os.Exit":          {"panic: old\n" + stack, "", 1},
		"no stack":         {"panic: old\n", "", 2},
	} {
		want := len(c.before)
		if c.report == "" {
			want = -1
		}
		if got := lastReport(c.before+c.report, c.status); got != want {
			t.Errorf("%s: the report begins at %d, want %d", name, got, want)
		}
	}
}

func TestCauseOf(t *testing.T) {
	for report, want := range map[string]cause{
		"fatal error: stack overflow\n":                                            stackOverflow,
		"panic: stack overflow in the user's machine\n":                            otherCause,
		"fatal error: concurrent map read and map write\n":                         mapRace,
		"fatal error: send on synctest channel from outside bubble\n":              outsideBubble,
		"fatal error: sync: WaitGroup.Add called from multiple synctest bubbles\n": outsideBubble,
		"WARNING: DATA RACE\n":                                                     dataRace,
	} {
		if got := causeOf(report); got != want {
			t.Errorf("%q has the cause %d, want %d", report, got, want)
		}
	}
}

func TestACrashOutsideABubbleComesWithAdvice(t *testing.T) {
	const report = "fatal error: send on synctest channel from outside bubble\n"
	f := crashParser{}.parse(report, causeOf(report))
	if !strings.HasPrefix(f.Message, report) || !strings.Contains(f.Message, "finalizer") {
		t.Errorf("the message is %q", f.Message)
	}
}

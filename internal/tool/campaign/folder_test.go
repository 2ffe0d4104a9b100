package campaign

import (
	"testing"
	"time"
)

func TestLockThatIsAboutToGoIsWaitedFor(t *testing.T) {
	dir := t.TempDir()
	first, err := openFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	closed := make(chan error)
	time.AfterFunc(20*time.Millisecond, func() { closed <- first.close() })
	second, err := openFolder(dir)
	if err := <-closed; err != nil {
		t.Error(err)
	}
	if err == nil {
		err = second.close()
	}
	if err != nil {
		t.Error(err)
	}
}

package gotest

import (
	"fmt"
	"slices"
	"sync"
	"testing"
)

// properties holds a *propertyList for each Go test that is running.
var properties sync.Map

// A propertyList has the code of each different function that a Go test has given to Check.
type propertyList struct {
	mu    sync.Mutex
	codes []uintptr
}

// PropertyName names the property with some code within a Go test. Different functions get
// different names, so that none is given another's trace files. One function that is checked
// again and again, as for several implementations, keeps its name and shares its files.
func PropertyName(t *testing.T, code uintptr) string {
	known, loaded := properties.LoadOrStore(t, &propertyList{})
	if !loaded {
		t.Cleanup(func() { properties.Delete(t) })
	}
	list := known.(*propertyList)
	list.mu.Lock()
	defer list.mu.Unlock()
	if !slices.Contains(list.codes, code) {
		list.codes = append(list.codes, code)
	}
	if nth := slices.Index(list.codes, code) + 1; nth > 1 {
		return fmt.Sprint("property ", nth)
	}
	return "property"
}

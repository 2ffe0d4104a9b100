package codecov

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/host/wire"
)

// Coverage is that of all runs of a campaign. Adding to it keeps the earliest bucket of each block, so the order
// does not matter. The zero value is that of an ordinary build.
type Coverage struct {
	// Files are in the order of their paths.
	Files []*File `json:"files,omitempty"`

	// byCounter points into the files' Reached. It has nil for a counter that belongs to no block.
	byCounter []*tally.Bucket
}

// IsZero reports whether there is no instrumented code to cover.
func (c *Coverage) IsZero() bool { return len(c.Files) == 0 }

// AddFiles takes the descriptions that a test binary has given. Several binaries may have the same file.
func (c *Coverage) AddFiles(descriptions []string) error {
	for _, description := range descriptions {
		f := &File{}
		if err := json.Unmarshal([]byte(description), f); err != nil {
			return err
		}
		f.Reached = make([]tally.Bucket, len(f.Blocks))
		if err := f.check(); err != nil {
			return err
		}
		if i, known := slices.BinarySearchFunc(c.Files, f, byPath); !known {
			c.Files, c.byCounter = slices.Insert(c.Files, i, f), nil
		}
	}
	return nil
}

func byPath(a, b *File) int {
	if a.Package != b.Package {
		return strings.Compare(a.Package, b.Package)
	}
	return strings.Compare(a.Name, b.Name)
}

// Check validates coverage that was decoded from JSON.
func (c *Coverage) Check() error {
	for i, f := range c.Files {
		if err := f.check(); err != nil {
			return err
		}
		if i > 0 && byPath(c.Files[i-1], f) >= 0 {
			return fmt.Errorf("%q is repeated or out of order", f.path())
		}
	}
	return nil
}

// SameCode reports whether two campaigns have the same blocks, with the same counters.
func (c *Coverage) SameCode(o *Coverage) bool {
	return slices.EqualFunc(c.Files, o.Files, (*File).sameCode)
}

// Merge adds the coverage of the same code.
func (c *Coverage) Merge(o *Coverage) {
	for i, f := range o.Files {
		for block, bucket := range f.Reached {
			first := &c.Files[i].Reached[block]
			*first = tally.Earlier(*first, bucket)
		}
	}
}

// Add takes what a worker has reported.
func (c *Coverage) Add(reached []wire.Reached) {
	for _, r := range reached {
		for _, number := range r.Counters {
			if first := c.bucketOf(number); first != nil {
				*first = tally.Earlier(*first, r.Bucket)
			}
		}
	}
}

// Has reports whether the blocks of some counters had all been reached by the end of a bucket.
func (c *Coverage) Has(counters []uint32, by tally.Bucket) bool {
	return !slices.ContainsFunc(counters, func(number uint32) bool {
		first := c.bucketOf(number)
		return first != nil && tally.Earlier(*first, by) != *first
	})
}

func (c *Coverage) bucketOf(number uint32) *tally.Bucket {
	if c.byCounter == nil {
		for _, f := range c.Files {
			for i, b := range f.Blocks {
				c.byCounter = append(c.byCounter, make([]*tally.Bucket, max(int(b[counter])+1-len(c.byCounter), 0))...)
				c.byCounter[b[counter]] = &f.Reached[i]
			}
		}
	}
	if uint64(number) >= uint64(len(c.byCounter)) {
		return nil
	}
	return c.byCounter[number]
}

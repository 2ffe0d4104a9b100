//go:build demo

package subjects

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

// These are for mbtrun infer. Under go test, those that meet a panic fail and save it among
// the suite's files, from where it must be removed.

func TestStack(t *testing.T)        { mbt.Run(t, stackModel(faulty, nil)) }
func TestRing(t *testing.T)         { mbt.Run(t, ringModel(faulty, nil)) }
func TestHeap(t *testing.T)         { mbt.Run(t, heapModel(faulty, nil)) }
func TestSortedList(t *testing.T)   { mbt.Run(t, sortedListModel(faulty, nil)) }
func TestLinkedList(t *testing.T)   { mbt.Run(t, linkedListModel(faulty, nil)) }
func TestHashSet(t *testing.T)      { mbt.Run(t, hashSetModel(faulty, nil)) }
func TestDisjointSets(t *testing.T) { mbt.Run(t, disjointSetsModel(faulty, nil)) }
func TestTree(t *testing.T)         { mbt.Run(t, treeModel(faulty, nil)) }
func TestCache(t *testing.T)        { mbt.Run(t, cacheModel(faulty, nil)) }
func TestAccount(t *testing.T)      { mbt.Run(t, accountModel(faulty, nil)) }

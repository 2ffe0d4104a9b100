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

func TestTrie(t *testing.T)          { mbt.Run(t, trieModel(faulty, nil)) }
func TestGapBuffer(t *testing.T)     { mbt.Run(t, gapBufferModel(faulty, nil)) }
func TestTokenBucket(t *testing.T)   { mbt.Run(t, tokenBucketModel(faulty, nil)) }
func TestIntervalSet(t *testing.T)   { mbt.Run(t, intervalSetModel(faulty, nil)) }
func TestInventory(t *testing.T)     { mbt.Run(t, inventoryModel(faulty, nil)) }
func TestSession(t *testing.T)       { mbt.Run(t, sessionModel(faulty, nil)) }
func TestMovingAverage(t *testing.T) { mbt.Run(t, movingAverageModel(faulty, nil)) }
func TestBitSet(t *testing.T)        { mbt.Run(t, bitSetModel(faulty, nil)) }

package collections

import (
	"container/heap"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestHeap(t *testing.T) { mbt.Run(t, heapModel(stdHeap()), mbt.FailOnWarnings()) }

func TestHeapFaults(t *testing.T) {
	noSiftUp, popsLast, noRepair, onlyRoot, lazyInit := stdHeap(), stdHeap(), stdHeap(), stdHeap(), stdHeap()
	noSiftUp.Push = heap.Interface.Push
	popsLast.Pop = heap.Interface.Pop
	noRepair.Remove = func(h heap.Interface, i int) any {
		h.Swap(i, h.Len()-1)
		return h.Pop()
	}
	onlyRoot.Fix = func(h heap.Interface, _ int) { heap.Fix(h, 0) }
	lazyInit.Init = func(h heap.Interface) { heap.Fix(h, 0) }

	checkCaught(t, []fault{
		{"Push does not sift up", heapModel(noSiftUp), "below its parent"},
		{"Pop takes the last item", heapModel(popsLast), "minimum"},
		{"Remove leaves the order broken", heapModel(noRepair), "below its parent"},
		{"Fix looks only at the root", heapModel(onlyRoot), "below its parent"},
		{"Init looks only at the root", heapModel(lazyInit), "below its parent"},
	})
}

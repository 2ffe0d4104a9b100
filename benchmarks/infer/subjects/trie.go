package subjects

import (
	"maps"
	"slices"

	"github.com/gombat/gombat/mbt"
)

const (
	prefixIsRemoved  fault = iota // remove takes any node that it reaches for a word
	prunesShortWords              // pruning goes on through a node at which a shorter word ends
)

// A trie is a set of words.
type trie struct {
	fixes
	root trieNode
	size int
}

type trieNode struct {
	next map[byte]*trieNode
	ends bool
}

func (tr *trie) insert(word string) bool {
	n := &tr.root
	for _, c := range []byte(word) {
		if n.next == nil {
			n.next = map[byte]*trieNode{}
		}
		if n.next[c] == nil {
			n.next[c] = &trieNode{}
		}
		n = n.next[c]
	}
	if n.ends {
		return false
	}
	n.ends = true
	tr.size++
	return true
}

func (tr *trie) find(prefix string) *trieNode {
	n := &tr.root
	for i := 0; i < len(prefix) && n != nil; i++ {
		n = n.next[prefix[i]]
	}
	return n
}

func (tr *trie) contains(word string) bool {
	n := tr.find(word)
	return n != nil && n.ends
}

func (tr *trie) remove(word string) bool {
	n := tr.find(word)
	if n == nil || tr.mends(prefixIsRemoved) && !n.ends {
		return false
	}
	n.ends = false
	tr.size--
	for i := len(word) - 1; i >= 0; i-- {
		if len(n.next) > 0 || tr.mends(prunesShortWords) && n.ends {
			break
		}
		n = tr.find(word[:i])
		delete(n.next, word[i])
	}
	return true
}

// complete returns the words that have the prefix, in order.
func (tr *trie) complete(prefix string) []string {
	n := tr.find(prefix)
	if n == nil {
		return nil
	}
	var words []string
	if n.ends {
		words = append(words, prefix)
	}
	for _, c := range slices.Sorted(maps.Keys(n.next)) {
		words = append(words, tr.complete(prefix+string(c))...)
	}
	return words
}

func trieModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("trie", log, func(*mbt.T) *trie { return &trie{fixes: fixed} })
	observe(m, "size", func(tr *trie) int { return tr.size })
	observe(m, "words", func(tr *trie) []string { return tr.complete("") })
	const letters = "aent"
	word := func(t *mbt.T) string { return t.String("word", letters, 1, 4) }
	m.Transition("insert").Do(func(tr *trie, t *mbt.T) { record(m, t, tr.insert(word(t))) })
	m.Transition("remove").Do(func(tr *trie, t *mbt.T) { record(m, t, tr.remove(word(t))) })
	m.Transition("contains").Do(func(tr *trie, t *mbt.T) { record(m, t, tr.contains(word(t))) })
	m.Transition("complete").Do(func(tr *trie, t *mbt.T) { record(m, t, tr.complete(t.String("prefix", letters, 0, 3))) })
	return m.Model
}

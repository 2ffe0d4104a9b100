// Package datastructures describes two types of Workiva/go-datastructures v1.1.7. No report
// or fix is known for either bug.
//
// The immutable AVL tree's Delete does not copy the path to the node that takes the deleted
// one's place, so earlier versions lose a key. The shortest trace inserts 0, 1, 3 and 2,
// deletes 1, and reads the version before that.
//
// The y-fast trie's Predecessor and Iter pass over keys after some orders of insertion. The
// shortest trace inserts 0, 128, 40 and 32, and asks for the predecessor of 64, which is given
// as 0. Its Successor has a shallower bug, which is not listed: it looks in only one bucket.
package datastructures

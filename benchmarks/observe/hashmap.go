package observe

// A Map is a hash table with chains, from keys that are not negative to any values. It has
// three flaws: Get gives nil both for a missing key and for a nil value, PutAll takes no nil
// map, and SetLoadFactor forgets the threshold.
type Map struct {
	buckets    []*entry
	size       int
	loadFactor float64
	threshold  int // the size beyond which it grows: the buckets times the load factor
}

type entry struct {
	key   int
	value any
	next  *entry
}

// NewMap returns an empty map.
func NewMap() *Map {
	m := &Map{loadFactor: 0.75}
	m.resize(2)
	return m
}

func (m *Map) find(key int) **entry {
	link := &m.buckets[key%len(m.buckets)]
	for *link != nil && (*link).key != key {
		link = &(*link).next
	}
	return link
}

func (m *Map) resize(buckets int) {
	old := m.buckets
	m.buckets, m.threshold = make([]*entry, buckets), int(float64(buckets)*m.loadFactor)
	for _, e := range old {
		for ; e != nil; e = e.next {
			*m.find(e.key) = &entry{key: e.key, value: e.value}
		}
	}
}

// Get returns a key's value, or nil.
func (m *Map) Get(key int) any {
	if e := *m.find(key); e != nil {
		return e.value
	}
	return nil
}

// Contains reports whether the map has a key.
func (m *Map) Contains(key int) bool { return *m.find(key) != nil }

// IsEmpty reports whether the map has no keys.
func (m *Map) IsEmpty() bool { return m.size == 0 }

// Put sets a key's value.
func (m *Map) Put(key int, value any) {
	link := m.find(key)
	if *link != nil {
		(*link).value = value
		return
	}
	*link = &entry{key: key, value: value}
	m.size++
	if m.size > m.threshold {
		m.resize(2 * len(m.buckets))
	}
}

// PutAll puts all that another map has.
func (m *Map) PutAll(other *Map) {
	for _, e := range other.buckets {
		for ; e != nil; e = e.next {
			m.Put(e.key, e.value)
		}
	}
}

// Remove removes a key, and reports whether the map had it.
func (m *Map) Remove(key int) bool {
	link := m.find(key)
	if *link == nil {
		return false
	}
	*link = (*link).next
	m.size--
	return true
}

// Clear removes all keys.
func (m *Map) Clear() {
	clear(m.buckets)
	m.size = 0
}

// SetLoadFactor sets the number of keys for each bucket beyond which the map grows.
func (m *Map) SetLoadFactor(f float64) { m.loadFactor = f }

// RepOK reports whether the size and the threshold are what they should be.
func (m *Map) RepOK() bool {
	size := 0
	for _, e := range m.buckets {
		for ; e != nil; e = e.next {
			size++
		}
	}
	return size == m.size && m.threshold == int(float64(len(m.buckets))*m.loadFactor)
}

package boltdb

// contents holds a value for each key, or 0.
type contents [maxKey + maxRun]int

// A reference is the store that does what is documented.
type reference struct {
	values, committed contents
	at                int  // the cursor's key
	positioned        bool // false after a change, or after the cursor has run off an end
}

func (r *reference) put(key, value int) error {
	r.values[key], r.positioned = value, false
	return nil
}

func (r *reference) delete(key int) error { return r.put(key, 0) }

func (r *reference) get(key int) item {
	if r.values[key] == 0 {
		return item{}
	}
	return item{key, r.values[key]}
}

func (r *reference) commit() error {
	r.committed, r.positioned = r.values, false
	return nil
}

func (r *reference) rollBack() error {
	r.values, r.positioned = r.committed, false
	return nil
}

func (r *reference) first() item       { return r.scan(0, +1) }
func (r *reference) last() item        { return r.scan(len(r.values)-1, -1) }
func (r *reference) seek(key int) item { return r.scan(key, +1) }
func (r *reference) next() item        { return r.scan(r.at+1, +1) }
func (r *reference) prev() item        { return r.scan(r.at-1, -1) }

func (r *reference) deleteAtCursor() error {
	r.values[r.at] = 0
	return nil
}

// scan moves the cursor to the nearest key in one direction.
func (r *reference) scan(from, direction int) item {
	for k := from; 0 <= k && k < len(r.values); k += direction {
		if r.values[k] != 0 {
			r.at, r.positioned = k, true
			return r.get(k)
		}
	}
	r.positioned = false
	return item{}
}

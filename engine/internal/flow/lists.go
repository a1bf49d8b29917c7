package flow

// lists holds one short list for each small integer key, all in one slice.
type lists[T any] struct {
	spans  []span
	items  []T
	sealed int32 // how many items belong to some list
}

type span struct{ start, end int32 }

func newLists[T any](keys, capacity int) lists[T] {
	return lists[T]{spans: make([]span, keys), items: make([]T, 0, capacity)}
}

// seal makes the items appended since the last call the list of a key.
func (l *lists[T]) seal(key int) {
	l.spans[key] = span{l.sealed, int32(len(l.items))}
	l.sealed = int32(len(l.items))
}

// at returns the list of a key, which is empty if the key is out of range.
func (l *lists[T]) at(key int) []T {
	if key >= len(l.spans) {
		return nil
	}
	s := l.spans[key]
	return l.items[s.start:s.end:s.end]
}

// group sorts what produce adds by key, keeping the order within each key. It
// calls produce twice: to count, and then to fill.
func group[T any](keys int, produce func(add func(key int, item T))) lists[T] {
	l := lists[T]{spans: make([]span, keys)}
	add := func(key int, item T) {
		if l.items != nil {
			l.items[l.spans[key].end] = item
		}
		l.spans[key].end++
	}
	produce(add)
	total := int32(0)
	for key, counted := range l.spans {
		l.spans[key] = span{total, total}
		total += counted.end
	}
	if total > 0 {
		l.items = make([]T, total)
		produce(add)
	}
	return l
}

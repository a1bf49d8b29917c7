package ir

import "sync/atomic"

// table is an append-only list that is read without a lock. Writers must exclude one another.
type table[T any] struct {
	items atomic.Pointer[[]T]
}

func (t *table[T]) at(i uint32) T { return (*t.items.Load())[i] }

func (t *table[T]) add(item T) uint32 {
	var items []T
	if p := t.items.Load(); p != nil {
		items = *p
	}
	items = append(items, item)
	t.items.Store(&items)
	return uint32(len(items) - 1)
}

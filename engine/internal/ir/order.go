package ir

import "cmp"

// sequence threads ids into doubly linked lists whose members can be compared in constant time.
type sequence []link

type link struct {
	prev, next uint32
	rank       uint64 // grows along the list
}

type ends struct {
	first, last uint32
}

const rankStep = 1 << 24

// insert links id before next, or at the end if next is 0.
func (s sequence) insert(list *ends, id, next uint32) {
	prev := list.last
	if next == 0 {
		list.last = id
	} else {
		prev = s[next].prev
		s[next].prev = id
	}
	if prev == 0 {
		list.first = id
	} else {
		s[prev].next = id
	}
	s[id] = link{prev, next, s[prev].rank + rankStep}
	if next != 0 {
		s.spread(id)
	}
}

// spread ranks id, and as few of its followers as leave gaps as wide as their number. That is
// Dietz and Sleator's rule, under which an insertion costs O(log n) amortised.
func (s sequence) spread(id uint32) {
	base := s[s[id].prev].rank
	n, end := uint64(2), s[id].next
	for end != 0 && s[end].rank-base < n*n {
		n, end = n+1, s[end].next
	}
	step := uint64(rankStep)
	if end != 0 {
		step = (s[end].rank - base) / n
	}
	for ; id != end; id = s[id].next {
		base += step
		s[id].rank = base
	}
}

func (s sequence) remove(list *ends, id uint32) {
	prev, next := s[id].prev, s[id].next
	if prev == 0 {
		list.first = next
	} else {
		s[prev].next = next
	}
	if next == 0 {
		list.last = prev
	} else {
		s[next].prev = prev
	}
	s[id].prev, s[id].next = 0, 0
}

// Precedes reports whether a comes before b. Both are instructions of one block.
func (f *Func) Precedes(a, b Value) bool { return f.instrOrder[a].rank < f.instrOrder[b].rank }

// CompareBlocks orders two blocks as the text does.
func (f *Func) CompareBlocks(a, b Block) int {
	return cmp.Compare(f.blockOrder[a].rank, f.blockOrder[b].rank)
}

// Compare orders two live instructions as the text does.
func (f *Func) Compare(a, b Value) int {
	if x, y := f.BlockOf(a), f.BlockOf(b); x != y {
		return f.CompareBlocks(x, y)
	}
	return cmp.Compare(f.instrOrder[a].rank, f.instrOrder[b].rank)
}

// Position is a place for an instruction: before Before, or at the end of Block if that is none.
type Position struct {
	Block  Block
	Before Value
}

// Before returns the position just before the instruction v.
func (f *Func) Before(v Value) Position { return Position{f.BlockOf(v), v} }

// After returns the position just after the instruction v.
func (f *Func) After(v Value) Position { return Position{f.BlockOf(v), f.Next(v)} }

// AtEnd returns the position before the terminator of b, or its very end if it has none yet.
func (f *Func) AtEnd(b Block) Position { return Position{b, f.Terminator(b)} }

// AtStart returns the first position in b after its phis and its pad. A block that holds a
// catchswitch has none.
func (f *Func) AtStart(b Block) (Position, bool) {
	v := f.FirstNonPhi(b)
	if f.Op(v).IsPad() {
		return f.After(v), f.Op(v) != OpCatchSwitch
	}
	return Position{b, v}, true
}

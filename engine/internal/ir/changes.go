package ir

import (
	"math/bits"
	"slices"
)

// VisitChanges calls visit, perhaps repeatedly, for each instruction whose operands or predicate were replaced since c,
// or that lost a flag. If a rollback has discarded c it reports false and visits nothing.
func (f *Func) VisitChanges(c Checkpoint, visit func(Value)) bool {
	if !f.canReach(c) {
		return false
	}
	for _, e := range f.journal[c.edits:] {
		switch v := Value(e.id); e.kind {
		case editArg, editArgs:
			visit(v)
		case editFlags:
			if !f.Flags(v).Has(Flags(e.a)) || f.Pred(v) != Predicate(e.b) {
				visit(v)
			}
		}
	}
	return true
}

// Touched is what a series of edits has touched. Each list names an entry once.
type Touched struct {
	Instrs   []Value // added, erased, moved or changed
	Blocks   []Block // that hold or have held one of those
	Operands []Value // that have gained or lost a use, or whose user has moved
}

// TouchedSince lists what the edits since c have touched, in time proportional to their number. It fails unless the
// blocks and edges are as they were at c.
func (f *Func) TouchedSince(c Checkpoint) (t Touched, ok bool) {
	if !f.SameFlowSince(c) {
		return t, false
	}
	for _, e := range f.journal[c.edits:] {
		v := Value(e.id)
		switch e.kind {
		case editPlace:
			if t.Operands = append(t.Operands, f.Args(v)...); e.a != 0 {
				t.Blocks = append(t.Blocks, Block(e.a))
			}
		case editArg:
			t.Operands = append(t.Operands, Value(e.b))
			if args := f.Args(v); int(e.a) < len(args) {
				t.Operands = append(t.Operands, args[e.a])
			}
		case editArgs:
			t.Operands = append(append(t.Operands, f.args[e.a:e.a+e.b]...), f.Args(v)...)
		case editTarget, editTargets, editFlags, editMeta:
		default:
			continue
		}
		if t.Instrs = append(t.Instrs, v); f.BlockOf(v) != 0 {
			t.Blocks = append(t.Blocks, f.BlockOf(v))
		}
	}
	return Touched{distinct(t.Instrs, len(f.values)), distinct(t.Blocks, len(f.blocks)), distinct(t.Operands, len(f.values))}, true
}

// distinct sorts ids that are below a limit, and drops the repeats. Where they are many, a set of bits is quicker.
func distinct[T ~uint32](ids []T, limit int) []T {
	if len(ids) < limit/64 {
		slices.Sort(ids)
		return slices.Compact(ids)
	}
	set := make([]uint64, limit/64+1)
	for _, id := range ids {
		set[id/64] |= 1 << (id % 64)
	}
	ids = ids[:0]
	for i, word := range set {
		for ; word != 0; word &= word - 1 {
			ids = append(ids, T(64*i+bits.TrailingZeros64(word)))
		}
	}
	return ids
}

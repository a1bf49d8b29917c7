package ir

import (
	"iter"
	"slices"
)

// chains links, for each id, the slots of a slab that hold it: operand slots by value, and successor
// slots by block. Only the slots of live instructions are linked.
type chains struct {
	heads []chainHead // by id
	links []chainLink // by slot
}

type chainHead struct {
	first, count uint32
}

type chainLink struct {
	owner      Value
	prev, next uint32
}

func newChains(ids, slots int) *chains {
	return &chains{make([]chainHead, ids, ids+ids/4), make([]chainLink, slots, slots+slots/4)}
}

func (c *chains) head(id uint32) chainHead {
	if int(id) < len(c.heads) {
		return c.heads[id]
	}
	return chainHead{}
}

func (c *chains) add(id, slot uint32, owner Value) {
	c.heads, c.links = extended(c.heads, int(id)+1), extended(c.links, int(slot)+1)
	head := &c.heads[id]
	c.links[slot] = chainLink{owner: owner, next: head.first}
	c.links[head.first].prev = slot
	head.first = slot
	head.count++
}

func (c *chains) remove(id, slot uint32) {
	head, l := &c.heads[id], c.links[slot]
	if head.first == slot {
		head.first = l.next
	} else {
		c.links[l.prev].next = l.next
	}
	c.links[l.next].prev = l.prev
	head.count--
}

func extended[T any](s []T, n int) []T {
	if n > len(s) {
		return append(s, make([]T, n-len(s))...)
	}
	return s
}

// Use is operand Index of the live instruction User.
type Use struct {
	User  Value
	Index int
}

func (f *Func) useChains() *chains {
	if f.uses == nil {
		f.uses = newChains(len(f.values), len(f.args))
		for v := range f.AllInstrs() {
			s := f.values[v].args
			for slot := s.start; slot < s.end(); slot++ {
				f.uses.add(uint32(f.args[slot]), slot, v)
			}
		}
	}
	return f.uses
}

// Uses yields the uses of v in an order that depends on past edits, so no result may depend on it.
// The loop may change the current use, but no other use of v.
func (f *Func) Uses(v Value) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		c := f.useChains()
		for slot := c.head(uint32(v)).first; slot != 0; {
			l := c.links[slot]
			if !yield(Use{l.owner, int(slot - f.values[l.owner].args.start)}) {
				return
			}
			slot = l.next
		}
	}
}

// NumUses returns the number of uses of v, in constant time.
func (f *Func) NumUses(v Value) int { return int(f.useChains().head(uint32(v)).count) }

// AppendUses appends the uses of v in the order of the text.
func (f *Func) AppendUses(buf []Use, v Value) []Use {
	start := len(buf)
	for use := range f.Uses(v) {
		buf = append(buf, use)
	}
	slices.SortFunc(buf[start:], func(a, b Use) int {
		if a.User == b.User {
			return a.Index - b.Index
		}
		return f.Compare(a.User, b.User)
	})
	return buf
}

// AppendUsers appends the instructions that use v, each once, in the order of the text.
func (f *Func) AppendUsers(buf []Value, v Value) []Value {
	start := len(buf)
	for use := range f.Uses(v) {
		buf = append(buf, use.User)
	}
	slices.SortFunc(buf[start:], f.Compare)
	return buf[:start+len(slices.Compact(buf[start:]))]
}

// UseBlock returns where a use happens: the user's block, or for a phi the incoming block.
func (f *Func) UseBlock(use Use) Block {
	if f.Op(use.User) == OpPhi {
		return f.Targets(use.User)[use.Index]
	}
	return f.BlockOf(use.User)
}

// Preds returns the predecessors of b in the order of the text, one for each edge. The caller must
// not change the slice; edits leave it as it is.
func (f *Func) Preds(b Block) []Block {
	if f.edges == nil {
		f.buildEdges()
	}
	f.preds = extended(f.preds, len(f.blocks))
	if head := f.edges.head(uint32(b)); f.preds[b] == nil && head.count > 0 {
		preds := make([]Block, 0, head.count)
		for slot := head.first; slot != 0; slot = f.edges.links[slot].next {
			preds = append(preds, f.BlockOf(f.edges.links[slot].owner))
		}
		slices.SortFunc(preds, f.CompareBlocks)
		f.preds[b] = preds
	}
	return f.preds[b]
}

// NumPreds returns the number of edges into b, in constant time.
func (f *Func) NumPreds(b Block) int {
	if f.edges == nil {
		f.buildEdges()
	}
	return int(f.edges.head(uint32(b)).count)
}

// buildEdges links every successor slot, and lays all predecessor lists out in one slab.
func (f *Func) buildEdges() {
	f.edges = newChains(len(f.blocks), len(f.targets))
	total, tidy := 0, true
	for v := range f.values {
		if val := &f.values[v]; val.block != 0 && val.op.IsTerminator() {
			for slot := val.targets.start; slot < val.targets.end(); slot++ {
				f.edges.add(uint32(f.targets[slot]), slot, Value(v))
			}
			total += int(val.targets.len)
			tidy = tidy && f.Last(val.block) == Value(v)
		}
	}
	f.preds = make([][]Block, len(f.blocks))
	if !tidy { // in the middle of an edit; Preds will follow the chains
		return
	}
	slab := make([]Block, total)
	for b, head := range f.edges.heads {
		f.preds[b], slab = slab[:0:head.count], slab[head.count:]
	}
	for b := range f.Blocks() {
		for _, succ := range f.Succs(b) {
			f.preds[succ] = append(f.preds[succ], b)
		}
	}
}

// hookArgs links or unlinks the operand slots from..to of v, if it is live.
func (f *Func) hookArgs(v Value, from, to uint32, linked bool) {
	if f.uses == nil || f.BlockOf(v) == 0 {
		return
	}
	for slot := from; slot < to; slot++ {
		if linked {
			f.uses.add(uint32(f.args[slot]), slot, v)
		} else {
			f.uses.remove(uint32(f.args[slot]), slot)
		}
	}
}

// hookTargets is hookArgs for successor slots.
func (f *Func) hookTargets(v Value, from, to uint32, linked bool) {
	if f.edges == nil || f.BlockOf(v) == 0 || !f.Op(v).IsTerminator() {
		return
	}
	for slot := from; slot < to; slot++ {
		b := f.targets[slot]
		if linked {
			f.edges.add(uint32(b), slot, v)
		} else {
			f.edges.remove(uint32(b), slot)
		}
		f.forgetPreds(b)
	}
}

func (f *Func) forgetPreds(b Block) {
	if int(b) < len(f.preds) {
		f.preds[b] = nil
	}
}

package ir

import "errors"

// edit is one reversible step. Applying it exchanges what it holds with what the function holds, so
// the same code does and undoes.
type edit struct {
	kind    editKind
	id      uint32 // the value, block or debug record
	a, b    uint32
	version uint64 // the function's version once this was done
}

type editKind uint8

const (
	editPlace      editKind = iota // a: block, or none to erase; b: the next instruction
	editBlock                      // a: 1 if live; b: the next block
	editArg                        // a: index; b: value
	editTarget                     // a: index; b: block
	editArgs                       // a, b: span
	editTargets                    // a, b: span
	editFlags                      // a: flags; b: predicate
	editRoomy                      // a: class
	editMeta                       // a, b: text
	editRecords                    // a: the last record before the instruction
	editTrailing                   // a: the last record at the end of the block
	editSplice                     // a: the record whose ring is joined to this one's
	editRecordBody                 // a: the index of its contents
	editDeclare                    // a: the number of declarations
	editNodes                      // a: the number of added nodes
)

func (f *Func) do(kind editKind, id, a, b uint32) {
	f.willChange()
	f.version++
	f.journal = append(f.journal, edit{kind, id, a, b, f.version})
	f.exchange(&f.journal[len(f.journal)-1])
}

func (f *Func) exchange(e *edit) {
	v := Value(e.id)
	switch e.kind {
	case editPlace:
		old := f.After(v)
		f.place(v, Position{Block(e.a), Value(e.b)})
		e.a, e.b = uint32(old.Block), uint32(old.Before)
	case editBlock:
		f.exchangeBlock(e)
	case editArg:
		slot := f.values[v].args.start + e.a
		f.hookArgs(v, slot, slot+1, false)
		f.args[slot], e.b = Value(e.b), uint32(f.args[slot])
		f.hookArgs(v, slot, slot+1, true)
	case editTarget:
		slot := f.values[v].targets.start + e.a
		f.hookTargets(v, slot, slot+1, false)
		f.targets[slot], e.b = Block(e.b), uint32(f.targets[slot])
		f.hookTargets(v, slot, slot+1, true)
	case editArgs:
		exchangeSpan(e, &f.values[v].args, f.hookArgs)
	case editTargets:
		exchangeSpan(e, &f.values[v].targets, f.hookTargets)
	case editFlags:
		val := &f.values[v]
		val.flags, val.pred, e.a, e.b = Flags(e.a), Predicate(e.b), uint32(val.flags), uint32(val.pred)
	case editRoomy:
		f.values[v].class, e.a = class(e.a), uint32(f.values[v].class)
	case editMeta:
		meta := &f.values[v].meta
		*meta, e.a, e.b = text{e.a, e.b}, meta.start, meta.len
	case editRecords:
		f.values[v].records, e.a = Record(e.a), uint32(f.values[v].records)
	case editTrailing:
		f.blocks[e.id].trailing, e.a = Record(e.a), uint32(f.blocks[e.id].trailing)
	case editSplice:
		f.splice(Record(e.id), Record(e.a))
	case editRecordBody:
		f.records[e.id].body, e.a = e.a, f.records[e.id].body
		f.indexRecord(Record(e.id))
	case editDeclare:
		f.declared, e.a = f.declared[:e.a], uint32(len(f.declared))
	case editNodes:
		f.nodes, e.a = f.nodes[:e.a], uint32(len(f.nodes))
	}
}

// exchangeSpan relinks only the slots that are in one span and not the other.
func exchangeSpan(e *edit, s *span, hook func(v Value, from, to uint32, linked bool)) {
	old, now := *s, span{e.a, e.b}
	var shared uint32
	if old.start == now.start {
		shared = min(old.len, now.len)
	}
	hook(Value(e.id), old.start+shared, old.end(), false)
	hook(Value(e.id), now.start+shared, now.end(), true)
	*s, e.a, e.b = now, old.start, old.len
}

// place takes v out of its block, if it has one, and puts it at a position, if that has one.
func (f *Func) place(v Value, at Position) {
	val := &f.values[v]
	wasLive := val.block != 0
	if wasLive {
		f.instrOrder.remove(&f.blocks[val.block].instrs, uint32(v))
		f.hookTargets(v, val.targets.start, val.targets.end(), false)
	}
	if at.Block == 0 {
		f.hookArgs(v, val.args.start, val.args.end(), false)
		f.releaseName(val.name)
	}
	if val.block = at.Block; at.Block != 0 {
		f.instrOrder.insert(&f.blocks[at.Block].instrs, uint32(v), uint32(at.Before))
		f.hookTargets(v, val.targets.start, val.targets.end(), true)
	}
	if !wasLive {
		f.hookArgs(v, val.args.start, val.args.end(), true)
		f.takeName(val.name, owner{value: v})
	}
}

func (f *Func) exchangeBlock(e *edit) {
	b, live, next := &f.blocks[e.id], e.a == 1, e.b
	e.a, e.b = 0, f.blockOrder[e.id].next
	if b.live {
		e.a = 1
		f.blockOrder.remove(&f.layout, e.id)
		f.releaseName(b.name)
	}
	if b.live = live; live {
		f.blockOrder.insert(&f.layout, e.id, next)
		f.takeName(b.name, owner{block: Block(e.id)})
	}
	for _, succ := range f.Succs(Block(e.id)) {
		f.forgetPreds(succ) // their order may have changed
	}
}

// Version grows with every edit and every rollback that undoes one.
func (f *Func) Version() uint64 { return f.version }

// Edited reports whether the body may differ from its text in the input.
func (f *Func) Edited() bool { return len(f.journal) > 0 || f.diverged }

// Checkpoint is a state of one function that Rollback can return to. The zero Checkpoint is the state
// in which the function was read or cloned.
type Checkpoint struct {
	edits   int
	version uint64
}

// ErrStaleCheckpoint is returned for a checkpoint whose state an earlier rollback has discarded.
var ErrStaleCheckpoint = errors.New("an earlier rollback discarded this checkpoint")

// Checkpoint marks the present state, in constant time. Two checkpoints are equal if no edit that
// still stands came between them.
func (f *Func) Checkpoint() Checkpoint {
	if n := len(f.journal); n > 0 {
		return Checkpoint{n, f.journal[n-1].version}
	}
	return Checkpoint{}
}

func (f *Func) canReach(c Checkpoint) bool {
	return c.edits == 0 || c.edits <= len(f.journal) && f.journal[c.edits-1].version == c.version
}

// Rollback undoes every edit since c. Values and blocks made since then count as erased.
func (f *Func) Rollback(c Checkpoint) error {
	if !f.canReach(c) {
		return ErrStaleCheckpoint
	}
	f.willChange()
	f.undo(c)
	return nil
}

func (f *Func) undo(c Checkpoint) {
	for i := len(f.journal) - 1; i >= c.edits; i-- {
		f.exchange(&f.journal[i])
		f.version++
	}
	f.journal = f.journal[:c.edits]
}

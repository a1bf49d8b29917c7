package ir

import "math/bits"

// Edits check nothing: a function may be invalid between two of them, and the verifier judges the
// result.

// Instr describes an instruction to make. Only what its Op needs is read, and slices are copied.
type Instr struct {
	Op       Op
	Type     Type
	Flags    Flags
	Pred     Predicate
	RMW      RMWOp
	Args     []Value
	Targets  []Block
	Source   Type // see SourceType
	Align    uint64
	Ordering string
	Indices  []uint32 // see Indices and InRangeOperand
	Call     *CallSite
	Name     string // a hint; the name is made unique
}

func (f *Func) newValue() Value {
	f.values = append(f.values, value{})
	f.instrOrder = append(f.instrOrder, link{})
	return Value(len(f.values) - 1)
}

func (f *Func) describe(val *value, in *Instr) {
	val.op, val.typ, val.flags, val.pred = in.Op, in.Type, in.Flags, in.Pred|Predicate(in.RMW)
	val.align, val.aux = uint8(bits.Len64(in.Align)), uint64(in.Source)
	val.args, val.targets = store(&f.args, in.Args), store(&f.targets, in.Targets)
	switch {
	case in.Call != nil:
		val.aux = uint64(len(f.calls))
		f.calls = append(f.calls, *in.Call)
	case in.Ordering != "":
		val.aux = span(f.keep(in.Ordering)).pack()
	case len(in.Indices) > 0 && in.Op == OpGEP:
		val.aux |= uint64(in.Indices[0]+1) << 32
	case len(in.Indices) > 0:
		val.aux = store(&f.indices, in.Indices).pack()
	}
}

func store[T any](slab *[]T, items []T) span {
	if len(items) == 0 {
		return span{}
	}
	s := span{uint32(len(*slab)), uint32(len(items))}
	*slab = append(*slab, items...)
	return s
}

// Insert makes an instruction at a position. Builder is the easier way to most of them.
func (f *Func) Insert(at Position, in Instr) Value {
	v := f.newValue()
	f.describe(&f.values[v], &in)
	f.introduce(v, at, in.Name)
	return v
}

// Duplicate makes a copy of the instruction v, with its operands, flags and metadata, at a position.
func (f *Func) Duplicate(v Value, at Position, hint string) Value {
	c := f.newValue()
	val := f.values[v]
	val.args, val.targets = store(&f.args, f.Args(v)), store(&f.targets, f.Targets(v))
	val.block, val.name, val.records = 0, text{}, 0
	f.values[c] = val
	f.introduce(c, at, hint)
	return c
}

func (f *Func) introduce(v Value, at Position, hint string) {
	val := &f.values[v]
	val.class = classInstr
	if val.typ != Void {
		val.name = f.freshName(hint, val.op.shortName())
	}
	f.do(editPlace, uint32(v), uint32(at.Block), uint32(at.Before))
	f.adoptRecords(v)
}

func (op Op) shortName() string {
	if op == OpGEP {
		return "addr"
	}
	return op.String()
}

// Move puts the instruction v at another position. The debug records before it stay where they are.
func (f *Func) Move(v Value, at Position) {
	if at.Before == v || at == f.After(v) {
		return
	}
	f.leaveRecords(v)
	f.do(editPlace, uint32(v), uint32(at.Block), uint32(at.Before))
	f.adoptRecords(v)
}

// MoveTail moves v and all that follows it in its block, debug records included, to the end of to.
func (f *Func) MoveTail(v Value, to Block) {
	for v != 0 {
		next := f.Next(v)
		f.do(editPlace, uint32(v), uint32(to), 0)
		f.adoptRecords(v)
		v = next
	}
}

// Erase removes the instruction v; whatever still uses it must go or change too. Debug records that
// mention v are rewritten in terms of its operands if that is possible, and killed if not. Erasing a
// terminator leaves the phis of its successors alone.
func (f *Func) Erase(v Value) {
	if f.BlockOf(v) != 0 {
		f.salvage(v)
		f.leaveRecords(v)
		f.do(editPlace, uint32(v), 0, 0)
	}
}

// SetArg replaces operand i of v.
func (f *Func) SetArg(v Value, i int, arg Value) {
	if f.Arg(v, i) != arg {
		f.do(editArg, uint32(v), uint32(i), uint32(arg))
	}
}

// SetTarget replaces successor i of a terminator or incoming block i of a phi, and nothing else.
func (f *Func) SetTarget(v Value, i int, b Block) {
	if f.Targets(v)[i] != b {
		f.do(editTarget, uint32(v), uint32(i), uint32(b))
	}
}

// ReplaceTarget replaces every mention of the block from among the Targets of v.
func (f *Func) ReplaceTarget(v Value, from, to Block) {
	for i, b := range f.Targets(v) {
		if b == from {
			f.SetTarget(v, i, to)
		}
	}
}

// SetOperands replaces all Args and Targets of v, which must not be a call.
func (f *Func) SetOperands(v Value, args []Value, targets []Block) {
	f.setSpans(v, store(&f.args, args), store(&f.targets, targets))
	if f.values[v].class&classRoomy != 0 {
		f.do(editRoomy, uint32(v), uint32(classInstr), 0)
	}
}

func (f *Func) setSpans(v Value, args, targets span) {
	f.do(editArgs, uint32(v), args.start, args.len)
	f.do(editTargets, uint32(v), targets.start, targets.len)
}

// AddIncoming gives a phi one more entry, or a switch one more case, in amortised constant time.
func (f *Func) AddIncoming(phi, arg Value, from Block) {
	val := f.values[phi]
	n := val.args.len
	if val.class&classRoomy == 0 || n > 1 && n&(n-1) == 0 {
		room := max(2, 1<<bits.Len32(n))
		val.args.start, val.targets.start = uint32(len(f.args)), uint32(len(f.targets))
		f.args = extended(append(f.args, f.Args(phi)...), len(f.args)+room)
		f.targets = extended(append(f.targets, f.Targets(phi)...), len(f.targets)+room)
		f.do(editRoomy, uint32(phi), uint32(classInstr|classRoomy), 0)
	}
	f.setSpans(phi, span{val.args.start, n + 1}, span{val.targets.start, n + 1})
	f.SetArg(phi, int(n), arg)
	f.SetTarget(phi, int(n), from)
}

// RemoveIncoming drops entry i of a phi, or case i of a switch, in constant time: the last entry
// takes its place.
func (f *Func) RemoveIncoming(phi Value, i int) {
	val := f.values[phi]
	last := val.args.len - 1
	f.SetArg(phi, i, f.Args(phi)[last])
	f.SetTarget(phi, i, f.Targets(phi)[last])
	f.setSpans(phi, span{val.args.start, last}, span{val.targets.start, last})
}

// SetFlags replaces the flags of v, less any that are newer than the input and that v lacks.
func (f *Func) SetFlags(v Value, flags Flags) {
	val := &f.values[v]
	if flags = f.Module.expressible(val.op, flags, val.flags); flags != val.flags {
		f.do(editFlags, uint32(v), uint32(flags), uint32(val.pred))
	}
}

// SetPred replaces the predicate of a comparison. It keeps samesign, which speaks of the operands.
func (f *Func) SetPred(v Value, p Predicate) {
	if p != f.Pred(v) {
		f.do(editFlags, uint32(v), uint32(f.Flags(v)), uint32(p))
	}
}

// ReplaceUses makes every instruction and debug record that uses old use v instead.
func (f *Func) ReplaceUses(old, v Value) {
	if old == v {
		return
	}
	for use := range f.Uses(old) {
		f.SetArg(use.User, use.Index, v)
	}
	f.ReplaceDebugUses(old, v)
}

// NewBlock makes an empty block before another, or last if that is none.
func (f *Func) NewBlock(hint string, before Block) Block {
	b := f.newBlock()
	f.blocks[b].name = f.freshName(hint, "block")
	f.MoveBlock(b, before)
	return b
}

func (f *Func) newBlock() Block {
	f.blocks = append(f.blocks, block{})
	f.blockOrder = append(f.blockOrder, link{})
	return Block(len(f.blocks) - 1)
}

// MoveBlock puts b before another block in the text, or last if that is none.
func (f *Func) MoveBlock(b, before Block) {
	if b != before {
		f.do(editBlock, uint32(b), 1, uint32(before))
	}
}

// EraseBlock removes b with its instructions and debug records. The phis of its successors are left alone.
func (f *Func) EraseBlock(b Block) {
	for f.Last(b) != 0 {
		f.Erase(f.Last(b))
	}
	f.do(editBlock, uint32(b), 0, 0)
}

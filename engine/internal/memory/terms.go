package memory

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// A Term is the result of a short function, such as a getter, as a tree over its parameters and over memory as it was on
// entry. The result is poison or equals it.
type Term struct {
	// Op is OpParam, OpConstInt, OpLoad, OpGEP, which adds Number bytes, or an operation on integers with its usual operands.
	Op     ir.Op
	Type   ir.Type
	Pred   ir.Predicate
	Number int64 // the index of a parameter, the value of a constant or the offset
	Args   []*Term
	Exact  bool // it is a load from a fixed offset to a parameter, and poison only if the memory is

	read effect // of a load
}

// A move says that a call adds a constant to what one place holds.
type move struct {
	effect
	t ir.Type
	step
}

// Result returns the term for what a call returns, or nil.
func (m *Function) Result(call ir.Value) *Term { return m.summaryAt(call).term }

// ReadBy returns the location of a load in the Result of a call.
func (m *Function) ReadBy(call ir.Value, load *Term) (Location, bool) {
	loc, real := m.locate(call, load.read)
	loc.access = 0
	return loc, real
}

// restate finds the term and the moves of a function that is one short block.
func (d *digester) restate() {
	f := d.f
	if f.NextBlock(f.Entry()) != 0 || f.Op(f.Last(f.Entry())) != ir.OpRet {
		return
	}
	var fresh, onEntry []ir.Value // the loads since the last write, and those before the first
	size, written := 0, false
	for v := range f.Instrs(f.Entry()) {
		if id := f.Intrinsic(v); id == ir.Prefetch || id == ir.Assume {
			continue
		}
		if size++; size > maxTermSize {
			d.moves, d.moved = nil, nil
			return
		}
		switch {
		case f.Op(v) == ir.OpLoad && IsPlain(f, v):
			if fresh = append(fresh, v); !written {
				onEntry = append(onEntry, v)
			}
		case f.Effects(v).Any(ir.Writes):
			d.noteMove(v, fresh)
			fresh, written = nil, true
		}
	}
	d.straight = true
	if args := f.Args(f.Last(f.Entry())); len(args) == 1 {
		fuel := maxTermSize
		if d.term = d.termOf(args[0], onEntry, &fuel); d.term != nil && d.term.Op == ir.OpLoad {
			d.term.Exact = d.term.read.arg != noArg && f.Op(args[0]) == ir.OpLoad && !AddsPoison(f, args[0])
		}
	}
}

func (d *digester) noteMove(store ir.Value, fresh []ir.Value) {
	f := d.f
	if f.Op(store) != ir.OpStore || !IsPlain(f, store) {
		return
	}
	pointer, t := f.Access(store)
	load, by := stepOf(f, f.Arg(store, 0), func(ir.Value) bool { return false })
	if !slices.Contains(fresh, load) || f.Type(load) != t {
		return
	}
	from, _, _ := d.split(f.Arg(load, 0))
	to, _, _ := d.split(pointer)
	if e := d.effectOf(store); from == to && e.mode != 0 && e.span.hi-e.span.lo == spanOf(f, t).hi {
		d.moves, d.moved = append(d.moves, move{e, t, by}), append(d.moved, store)
	}
}

// effectOf returns what a plain load or store does, as the callers see it.
func (d *digester) effectOf(access ir.Value) effect {
	pointer, _ := d.f.Access(access)
	return d.effectsOf(nil, d.program, access)[0].via(d.pointerArgument(pointer))
}

func (d *digester) termOf(v ir.Value, onEntry []ir.Value, fuel *int) *Term {
	f := d.f
	t := &Term{Op: f.Op(v), Type: f.Type(v), Pred: f.Pred(v)}
	if *fuel--; *fuel < 0 || !isSmallInt(t.Type) && !t.Type.IsPointer() {
		return nil
	}
	operands := f.Args(v)
	switch t.Op {
	case ir.OpParam:
		if t.Number = int64(f.ParamIndex(v)); f.ValueAttrs(v).ByVal != 0 {
			return nil
		}
	case ir.OpConstInt:
		t.Number, _ = f.Int64(v)
	case ir.OpLoad:
		if t.read = d.effectOf(v); t.read.mode == 0 || t.read.arg < noArg || !slices.Contains(onEntry, v) {
			return nil
		}
	case ir.OpGEP:
		offset, variable := f.DecomposeGEP(v, nil)
		if t.Number, operands = int64(offset.Low64()), operands[:1]; len(variable) > 0 {
			return nil
		}
	case ir.OpBitCast:
		return d.termOf(operands[0], onEntry, fuel)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpShl, ir.OpLShr, ir.OpTrunc, ir.OpZExt, ir.OpSExt,
		ir.OpPtrToInt, ir.OpICmp, ir.OpSelect:
	default:
		return nil
	}
	for _, operand := range operands {
		arg := d.termOf(operand, onEntry, fuel)
		if arg == nil {
			return nil
		}
		t.Args = append(t.Args, arg)
	}
	return t
}

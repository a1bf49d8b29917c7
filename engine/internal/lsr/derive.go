package lsr

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/lsr/solver"
)

// A recurrence is start + k*step in iteration k, modulo 2^bits.
type recurrence struct {
	start, step form
	bits        int
	base        atomID // the pointer that it derives from, which is a term of start; none for an integer
}

func (r recurrence) valid() bool { return r.bits != 0 && r.start.valid() && r.step.valid() }

// A derived value is an instruction of the loop that is poison or equals a recurrence. These are what a rewrite can
// replace. One with a step of zero is an invariant that has not been hoisted.
type derived struct {
	recurrence
	value ir.Value

	increment ir.Value // of a header phi: what it takes from the latch
	phi       ir.Value // of such an increment: the phi

	seen     int               // its uses inside the loop, dead ones included
	use      *use              // the use that serves its plain users inside the loop
	resource solver.ResourceID // what keeping it needs
	copied   solver.ResourceID // of a phi: what keeping it past its increment needs
	kept     bool              // the rewritten loop still needs it
}

// derivedOf returns nil unless v is a derived value of this loop.
func (l *loop) derivedOf(v ir.Value) *derived {
	if int(v) < len(l.values) {
		if i := int(l.values[v].derived); i < len(l.derived) && l.derived[i].value == v {
			return &l.derived[i]
		}
	}
	return nil
}

// varying is derivedOf for the values that change from one iteration to the next.
func (l *loop) varying(v ir.Value) *derived {
	if d := l.derivedOf(v); d != nil && !d.step.isZero() {
		return d
	}
	return nil
}

func (l *loop) outside(v ir.Value) bool { return !l.g.InLoop(l.id, l.f.BlockOf(v)) }

func (l *loop) record(v ir.Value, r recurrence) {
	if r.valid() && len(l.derived) < maxDerived {
		l.values[v].derived = int32(len(l.derived))
		l.derived = append(l.derived, derived{recurrence: r, value: v})
	}
}

// findDerived finds the induction variables and then, in program order, all that is linear in them.
func (l *loop) findDerived() {
	f := l.f
	for phi := range f.Phis(l.header) {
		if l.tracked(f.Type(phi)) && !l.values[phi].dead && len(l.derived) <= maxPhis {
			l.record(phi, l.phiRecurrence(phi))
		}
	}
	if l.phis = len(l.derived); l.phis == 0 || l.phis > maxPhis {
		return
	}
	for b := range l.g.OwnBlocks(l.id) {
		for v := f.FirstNonPhi(b); v != 0; v = f.Next(v) {
			if op := f.Op(v); (op.IsIntBinary() || op.IsCast() || op == ir.OpGEP) && l.linearOperands(v) {
				l.record(v, l.derive(v))
			}
		}
	}
	for i := range l.derived[:l.phis] {
		d := &l.derived[i]
		d.increment = f.Incoming(d.value, l.latch)
		if increment := l.derivedOf(d.increment); increment != nil {
			increment.phi = d.value
		}
	}
}

func (l *loop) linearOperands(v ir.Value) bool {
	for _, operand := range l.f.Args(v) {
		if l.derivedOf(operand) == nil && (!l.outside(operand) || !l.tracked(l.f.Type(operand))) {
			return false
		}
	}
	return l.tracked(l.f.Type(v)) && !l.values[v].dead
}

// phiRecurrence sums the invariants that lie between a header phi and what it takes from the latch.
func (l *loop) phiRecurrence(phi ir.Value) recurrence {
	f, bits := l.f, l.bitsOf(phi)
	increment, ok := l.a.B.Increment(phi, nil)
	if !ok || l.g.LoopOf(f.BlockOf(increment.Next)) != l.id {
		return recurrence{}
	}
	var step form
	for _, move := range increment.Moves() {
		if l.g.LoopOf(f.BlockOf(move.Instr)) != l.id {
			return recurrence{}
		}
		step = l.combine(step, 1, l.amountOf(&move), bits)
	}
	if step.isZero() {
		return recurrence{}
	}
	r := l.recurrenceOf(increment.Start)
	r.step = step
	return r
}

// amountOf returns what a move adds.
func (l *loop) amountOf(move *behaviour.Move) form {
	switch {
	case move.Subtracts:
		return l.scale(-1, l.leaf(move.By), l.bitsOf(move.Instr))
	case move.By != 0:
		return l.leaf(move.By)
	case slices.ContainsFunc(l.f.Args(move.Instr)[1:], func(index ir.Value) bool { return !l.tracked(l.f.Type(index)) }):
	default:
		if offset := l.gepOffset(move.Instr); offset.valid() {
			return offset.start
		}
	}
	return form{sum: tooComplex}
}

// recurrenceOf returns the recurrence of a value that is derived or from outside the loop.
func (l *loop) recurrenceOf(v ir.Value) recurrence {
	if d := l.derivedOf(v); d != nil {
		return d.recurrence
	}
	r := recurrence{start: l.leaf(v), bits: l.bitsOf(v)}
	if l.f.Type(v).IsPointer() {
		r.base = l.baseOf(r.start)
	}
	return r
}

// derive returns the recurrence of an instruction whose operands have one. Ring operations need no facts, since they
// hold for all bit patterns; for the others, which are linear only if nothing wraps, it asks scalar evolution.
func (l *loop) derive(v ir.Value) recurrence {
	f, bits := l.f, l.bitsOf(v)
	args := f.Args(v)
	if operand, n := l.offsetFrom(v); operand != 0 {
		r := l.recurrenceOf(operand)
		r.start = r.start.plus(n, bits)
		return r
	}
	r := l.recurrenceOf(args[0])
	n, byConstant := f.Int64(args[len(args)-1])
	switch op := f.Op(v); {
	case op == ir.OpAdd, op == ir.OpOr && f.Flags(v).Has(ir.Disjoint):
		return l.sum(r, 1, l.recurrenceOf(args[1]))
	case op == ir.OpSub:
		return l.sum(r, -1, l.recurrenceOf(args[1]))
	case op == ir.OpMul:
		return l.times(r, l.recurrenceOf(args[1]))
	case op == ir.OpShl && byConstant && 0 <= n && n < int64(bits):
		return l.sum(recurrence{bits: bits}, 1<<n, r)
	case op == ir.OpXor && byConstant && n == -1:
		return l.sum(recurrence{start: constant(-1), bits: bits}, -1, r)
	case op == ir.OpTrunc, op == ir.OpPtrToInt && bits <= r.bits && l.hasAddress(f.Type(args[0])):
		return l.truncated(r, bits)
	case (op == ir.OpZExt || op == ir.OpSExt) && r.step.isZero():
		return recurrence{start: l.extend(r.start, r.bits, bits, op == ir.OpSExt), bits: bits}
	case op == ir.OpGEP:
		if offset := l.gepOffset(v); offset.valid() {
			return l.sum(r, 1, offset)
		}
	}
	if r.step.isZero() && f.Op(v) != ir.OpGEP {
		return recurrence{}
	}
	return l.recurrenceOfExpr(l.a.Of(v))
}

// recurrenceOfExpr returns an invalid recurrence unless e is an affine recurrence of the loop.
func (l *loop) recurrenceOfExpr(e expr.Expr) recurrence {
	x := l.x
	if e == expr.None || !x.IsAffine(e, l.id) {
		return recurrence{}
	}
	r := recurrence{start: l.formOf(x.Start(e)), step: l.formOf(x.Step(e)), bits: x.Bits(e)}
	if x.IsPointer(e) {
		if r.base = l.baseOf(l.formOf(l.pointerTerm(x.Start(e)))); r.base == 0 {
			return recurrence{}
		}
	}
	return r
}

// pointerTerm returns the operand of a sum that is a pointer.
func (l *loop) pointerTerm(e expr.Expr) expr.Expr {
	if l.x.Kind(e) == expr.Add {
		for _, operand := range l.x.Args(e) {
			if l.x.IsPointer(operand) {
				return operand
			}
		}
	}
	return e
}

// gepOffset returns the bytes that a getelementptr adds.
func (l *loop) gepOffset(v ir.Value) recurrence {
	var buffer [4]ir.GEPTerm
	bytes, terms := l.f.DecomposeGEP(v, buffer[:0])
	n, _ := bytes.Int64()
	total := recurrence{start: constant(n), bits: l.bitsOf(v)}
	for _, t := range terms {
		if t.Scalable {
			return recurrence{}
		}
		index := l.recurrenceOf(t.Index)
		switch {
		case index.bits > total.bits:
			index = l.truncated(index, total.bits)
		case index.bits < total.bits && !index.step.isZero():
			return recurrence{}
		case index.bits < total.bits:
			index.start = l.extend(index.start, index.bits, total.bits, true)
		}
		total = l.sum(total, int64(t.Scale), index)
	}
	return total
}

// sum returns a + k*b, which is a pointer if a is.
func (l *loop) sum(a recurrence, k int64, b recurrence) recurrence {
	a.start, a.step = l.combine(a.start, k, b.start, a.bits), l.combine(a.step, k, b.step, a.bits)
	return a
}

func (l *loop) times(a, b recurrence) recurrence {
	if a.step.isZero() {
		a, b = b, a
	}
	if !b.step.isZero() || !b.valid() {
		return recurrence{}
	}
	a.start, a.step = l.product(a.start, b.start, a.bits), l.product(a.step, b.start, a.bits)
	return a
}

func (l *loop) truncated(r recurrence, bits int) recurrence {
	return recurrence{start: l.narrow(r.start, bits, true), step: l.narrow(r.step, bits, true), bits: bits}
}

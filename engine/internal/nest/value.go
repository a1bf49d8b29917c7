package nest

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// value lifts an integer or an address that would make the program undefined if
// it were poison, as the operands of a branch or of an access would. So the
// no-wrap flags of the instructions that compute it are true, which expressions,
// having none, cannot say.
func (l *lifter) value(v ir.Value, signed bool) poly.Poly {
	if l.failed {
		return poly.Poly{}
	}
	if l.open {
		if p, ok := l.lastValue(v, signed); ok {
			return p
		}
	}
	p, flagged := l.byFlags(v, signed)
	if flagged && !l.failed && !p.Wraps() {
		return l.limited(p)
	}
	flagged, l.failed = flagged && !l.failed, false
	q := l.exact(l.evolution(v), signed)
	switch {
	case !l.failed && flagged:
		return plainer(q, p)
	case !l.failed:
		return q
	}
	l.failed = false
	if flagged {
		return l.limited(p)
	}
	return l.exact(l.x.PtrToInt(l.x.Unknown(v)), signed)
}

// lastValue lifts a value of a loop that has ended, by the number of its last iteration.
func (l *lifter) lastValue(v ir.Value, signed bool) (poly.Poly, bool) {
	if l.f.Op(v) == ir.OpPhi && len(l.f.Args(v)) == 1 {
		v = l.f.Arg(v, 0)
	}
	if !l.f.IsInstr(v) || l.g.InLoop(l.g.LoopOfValue(v), l.f.BlockOf(l.at)) {
		return poly.Poly{}, false
	}
	return l.Lift(v, signed, v)
}

func (l *lifter) evolution(v ir.Value) expr.Expr {
	e := l.scev.OfAt(v, l.f.BlockOf(l.at))
	if e == expr.None {
		return e
	}
	return l.x.PtrToInt(e)
}

// current reports whether the instruction v may be looked through: it ran in
// the present iteration of its loop, so its operands still have the values that it saw.
func (l *lifter) current(v ir.Value) bool {
	l.steps++
	return l.steps <= maxSteps && l.f.IsInstr(v) && l.g.InLoop(l.g.LoopOfValue(v), l.f.BlockOf(l.at))
}

// byFlags lifts v if its operation is known not to wrap.
func (l *lifter) byFlags(v ir.Value, signed bool) (poly.Poly, bool) {
	f, bits := l.f, l.f.Type(v).Bits()
	if l.deep && f.Op(v) == ir.OpGEP && f.Type(v).IsPointer() && f.Flags(v).Has(ir.InBounds) && !signed && l.current(v) {
		return l.value(f.Arg(v, 0), false).Add(l.stepOffset(v)), true // no object lies across the end of memory
	}
	if !f.Type(v).IsInt() || bits > maxLiftedBits || !l.current(v) {
		return poly.Poly{}, false
	}
	switch f.Op(v) {
	case ir.OpZExt:
		return l.value(f.Arg(v, 0), f.Flags(v).Has(ir.NNeg)), true
	case ir.OpSExt:
		return l.reread(l.value(f.Arg(v, 0), true), bits, true, signed), true
	case ir.OpPhi:
		return l.counter(v, signed)
	}
	reading, ok := l.exactReading(v, signed)
	if !ok {
		return poly.Poly{}, false
	}
	p := l.value(f.Arg(v, 0), reading)
	switch f.Op(v) {
	case ir.OpAdd, ir.OpOr:
		p = p.Add(l.value(f.Arg(v, 1), reading))
	case ir.OpSub:
		p = p.Sub(l.value(f.Arg(v, 1), reading))
	case ir.OpMul:
		p = p.Mul(l.value(f.Arg(v, 1), reading))
	default:
		shift, constant := l.shiftAmount(v)
		if !constant {
			return p, false
		}
		p = p.Scale(apint.Pow2(shift))
	}
	if !l.failed {
		l.promised = l.promised.With(poly.Within(p, apint.Domain(bits, reading))...)
	}
	return l.reread(p, bits, reading, signed), true
}

// exactReading returns a signedness in which the arithmetic v does not wrap, the preferred one if it can.
func (n *Analysis) exactReading(v ir.Value, preferred bool) (signed, ok bool) {
	flags := n.f.Flags(v)
	switch n.f.Op(v) {
	case ir.OpOr:
		return preferred, flags.Has(ir.Disjoint)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return readingOf(flags, preferred)
	}
	return false, false
}

func readingOf(flags ir.Flags, preferred bool) (signed, ok bool) {
	if flags.Has(ir.NSW | ir.NUW) {
		return preferred, true
	}
	return flags.Has(ir.NSW), flags&(ir.NSW|ir.NUW) != 0
}

func (n *Analysis) shiftAmount(v ir.Value) (int, bool) {
	amount, ok := n.f.Int64(n.f.Arg(v, 1))
	return int(amount), ok && amount >= 0 && amount < int64(n.f.Type(v).Bits())
}

// counter lifts a phi that takes invariant steps with a no-wrap flag. Poison
// would stay in it for good, so as it is not poison, no step so far has wrapped.
func (l *lifter) counter(phi ir.Value, signed bool) (poly.Poly, bool) {
	increment, ok := l.scev.B.Increment(phi, nil)
	reading, flagged := readingOf(increment.Flags, signed)
	if !ok || !flagged || increment.Start == 0 {
		return poly.Poly{}, false
	}
	p := l.value(increment.Start, reading).Add(l.travelled(phi, &increment, reading))
	return l.reread(p, l.f.Type(phi).Bits(), reading, signed), true
}

// travelled lifts what the increments of a phi have added so far, none of which has wrapped.
func (l *lifter) travelled(phi ir.Value, increment *behaviour.Increment, signed bool) poly.Poly {
	var step poly.Poly
	promised := l.promised // a step may be poison until it is first taken
	for _, move := range increment.Moves() {
		switch {
		case move.By == 0:
			step = step.Add(l.stepOffset(move.Instr))
		case move.Subtracts:
			step = step.Sub(l.value(move.By, signed))
		default:
			step = step.Add(l.value(move.By, signed))
		}
	}
	l.promised = promised
	return l.limited(step.Mul(l.iteration(l.g.LoopOfValue(phi)).Poly()))
}

// signedDivisor returns the positive constant by which an sdiv or an ashr divides.
func (n *Analysis) signedDivisor(v ir.Value) (apint.Int, bool) {
	switch n.f.Op(v) {
	case ir.OpSDiv:
		d, ok := n.f.Int(n.f.Arg(v, 1))
		return d, ok && d.Sign() > 0
	case ir.OpAShr:
		if shift, ok := n.shiftAmount(v); ok {
			return apint.Pow2(shift), true
		}
	}
	return apint.Int{}, false
}

// leaf lifts a value that scalar evolution does not look into. Only a signed
// division, as in i < n/2, has a formula here.
func (l *lifter) leaf(e expr.Expr) (p poly.Poly, signed bool) {
	v, hoisted := max(l.x.Value(e), l.x.Instruction(e)), l.x.Kind(e) == expr.Hoisted
	if d, ok := l.signedDivisor(v); ok && (hoisted || l.current(v)) && !l.failed {
		dividend := l.evolution(l.f.Arg(v, 0))
		if hoisted && (dividend == expr.None || !l.x.DefinedBefore(dividend, l.x.EntryOf(e))) {
			dividend = expr.None
		}
		p := l.exact(dividend, true)
		if l.deep && !hoisted && !l.failed && p.Wraps() { // its flags may say that it does not
			p = l.value(l.f.Arg(v, 0), true)
		}
		if !l.failed && (l.deep || len(l.data(p.AppendVariables(nil), flow.NoLoop)) == 0) {
			if l.f.Op(v) == ir.OpAShr || l.f.Flags(v).Has(ir.Exact) {
				return poly.Floor(p, poly.Const(d)), true
			}
			magnitude := func(p poly.Poly) poly.Poly { return poly.Floor(l.facts.Max(p, poly.Poly{}), poly.Const(d)) }
			return magnitude(p).Sub(magnitude(p.Neg())), true
		}
		l.failed = false
	}
	if l.deep && l.x.Value(e) != 0 && l.f.IsInstr(v) && !l.g.InLoop(l.g.LoopOfValue(v), l.f.BlockOf(l.at)) && l.scev.Of(v) != e {
		// Its loop has ended after an unknown number of iterations, for which the iteration number now stands.
		if p, ok := l.Lift(v, l.seemsSigned(e), v); ok {
			return p, l.seemsSigned(e)
		}
	}
	if l.client.Input != nil {
		if input, signed, ok := l.client.Input(e, l.seemsSigned(e)); ok {
			return input, signed
		}
	}
	variable := l.variable(e)
	if variable == nil || l.countsOnly && !l.x.Kind(e).IsEntry() && l.f.Op(v) != ir.OpParam && !marked(l.counted, v) {
		return l.fail(), false
	}
	return variable.Poly(), SymbolOf(variable).Signed
}

package terms

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

// Expressions carry no flags, so w*h would be lifted as i32(w*h). But a branch on poison is undefined, so once
// a test has run, no instruction that passes poison to it has broken its no-wrap flag.

// promised returns facts and what the flags behind a condition that has been branched on add to them. In the loop
// that is being entered, that is the first time.
func (l *lifter) promised(cond, at ir.Value, facts poly.Facts) poly.Facts {
	f, budget := l.f, maxPromises
	var visit func(v ir.Value)
	visit = func(v ir.Value) {
		if budget--; budget < 0 || !f.IsInstr(v) {
			return
		}
		if f.Op(v) == ir.OpPhi && f.BlockOf(v) == l.scev.G.Header(l.loop) {
			visit(l.scev.B.SoleInput(v, l.loop, false))
			return
		}
		for i, arg := range f.Args(v) {
			if behaviour.PassesPoison(f, v, i) && !f.IsConst(arg) {
				visit(arg)
			}
		}
		facts = facts.With(l.promise(v, at, facts)...)
	}
	visit(cond)
	return facts
}

// promise returns that the exact result of v fits, if a flag says so.
func (l *lifter) promise(v, at ir.Value, facts poly.Facts) (fits poly.Facts) {
	op := l.f.Op(v)
	if op == ir.OpGEP {
		return l.offsetsFit(v, at, facts)
	}
	for _, signed := range []bool{true, false} {
		if op != ir.OpAdd && op != ir.OpSub && op != ir.OpMul && op != ir.OpShl || signed && !l.f.Flags(v).Has(ir.NSW) || !signed && !l.f.Flags(v).Has(ir.NUW) {
			continue
		}
		var operands [2]poly.Poly
		for i := range operands {
			var ok bool
			if operands[i], ok = l.operand(l.f.Arg(v, i), signed, at, facts); !ok {
				return nil
			}
		}
		result, bits := operands[0].Add(operands[1]), l.f.Type(v).Bits()
		switch shift, constant := operands[1].Constant(); {
		case op == ir.OpSub:
			result = operands[0].Sub(operands[1])
		case op == ir.OpMul:
			result = operands[0].Mul(operands[1])
		case op == ir.OpShl && constant && shift.Sign() >= 0 && shift.Less(apint.New(int64(bits))):
			result = operands[0].Scale(apint.Pow2(int(shift.Low64())))
		case op == ir.OpShl:
			return nil
		}
		fits = fits.With(poly.Within(result, apint.Domain(bits, signed))...)
	}
	return fits
}

// offsetsFit is promise for an address: no subscript overflows when it is scaled. That makes a + n lie n elements past a.
func (l *lifter) offsetsFit(gep, at ir.Value, facts poly.Facts) (fit poly.Facts) {
	flags, address := l.f.Flags(gep), l.scev.Of(gep)
	for step := range l.f.GEPSteps(gep) {
		if !flags.Has(ir.NUSW) || address == expr.None || step.Index == 0 || step.Scalable || l.f.IsConst(step.Index) || step.Scale == 0 ||
			l.f.Type(step.Index).Bits() != l.x.Bits(address) {
			continue
		}
		signed := !flags.Has(ir.NUW) // with both flags, the product has its top bit clear
		if index, ok := l.operand(step.Index, signed, at, facts); ok {
			fit = fit.With(poly.Within(index.Scale(apint.FromUint64(step.Scale)), apint.Domain(l.x.Bits(address), true))...)
		}
	}
	return fit
}

// operand lifts the value that v has in the first iteration.
func (l *lifter) operand(v ir.Value, signed bool, at ir.Value, facts poly.Facts) (poly.Poly, bool) {
	e := l.within(l.leaves, l.atFirst(v))
	if e == expr.None || l.comparesAddress(e) {
		return poly.Poly{}, false
	}
	return l.Exact(e, signed, at, facts)
}

// atFirst returns the value that v has in the first iteration of the loop that is being entered, or None.
func (n *namer) atFirst(v ir.Value) expr.Expr {
	e := n.scev.OfAt(v, n.scev.G.Header(n.loop))
	if e != expr.None && !n.x.DefinedBefore(e, n.loop) {
		e = n.x.Rewrite(e, n.firstRead)
	}
	if e != expr.None && !n.x.DefinedBefore(e, n.loop) {
		e = n.x.AtIteration(e, n.loop, n.x.Int(0, n.x.Bits(e)))
	}
	if e == expr.None || !n.x.DefinedBefore(e, n.loop) {
		return expr.None
	}
	return e
}

// firstRead returns what a load finds the first time, if the loop that is being entered begins with it.
func (n *namer) firstRead(leaf expr.Expr) (expr.Expr, bool) {
	load, header := n.x.Value(leaf), n.scev.G.Header(n.loop)
	if n.f.Op(load) != ir.OpLoad || n.f.BlockOf(load) != header {
		return leaf, false
	}
	r, ok := n.scev.ReadOf(load)
	for v := load; ok && v != 0; v = n.f.Prev(v) {
		ok = !n.f.Effects(v).Any(ir.Writes)
	}
	if !ok || !n.x.DefinedBefore(r.Address, n.loop) {
		return leaf, false
	}
	return n.scev.OnEntry(r, n.loop), true
}

// firstTests returns the conditions that are certain to be branched on in the first iteration of a run that leaves the loop.
func (n *namer) firstTests() (tests []ir.Value) {
	g := n.scev.G
	b, top := g.Header(n.loop), n.f.FirstNonPhi(g.Header(n.loop))
	for range maxPromises {
		cond, yes, no := n.f.CondBr(n.f.Terminator(b))
		next := ir.Block(0)
		if cond != 0 {
			tests = append(tests, cond)
			if first := n.atFirst(cond); first != expr.None {
				next = map[scev.Verdict]ir.Block{scev.True: yes, scev.False: no}[n.scev.Holds(first, top)]
			}
		} else if len(g.Succs(b)) == 1 {
			next = g.Succs(b)[0]
		}
		if next == 0 || next == g.Header(n.loop) || g.LoopOf(next) != n.loop {
			break
		}
		// The second operand of an && is branched on through a phi.
		if phi, _, _ := n.f.CondBr(n.f.Terminator(next)); phi != 0 && n.f.Op(phi) == ir.OpPhi && n.f.BlockOf(phi) == next {
			return append(tests, n.f.Incoming(phi, b))
		}
		b = next
	}
	return tests
}

// countersFit returns that the loop's counters which never wrap still fit after so many backedges. That is how
// while (n--) comes to run n times, and not u32(n).
func (l *lifter) countersFit(backedges poly.Poly, at ir.Value, facts poly.Facts) (fit poly.Facts) {
	x := l.x
	for phi := range l.f.Phis(l.scev.G.Header(l.loop)) {
		e := l.scev.Of(phi)
		if e == expr.None || x.Kind(e) != expr.AddRec || x.Loop(e) != l.loop || len(fit) > maxPromises {
			continue
		}
		step, constant := x.Constant(x.Step(e))
		start, flags := l.within(l.leaves, x.Start(e)), l.scev.NoWrap(e)
		// A pointer that steps in bounds stays in one object, whichever way it goes.
		inc, steps := l.scev.B.Increment(phi, nil)
		inBounds := x.IsPointer(e) && steps && inc.Flags.Has(ir.InBounds)
		signed := flags.Has(scev.NSW) && !x.IsPointer(e)
		if !constant || start == expr.None || !signed && !inBounds && (!flags.Has(scev.NUW) || step.Sign() < 0) {
			continue
		}
		if first, ok := l.Exact(start, signed, at, facts); ok {
			fit = fit.With(poly.Within(first.Add(backedges.Scale(step)), apint.Domain(x.Bits(e), signed))...)
		}
	}
	return fit
}

// mustFail returns that n is not the largest number, for a loop that is left only once i <= n fails, and the like.
func (l *lifter) mustFail(at ir.Value, facts poly.Facts) poly.Facts {
	exits := l.scev.G.Exits(l.loop)
	if len(exits) != 1 {
		return nil
	}
	cond, yes, _ := l.f.CondBr(l.f.Terminator(exits[0].From))
	if cond == 0 || l.f.Op(cond) != ir.OpICmp || l.f.Type(l.f.Arg(cond, 0)).IsPointer() {
		return nil
	}
	leaves := l.f.Pred(cond)
	if yes != exits[0].To {
		leaves = leaves.Inverse()
	}
	for _, side := range l.f.Args(cond) {
		bound := l.scev.Of(side)
		if leaves.IsStrict() && !leaves.IsEquality() && l.x.DefinedBefore(bound, l.loop) {
			if bound = l.within(l.leaves, bound); bound == expr.None || l.comparesAddress(bound) {
				return nil
			}
			p, ok := l.Exact(bound, leaves.IsSigned(), at, facts)
			if domain := apint.Domain(l.x.Bits(bound), leaves.IsSigned()); ok && leaves.IsLess() {
				return poly.Facts{poly.Below(p, poly.Const(domain.Hi))}
			} else if ok {
				return poly.Facts{poly.Below(poly.Const(domain.Lo), p)}
			}
		}
		leaves = leaves.Swapped()
	}
	return nil
}

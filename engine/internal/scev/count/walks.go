package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/evolution"
)

// maxWalks is how many accesses of a loop are looked at.
const maxWalks = 16

// boundWalks handles an access that every iteration makes, at an address that moves on by at least d bytes each time:
//
//	out = malloc(size); for (i = 0; i < s->n; i++) { *out++ = ...; if (alpha) *out++ = ...; }
//
// All of them lie in one object, so at most size / d iterations, rounded up, go round. The size may be what an allocation asked
// for, or that of the largest object that any caller passes. No object fills half the address space, so two addresses in
// it that differ by a step modulo that space differ by exactly the step.
func (cn *counter) boundWalks(l flow.Loop, _ *Solution) (best limit) {
	x, f, tried := cn.X, cn.F, 0
	for _, v := range cn.M.Accesses(l) {
		b := cn.G.BlockOf(v)
		if !memory.IsPlain(f, v) || cn.G.LoopOf(b) != l || !cn.B.EveryIteration(b, l) {
			continue
		}
		pointer, accessed := f.Access(v)
		address := cn.SeenFrom(pointer, b)
		if x.DefinedBefore(address, l) || f.Module.Layout.StoreSize(accessed).Bytes == 0 {
			continue
		}
		if tried++; tried > maxWalks {
			break
		}
		least := cn.leastMove(pointer, address, l)
		if least.IsZero() || !least.Fits(x.Bits(address), true) {
			continue
		}
		size := cn.SizeOfObject(pointer, l)
		if size == expr.None {
			continue
		}
		bound := x.UDiv(size, x.Const(least, x.Bits(size)))
		if apint.FromUint64(f.Module.Layout.StoreSize(accessed).Bytes).Less(least) {
			bound = x.Plus(bound, 1) // the last access needs less room than a step
		}
		if best.bound == expr.None || cn.Largest(bound, cn.Entry(l)).Less(cn.Largest(best.bound, cn.Entry(l))) {
			best = limit{bound: bound, boundRule: objectSize}
			best.test.Left = address
		}
	}
	return best
}

// leastMove returns how many bytes an address moves at least from one iteration to the next, always the same way; or 0.
func (cn *counter) leastMove(pointer ir.Value, address expr.Expr, l flow.Loop) apint.Int {
	if cn.X.IsAffine(address, l) {
		return leastMagnitude(cn.RangeAt(cn.X.Step(address), cn.Entry(l)).S)
	}
	// Otherwise it must be an exact sum of invariants and of one multiple of a phi, whose steps are exact.
	f, b := cn.F, cn.G.BlockOf(pointer)
	varies := func(v ir.Value) bool { return v != 0 && !cn.X.DefinedBefore(cn.SeenFrom(v, b), l) }
	moving := ir.GEPTerm{}
	for steps := 0; varies(pointer); steps++ {
		if f.Op(pointer) != ir.OpGEP && moving.Index == 0 {
			return cn.leastStride(pointer, false, l)
		}
		if f.Op(pointer) != ir.OpGEP || !f.Flags(pointer).Has(ir.NUSW) || steps == evolution.MaxValueDepth || cn.G.LoopOfValue(pointer) != l {
			return apint.Int{}
		}
		for term := range f.GEPSteps(pointer) {
			if varies(term.Index) {
				if moving.Index != 0 || cn.Width(term.Index) > cn.Width(pointer) {
					return apint.Int{}
				}
				moving = term
			}
		}
		pointer = f.Arg(pointer, 0)
	}
	if moving.Index == 0 {
		return apint.Int{}
	}
	return cn.leastStride(moving.Index, f.Op(moving.Index) != ir.OpZExt, l).Mul(apint.FromUint64(moving.Scale))
}

// leastStride is leastMove for a value that is a header phi of l plus a constant, under a reading.
func (cn *counter) leastStride(v ir.Value, signed bool, l flow.Loop) apint.Int {
	phis := cn.HeaderPhis(l)
	for i := range phis[:min(len(phis), maxWalks)] {
		if offset, related := cn.OffsetFrom(v, phis[i].Value, signed); related && offset.Lo.Eq(offset.Hi) {
			if step, exact := cn.Stride(&phis[i], signed); exact {
				return leastMagnitude(step)
			}
		}
	}
	return apint.Int{}
}

func leastMagnitude(i apint.Interval) apint.Int {
	return apint.Max(apint.Max(i.Lo, i.Hi.Neg()), apint.Int{})
}

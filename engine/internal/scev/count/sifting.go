package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/linear"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/paths"
)

const sifting argument = "every path at least doubles a value, and keeps it below a limit"

// boundSifting handles a phi x that every path doubles, where the limit is tested on the way and not at an exit:
//
//	for (;;) { m = i; if (2*i + 1 < n && ...) m = 2*i + 1; ...; if (m == i) break; i = m; }
//
// From x >= 0 it needs 2*x <= x' <= n and x < x'. After k such backedges 2^(k-1) <= x <= n, so there are at most bits(n). From
// x < 0 it needs x' >= 0, or x' <= 2*x + 2 and x' < x. Then -x - 2 doubles from the third backedge on, so x has left the negative
// numbers after width + 1. All is proved of exact integers, so a step that may wrap fails. Of memory it uses only that two
// elements which differ are not the same one, with no write between their reads.
func (rk *ranker) boundSifting() {
	phis := rk.HeaderPhis(rk.loop)
	for i := range phis[:min(len(phis), maxGaps)] {
		phi := &phis[i]
		if phi.Solved != expr.None || phi.First == expr.None || !rk.F.Type(phi.Value).IsInt() || rk.bounded() {
			continue
		}
		for _, ceiling := range rk.ceilings(phi) {
			// The rules before have spent their fuel on this loop in vain.
			fresh := ranker{counter: rk.counter, loop: rk.loop, run: paths.New(rk.Evolution, rk.loop)}
			if fresh.run.TellAddressesApart(); rk.add(fresh.bySifting(phi, ceiling)) {
				return
			}
		}
	}
}

// ceilings returns the values that do not change and that a multiple of a phi is tested against, if it may become the phi.
func (rk *ranker) ceilings(phi *evolution.Phi) (found []paths.Term) {
	f, x := rk.F, rk.X
	multiplies := func(v ir.Value) bool {
		op := f.Op(v)
		return (op == ir.OpMul || op == ir.OpShl || op == ir.OpAdd && f.Arg(v, 0) == f.Arg(v, 1)) && slices.Contains(f.Args(v), phi.Value)
	}
	if phi.Next == 0 || !rk.trace(phi.Next, multiplies) || !paths.Readable(rk.Evolution, phi.Value) ||
		rk.B.Used(phi.Value) == 0 && rk.MayBePoison(phi.First, rk.loop) {
		return nil
	}
	for b := range rk.G.OwnBlocks(rk.loop) {
		for v := f.First(b); v != 0 && len(found) < maxCaps; v = f.Next(v) {
			for side := 0; side < 2 && f.Op(v) == ir.OpICmp && !f.Pred(v).IsEquality(); side++ {
				ceiling := paths.Term{Value: f.Arg(v, side), Signed: f.Pred(v).IsSigned(), Factor: 1}
				if !f.Type(ceiling.Value).IsInt() || !paths.Readable(rk.Evolution, ceiling.Value) || !rk.trace(f.Arg(v, 1-side), multiplies) {
					continue
				}
				e := rk.run.Expression(ceiling.Value)
				same := func(old paths.Term) bool { return rk.run.Expression(old.Value) == e }
				if x.DefinedBefore(e, rk.loop) && (rk.B.Used(v) != 0 || !rk.MayBePoison(e, rk.loop)) && !slices.ContainsFunc(found, same) {
					found = append(found, ceiling)
				}
			}
		}
	}
	return found
}

func (rk *ranker) bySifting(phi *evolution.Phi, ceiling paths.Term) limit {
	r, x, at, bits := rk.run, rk.X, rk.Entry(rk.loop), rk.Width(phi.Value)
	most, ok := rk.largestSubscript(phi.Value)
	if !ok {
		most = apint.Pow2(bits)
	}
	// The phi's range comes first, since it settles most of the wrapping.
	from := func(lo, hi apint.Int, ask func(now, next linear.Form) bool) (ok bool) {
		r.Suppose(func() {
			now := r.StartsWithin(phi.Value, apint.Interval{Lo: lo, Hi: hi})
			ok = rk.whileRound(1, func() bool { return ask(now, r.Value(phi.Value, 1, true)) })
		})
		return ok
	}
	if !from(apint.Int{}, most, func(now, next linear.Form) bool {
		return r.Holds(next.Minus(now).Offset(-1)) && r.Holds(next.Minus(now.Times(2))) && r.Holds(r.Value(ceiling.Value, 0, ceiling.Signed).Minus(next))
	}) {
		return limit{}
	}
	top := r.Expression(ceiling.Value)
	if ceiling.Signed {
		top = rk.ExtremeOf(expr.SMax, top, x.Int(0, x.Bits(top)), at)
	}
	bound := rk.digits(top, apint.New(2), at)
	if negative := rk.SimplifyCondition(x.ICmp(ir.SLT, phi.First, x.Int(0, bits)), at); bound != expr.None && !x.Is(negative, 0) {
		if !from(most.Neg(), apint.New(-1), func(now, next linear.Form) bool {
			r.AssumeAny(next.Times(-1).Offset(-1))
			return r.Holds(now.Minus(next).Offset(-1)) && r.Holds(now.Times(2).Offset(2).Minus(next))
		}) {
			return limit{}
		}
		extra := rk.natural(apint.New(int64(bits + 1)))
		bound = rk.sum(bound, x.Select(negative, extra, x.Int(0, x.Bits(extra))))
	}
	return limit{bound: bound, boundRule: sifting}
}

// largestSubscript bounds the magnitude of a value that each iteration that goes round needs as a subscript. Under nusw the
// offset fits a signed number, or else the address is poison.
func (rk *ranker) largestSubscript(v ir.Value) (apint.Int, bool) {
	f := rk.F
	for use := range f.Uses(v) {
		address := use.User
		if f.Op(address) != ir.OpGEP || !f.Flags(address).Has(ir.NUSW) || rk.G.LoopOfValue(address) != rk.loop || rk.B.Used(address) == 0 {
			continue
		}
		for step := range f.GEPSteps(address) {
			if step.Index == v && step.Scale > 1 && rk.Width(v) <= rk.Width(address) {
				return apint.Pow2(rk.Width(address) - 1).Div(apint.FromUint64(step.Scale)), true
			}
		}
	}
	return apint.Int{}, false
}

package scev

import (
	"cmp"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/count"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/paths"
	"scevscript/engine/internal/scev/proof"
)

// pointOf runs the schedule past some expressions and an instruction, and returns the point just before that, or nowhere
// for none.
func (a *Analysis) pointOf(at ir.Value, about ...expr.Expr) proof.Point {
	for _, e := range about {
		a.reachLeaves(e)
	}
	if !a.G.Reachable(a.G.BlockOf(at)) {
		return proof.Point{}
	}
	a.reachBlock(a.G.BlockOf(at))
	return a.facts.Before(at)
}

// reachLeaves runs the schedule past e, and maps the instructions in it, which gives them their ranges.
func (a *Analysis) reachLeaves(e expr.Expr) {
	if a.reach(a.X.Reach(e)); a.complete {
		return
	}
	a.X.Any(e, func(part expr.Expr) bool {
		if v := cmp.Or(a.X.Value(part), a.X.Instruction(part)); v != 0 {
			a.Of(v)
		}
		return false
	})
}

func (a *Analysis) reachBlock(b ir.Block) { a.reach(a.G.Index(b)) }

// solution runs the schedule past l, and returns its counts.
func (a *Analysis) solution(l flow.Loop) *count.Solution {
	a.reachBlock(a.G.Header(l))
	return &a.solutions[l]
}

// Of returns an expression such that v is poison or equals it, or None unless v is an integer or a pointer. It mentions
// only recurrences of loops that contain v.
func (a *Analysis) Of(v ir.Value) expr.Expr {
	if a.facts.Width(v) == 0 {
		return expr.None
	}
	a.reachBlock(a.G.BlockOf(v))
	return a.values.Of(v)
}

// OfAt is Of for a use in block b, where the loops that have been left appear as exit values.
func (a *Analysis) OfAt(v ir.Value, b ir.Block) expr.Expr {
	if a.Of(v) == expr.None {
		return expr.None
	}
	a.reachBlock(b)
	return a.values.SeenFrom(v, b)
}

// ExitValue returns v's value in l's last iteration in terms of what is invariant in l, or None.
func (a *Analysis) ExitValue(v ir.Value, l flow.Loop) expr.Expr {
	backedges := a.solution(l).Count.Exact
	if ifTaken := a.solution(l).IfTaken; len(ifTaken) == 1 && backedges == expr.None {
		backedges = ifTaken[0]
	}
	return a.exitValue(v, l, backedges)
}

// ExitValueVia is ExitValue for the runs that leave l from one block, and needs a count only for that exit.
func (a *Analysis) ExitValueVia(v ir.Value, l flow.Loop, exiting ir.Block) expr.Expr {
	a.reachBlock(a.G.Header(l))
	for _, to := range a.G.Succs(exiting) {
		if !a.G.InLoop(l, to) && len(a.G.Succs(exiting)) == 2 {
			return a.exitValue(v, l, a.values.CountOnArrival(l, flow.Edge{From: exiting, To: to}))
		}
	}
	return a.ExitValue(v, l)
}

func (a *Analysis) exitValue(v ir.Value, l flow.Loop, backedges expr.Expr) expr.Expr {
	if a.Of(v) == expr.None {
		return expr.None
	}
	return a.values.ExitValue(v, l, backedges)
}

// Range returns the values that e can have wherever it is defined: for a recurrence, in every iteration that runs.
func (a *Analysis) Range(e expr.Expr) apint.Range {
	a.reachLeaves(e)
	return a.facts.RangeOf(e)
}

// RangeAt is Range with what is known just before an instruction.
func (a *Analysis) RangeAt(e expr.Expr, at ir.Value) apint.Range {
	where := a.pointOf(at, e)
	return a.facts.RangeAt(e, where).Meet(a.facts.RangeOf(e), a.X.Bits(e))
}

// TrailingZeros returns how many low bits of e are always zero.
func (a *Analysis) TrailingZeros(e expr.Expr) int {
	a.reachLeaves(e)
	return a.facts.TrailingZeros(e)
}

// NoWrap returns the flags of a recurrence, or for a sum or product whether its exact result fits.
func (a *Analysis) NoWrap(e expr.Expr) Flags { return a.NoWrapAt(e, 0) }

// NoWrapAt is NoWrap with what is known just before an instruction.
func (a *Analysis) NoWrapAt(e expr.Expr, at ir.Value) (flags Flags) {
	where := a.pointOf(at, e)
	switch a.X.Kind(e) {
	case expr.AddRec:
		return a.facts.NoWrap(e)
	case expr.Add, expr.Mul:
		if a.facts.FitsExactly(e, false, where) {
			flags |= NUW
		}
		if a.facts.FitsExactly(e, true, where) {
			flags |= NSW
		}
	}
	return flags
}

// Fits reports whether the exact sum, difference or product of two integers fits just before an instruction.
func (a *Analysis) Fits(op ir.Op, l, r expr.Expr, signed bool, at ir.Value) bool {
	return a.facts.Fits(op, l, r, signed, a.pointOf(at, l, r))
}

// Prove decides a comparison of two integers of one width, or two pointers, just before an instruction or else everywhere.
func (a *Analysis) Prove(pred ir.Predicate, l, r expr.Expr, at ir.Value) Verdict {
	return a.facts.Decide(proof.Compare(pred, l, r), a.pointOf(at, l, r))
}

// Shows reports whether Prove gives True. It spares the search for a proof of the opposite.
func (a *Analysis) Shows(pred ir.Predicate, l, r expr.Expr, at ir.Value) bool {
	c := proof.Compare(pred, l, r)
	return a.facts.Holds(c, a.pointOf(at, l, r)) || a.facts.HoldsByInduction(c)
}

// Holds is Prove for an i1 expression.
func (a *Analysis) Holds(cond expr.Expr, at ir.Value) Verdict {
	switch where := a.pointOf(at, cond); {
	case a.X.Kind(cond) == expr.ICmp:
		return a.facts.Decide(a.facts.AsComparison(cond, true), where)
	case a.facts.IsTrue(cond, where):
		return True
	case a.facts.IsTrue(a.X.Not(cond), where):
		return False
	}
	return Unknown
}

// Extend returns an extension of e, moved inwards as far as the facts before an instruction, or everywhere, allow.
func (a *Analysis) Extend(e expr.Expr, bits int, signed bool, at ir.Value) expr.Expr {
	return a.facts.Extend(e, bits, signed, a.pointOf(at, e))
}

// ExtendValue returns an expression that equals the extension of the integer v unless v is poison.
func (a *Analysis) ExtendValue(v ir.Value, bits int, signed bool) expr.Expr {
	return a.values.ExtendValue(v, bits, signed, a.pointOf(v), evolution.MaxValueDepth)
}

// Simplify returns an expression that equals e just before an instruction, or else everywhere.
func (a *Analysis) Simplify(e expr.Expr, at ir.Value) expr.Expr {
	return a.facts.Simplify(e, a.pointOf(at, e))
}

// String returns e in LLVM's notation, with the flags of its recurrences.
func (a *Analysis) String(e expr.Expr) string {
	a.reachLeaves(e)
	return a.facts.String(e)
}

// Explain says in words how l's count was derived, or what stopped it and what would help.
func (a *Analysis) Explain(l flow.Loop) string {
	return count.Explain(a.values.Evolution, l, a.solution(l))
}

// Count returns l's counts for the runs that leave it by an exit.
func (a *Analysis) Count(l flow.Loop) *Count { return &a.solution(l).Count }

// CountIgnoring returns the backedges of the runs that leave l by none of some exits, such as those that throw, or None.
func (a *Analysis) CountIgnoring(l flow.Loop, ignored func(flow.Edge) bool) expr.Expr {
	return count.Ignoring(a.values.Evolution, l, a.solution(l), ignored)
}

// StrictCount returns the counts that no run exceeds, not even one that ends inside a call or an endless inner loop.
// Transformations need these.
func (a *Analysis) StrictCount(l flow.Loop) *Count { return &a.solution(l).Strict }

// UsesRule reports whether a row of the table of counting rules gave a count or a bound for l.
func (a *Analysis) UsesRule(l flow.Loop, name string) bool { return a.solution(l).Used(name) }

// Descents returns the falling measures that l's bounds rest on.
func (a *Analysis) Descents(l flow.Loop) []paths.Descent { return a.solution(l).Descents() }

// Finite reports whether l cannot take its own backedge for ever.
func (a *Analysis) Finite(l flow.Loop) bool { return a.solution(l).Finite }

// Trips returns the number of times that l's header runs, in a type where that cannot wrap, or None.
func (a *Analysis) Trips(l flow.Loop) expr.Expr {
	c := a.Count(l)
	if c.Exact == expr.None {
		return expr.None
	}
	bits := a.X.Bits(c.Exact)
	if c.ConstantMax.Less(apint.MaxUnsigned(bits)) {
		return a.X.Plus(c.Exact, 1)
	}
	return a.X.Plus(a.facts.Extend(c.Exact, bits+1, false, a.facts.Entry(l)), 1)
}

// TripMultiple returns a constant that divides Trips, or 1 if there is no count.
func (a *Analysis) TripMultiple(l flow.Loop) apint.Int {
	x, exact := a.X, a.Count(l).Exact
	if exact == expr.None {
		return apint.New(1)
	}
	trips := a.Trips(l)
	if c, constant := x.Unsigned(trips); constant {
		return c
	}
	// Zeros at the bottom survive wrapping; another factor needs the product to be exact.
	multiple := apint.Pow2(a.facts.TrailingZerosAt(x.Plus(exact, 1), a.facts.Entry(l)))
	if factor, _ := x.SplitFactor(trips); apint.New(1).Less(factor) && a.facts.IsMultiple(trips, factor, a.facts.Entry(l)) {
		multiple = multiple.Mul(factor).Div(apint.GCD(multiple, factor))
	}
	return multiple
}

// Blame returns the test that keeps l from having a count, leaving some exits aside.
func (a *Analysis) Blame(l flow.Loop, ignored func(flow.Edge) bool) Blame {
	return count.FindBlame(a.values.Evolution, l, a.solution(l), ignored)
}

// Provisos returns the exits of l that have a count but for one case, which a caller may know more about.
func (a *Analysis) Provisos(l flow.Loop) []count.Proviso {
	return count.Provisos(a.values.Evolution, l, a.solution(l))
}

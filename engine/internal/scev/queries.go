package scev

import (
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// pointOf completes the schedule, and returns the point just before an instruction, or nowhere for none.
func (a *Analysis) pointOf(at ir.Value) point {
	a.Complete()
	if !a.G.Reachable(a.G.BlockOf(at)) {
		return point{}
	}
	return a.before(at)
}

// Of returns an expression such that v is poison or equals it, or None unless v is an integer or a pointer. It mentions
// only recurrences of loops that contain v.
func (a *Analysis) Of(v ir.Value) expr.Expr {
	if a.bits(v) == 0 {
		return expr.None
	}
	a.Complete()
	return a.value(v)
}

// OfAt is Of for a use in block b, where the loops that have been left appear as exit values.
func (a *Analysis) OfAt(v ir.Value, b ir.Block) expr.Expr {
	if a.Of(v) == expr.None {
		return expr.None
	}
	return a.seenFrom(v, b)
}

// ExitValue returns v's value in l's last iteration in terms of what is invariant in l, or None.
func (a *Analysis) ExitValue(v ir.Value, l flow.Loop) expr.Expr {
	count := a.loops[l].count.Exact
	if exits := a.loops[l].exits; len(exits) == 1 && count == expr.None {
		count = exits[0].ifTaken
	}
	return a.exitValue(v, l, count)
}

// ExitValueVia is ExitValue for the runs that leave l from one block, and needs a count only for that exit.
func (a *Analysis) ExitValueVia(v ir.Value, l flow.Loop, exiting ir.Block) expr.Expr {
	for _, to := range a.G.Succs(exiting) {
		if !a.G.InLoop(l, to) && len(a.G.Succs(exiting)) == 2 {
			return a.exitValue(v, l, a.countOnArrival(l, flow.Edge{From: exiting, To: to}))
		}
	}
	return a.ExitValue(v, l)
}

func (a *Analysis) exitValue(v ir.Value, l flow.Loop, count expr.Expr) expr.Expr {
	e := a.Of(v)
	if e == expr.None || !a.G.Contains(l, a.G.LoopOfValue(v)) {
		if e != expr.None && a.X.Invariant(e, l) {
			return e
		}
		return expr.None
	}
	for inner := a.G.LoopOfValue(v); inner != l && e != expr.None; inner = a.G.Parent(inner) {
		if !a.X.DefinedBefore(e, inner) {
			// A run may leave both loops at once, so only a count for all of the inner loop's exits will do.
			e = a.afterLoop(e, inner, a.loops[inner].count.Exact)
		}
	}
	if e != expr.None {
		e = a.afterLoop(e, l, count)
	}
	if e == expr.None || !a.X.DefinedBefore(e, l) {
		return expr.None
	}
	return e
}

// Range returns the values that e can have wherever it is defined: for a recurrence, in every iteration that runs.
func (a *Analysis) Range(e expr.Expr) apint.Range {
	a.Complete()
	return a.rangeOf(e)
}

// RangeAt is Range with what is known just before an instruction.
func (a *Analysis) RangeAt(e expr.Expr, at ir.Value) apint.Range {
	where := a.pointOf(at)
	return a.rangeAt(e, where).Meet(a.rangeOf(e), a.X.Bits(e))
}

// TrailingZeros returns how many low bits of e are always zero.
func (a *Analysis) TrailingZeros(e expr.Expr) int {
	a.Complete()
	return a.trailingZeros(e)
}

// NoWrap returns the flags of a recurrence, or for a sum or product whether its exact result fits.
func (a *Analysis) NoWrap(e expr.Expr) Flags { return a.NoWrapAt(e, 0) }

// NoWrapAt is NoWrap with what is known just before an instruction.
func (a *Analysis) NoWrapAt(e expr.Expr, at ir.Value) (flags Flags) {
	where := a.pointOf(at)
	switch a.X.Kind(e) {
	case expr.AddRec:
		return a.noWrap(e)
	case expr.Add, expr.Mul:
		if a.fitsExactly(e, false, where) {
			flags |= NUW
		}
		if a.fitsExactly(e, true, where) {
			flags |= NSW
		}
	}
	return flags
}

// Fits reports whether the exact sum, difference or product of two integers fits just before an instruction.
func (a *Analysis) Fits(op ir.Op, l, r expr.Expr, signed bool, at ir.Value) bool {
	return a.fits(op, l, r, signed, a.pointOf(at))
}

// Prove decides a comparison of two integers of one width, or two pointers, just before an instruction or else everywhere.
func (a *Analysis) Prove(pred ir.Predicate, l, r expr.Expr, at ir.Value) Verdict {
	return a.decide(comparison{pred, l, r}, a.pointOf(at))
}

// Shows reports whether Prove gives True. It spares the search for a proof of the opposite.
func (a *Analysis) Shows(pred ir.Predicate, l, r expr.Expr, at ir.Value) bool {
	c := comparison{pred, l, r}
	return a.holds(c, a.pointOf(at)) || a.holdsByInduction(c)
}

// Holds is Prove for an i1 expression.
func (a *Analysis) Holds(cond expr.Expr, at ir.Value) Verdict {
	switch where := a.pointOf(at); {
	case a.X.Kind(cond) == expr.ICmp:
		return a.decide(a.asComparison(cond, true), where)
	case a.isTrue(cond, where):
		return True
	case a.isTrue(a.X.Not(cond), where):
		return False
	}
	return Unknown
}

// Extend returns an extension of e, moved inwards as far as the facts before an instruction, or everywhere, allow.
func (a *Analysis) Extend(e expr.Expr, bits int, signed bool, at ir.Value) expr.Expr {
	return a.extend(e, bits, signed, a.pointOf(at))
}

// ExtendValue returns an expression that equals the extension of the integer v unless v is poison.
func (a *Analysis) ExtendValue(v ir.Value, bits int, signed bool) expr.Expr {
	return a.extendValue(v, bits, signed, a.pointOf(v), maxValueDepth)
}

// Simplify returns an expression that equals e just before an instruction, or else everywhere.
func (a *Analysis) Simplify(e expr.Expr, at ir.Value) expr.Expr { return a.simplify(e, a.pointOf(at)) }

// String returns e in LLVM's notation, with the flags of its recurrences.
func (a *Analysis) String(e expr.Expr) string {
	return a.X.Format(e, func(rec expr.Expr) string {
		flags := a.NoWrap(rec)
		if flags&(NUW|NSW) != 0 {
			flags &^= NW
		}
		if names := flags.Names(); len(names) > 0 {
			return "<" + strings.Join(names, "><") + ">"
		}
		return ""
	})
}

// Count returns l's counts for the runs that leave it by an exit.
func (a *Analysis) Count(l flow.Loop) *Count { return &a.loops[l].count }

// StrictCount returns the counts that no run exceeds, not even one that ends inside a call or an endless inner loop.
// Transformations need these.
func (a *Analysis) StrictCount(l flow.Loop) *Count { return &a.loops[l].strict }

// Finite reports whether l cannot take its own backedge for ever.
func (a *Analysis) Finite(l flow.Loop) bool { return a.loops[l].finite }

// Trips returns the number of times that l's header runs, in a type where that cannot wrap, or None.
func (a *Analysis) Trips(l flow.Loop) expr.Expr {
	count := a.Count(l)
	if count.Exact == expr.None {
		return expr.None
	}
	a.Complete()
	bits := a.X.Bits(count.Exact)
	if count.ConstantMax.Less(apint.MaxUnsigned(bits)) {
		return a.X.Plus(count.Exact, 1)
	}
	return a.X.Plus(a.extend(count.Exact, bits+1, false, a.entry(l)), 1)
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
	multiple := apint.Pow2(a.trailingZerosAt(x.Plus(exact, 1), a.entry(l)))
	if factor, _ := x.SplitFactor(trips); apint.New(1).Less(factor) && a.isMultiple(trips, factor, a.entry(l)) {
		multiple = multiple.Mul(factor).Div(apint.GCD(multiple, factor))
	}
	return multiple
}

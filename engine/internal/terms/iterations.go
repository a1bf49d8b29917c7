package terms

import (
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/source"
)

// Iterations says how often the body of a loop statement begins, each time the statement is entered.
type Iterations struct {
	Exact, Max poly.Sum // nil if unknown

	doubted bool // a guard may be a break, which is why there is only a bound
}

// A limit says that the body begins at most count + more times. It is the least of its limits that is reached.
type limit struct {
	count  expr.Expr
	more   int
	unless expr.Expr // if set, the limit is used only where the types of the terms show this i1 to be false
}

// Iterations restates l's count for the source's loop.
func (a *Analysis) Iterations(l flow.Loop) Iterations {
	if a.last != l {
		a.iterations = a.findIterations(l)
		a.last = l
	}
	return a.iterations
}

func (a *Analysis) findIterations(l flow.Loop) (result Iterations) {
	st, count := a.Source.Statement(l), a.scev.Count(l)
	if st.Reshaped || st.Unidentified {
		return result
	}
	exits := slices.DeleteFunc(append(make([]scev.Exit, 0, 4), count.Exits...), func(e scev.Exit) bool { return e.Never })
	backedges := count.Exact
	if aborts := func(e scev.Exit) bool { return a.aborts(e.Edge, l) }; slices.ContainsFunc(exits, aborts) {
		if normal := a.scev.CountIgnoring(l, func(e flow.Edge) bool { return a.aborts(e, l) }); normal != expr.None {
			backedges, exits = normal, slices.DeleteFunc(exits, aborts)
		}
	}
	if w, ok := a.walkOf(l); ok && backedges == expr.None && w.writer == 0 {
		if result.Max = w.size; w.exact {
			result.Exact = w.size
		}
		return result
	}
	if limits, whole := a.steppedRange(l); limits != nil {
		if result = a.formula(l, limits, whole); result.Max == nil {
			result = a.formula(l, limits, false)
		}
		if result.Max != nil {
			return result
		}
	}
	if limits := a.exactLimits(st, backedges, exits); limits != nil && !st.Inexact {
		if result = a.formula(l, limits, true); result.Exact != nil {
			return result
		}
	}
	if result.Max = a.formula(l, a.bounds(l), false).Max; result.Max == nil && count.Bounded && count.ConstantMax.BitLen() <= usefulBits {
		result.Max = a.formula(l, []limit{a.constantMax(l)}, false).Max
	}
	return result
}

func (a *Analysis) constantMax(l flow.Loop) limit {
	count := a.scev.Count(l)
	return limit{count: a.scev.X.Const(count.ConstantMax, a.scev.X.Bits(count.Max)), more: a.lastPass(a.Source.Statement(l), count.Exits)}
}

// beforeBody reports whether an exit is taken by the controlling expression, so that the body does not begin.
func (a *Analysis) beforeBody(st *source.Statement, exit scev.Exit) bool {
	return st.Test != 0 && (exit.From == st.Test || !a.scev.G.Dominates(st.Body, exit.From))
}

// aborts reports whether an edge is taken by an exception, a panic or a failed assertion. It is no more an exit of
// the source's loop than a call that never returns is.
func (a *Analysis) aborts(edge flow.Edge, l flow.Loop) bool {
	f, last := a.scev.F, a.scev.F.Terminator(edge.From)
	return a.Source.HasLines() &&
		(f.Op(last) == ir.OpInvoke && edge.To != f.Targets(last)[0] && !a.Source.IsCaughtInside(edge, l) ||
			a.scev.B.CannotReturn(edge.To) && a.Source.IsFailure(edge, l))
}

// lastPass returns how often the body may begin after the last backedge.
func (a *Analysis) lastPass(st *source.Statement, exits []scev.Exit) int {
	if st.Test == 0 || slices.ContainsFunc(exits, func(e scev.Exit) bool { return !e.Never && !a.beforeBody(st, e) }) {
		return 1 + st.Slack
	}
	return 0
}

// exactLimits returns the limits of a loop that takes so many backedges, or nil. If it is left from its body, that
// has begun once more. If it is left by its test in iteration k, the body has begun k times, and k is that exit's count.
func (a *Analysis) exactLimits(st *source.Statement, backedges expr.Expr, exits []scev.Exit) (limits []limit) {
	if backedges == expr.None {
		return nil
	}
	more := a.lastPass(st, exits)
	if st.Test == 0 || more == 0 {
		return []limit{{count: backedges, more: more}}
	}
	for _, exit := range exits {
		if a.beforeBody(st, exit) {
			if exit.Exact == expr.None {
				return nil
			}
			limits = a.appendLimits(limits, exit.Exact, 0)
		}
	}
	return a.appendLimits(limits, backedges, more)
}

// appendLimits appends a limit for each operand of a minimum, unless it is there already with no more added.
func (a *Analysis) appendLimits(limits []limit, count expr.Expr, more int) []limit {
	x := a.scev.X
	if kind := x.Kind(count); kind == expr.UMin || kind == expr.SeqUMin {
		for _, operand := range x.Args(count) {
			limits = a.appendLimits(limits, operand, more)
		}
		return limits
	}
	if slices.ContainsFunc(limits, func(old limit) bool { return old.count == count && old.more <= more }) {
		return limits
	}
	return append(limits, limit{count: count, more: more})
}

// bounds returns limits that no run exceeds, without those that only restate the width of a type.
func (a *Analysis) bounds(l flow.Loop) (limits []limit) {
	x, st, count := a.scev.X, a.Source.Statement(l), a.scev.Count(l)
	for _, exit := range count.Exits {
		if exit.From == st.Test && exit.Passes != expr.None {
			limits = a.appendLimits(limits, exit.Passes, 0)
		}
	}
	if a.Source.HasNames() { // a pointer cannot step over the end of its vector
		for _, t := range a.scev.Provisos(l) {
			provisional := limit{t.Count, a.lastPass(st, count.Exits), t.Unless}
			if t.Exit.From == st.Test {
				provisional.more = 0
			}
			limits = append(limits, provisional)
		}
	}
	if count.Bounded {
		limits = a.appendLimits(limits, count.Max, a.lastPass(st, count.Exits))
		if count.ConstantMax.BitLen() <= usefulBits && count.ConstantMax.Less(a.scev.RangeAt(count.Max, a.scev.F.FirstNonPhi(a.scev.G.Header(l))).U.Hi.Shr(1)) {
			limits = append(limits, a.constantMax(l))
		}
	}
	if most, ok := a.arrayBound(l); ok && (!count.Bounded || most.Less(count.ConstantMax)) {
		limits = append(limits, limit{count: x.Const(most, 64), more: a.lastPass(st, count.Exits)})
	}
	return slices.DeleteFunc(limits, func(t limit) bool {
		c, constant := x.Unsigned(t.count)
		return constant && c.BitLen() > usefulBits && count.Exact != t.count
	})
}

// formula returns the least of some limits in its shortest form, if it has one. For a bound, any may be left out.
// It need be right only where some conditions hold.
func (a *Analysis) formula(l flow.Loop, limits []limit, exact bool, assumed ...expr.Expr) (result Iterations) {
	if result.Max, result.doubted = a.shortest(l, limits, exact, assumed); exact {
		result.Exact = result.Max
	}
	return result
}

func (a *Analysis) shortest(l flow.Loop, limits []limit, exact bool, assumed []expr.Expr) (best poly.Sum, doubted bool) {
	if len(limits) == 0 {
		return nil, false
	}
	if c, ok := a.scev.X.Unsigned(limits[0].count); ok && len(limits) == 1 && limits[0].unless == expr.None && (!exact || len(a.Source.Statement(l).Guards) == 0) {
		return poly.Sum{{Value: poly.Const(c.Add(apint.New(int64(limits[0].more))))}}, false
	}
	scope, shortest := a.Source.Entering(l), 0
	// try looks for a shorter form by one way of naming, and reports whether naming wholes would differ.
	try := func(whole, greedy bool) bool {
		n := a.namer(scope, l)
		n.whole, n.greedy = whole, greedy
		q, ok := n.question(limits, exact)
		if !ok {
			return n.sawWhole
		}
		q.assume(assumed)
		for _, anchor := range n.anchorsAmong(q.leaves) {
			if p, found := q.answer(anchor); found && best == nil && !a.Source.HasNames() {
				best = poly.Sum{{Value: p}}
				break
			} else if found && (best == nil || p.Awkwardness(a.Name) < shortest) {
				best, shortest = poly.Sum{{Value: p}}, p.Awkwardness(a.Name)
			}
		}
		doubted = doubted || q.doubted
		return n.sawWhole
	}
	if try(false, false) {
		try(true, false)
	}
	// The j of for (j = i + 1; j < n; j++) is a poor name, for all that n - j is short. It has to save much.
	if a.Source.HasNames() && (best == nil || best[0].Value.Wraps() || shortest > plainLength || strings.Contains(best.Format(a.Name), "(char *)")) {
		shortest -= shortest / 4
		try(true, true)
	}
	return best, doubted
}
